package dev.ville.config;

import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where the schema registry is, and how to log in. {@link #toString} shows no secret.
 *
 * @param urls addresses of one registry, which are tried in turn
 * @param userInfo a name and a password
 * @param token a bearer token
 * @param caFile a PEM file of the certificates to trust, in place of Java's own
 */
public record Registry(
        List<URI> urls,
        @Nullable String userInfo,
        @Nullable String token,
        @Nullable String caFile) {
    /** {@link URI} finds no host in a name with an underscore, which Compose's services often have. */
    private static final Pattern AUTHORITY = Pattern.compile("(?:(.*)@)?((?:[\\w.-]+|\\[[\\w:.%]+])(?::\\d{1,5})?)");

    public Registry {
        urls = List.copyOf(urls);
        if (urls.isEmpty()
                || !urls.stream()
                        .allMatch(url -> String.valueOf(url.getScheme()).matches("(?i)https?")
                                && authority(url).matches())) {
            throw new IllegalArgumentException("schema-registry.url must be http:// or https:// and a host name");
        }
    }

    public Registry(URI url, @Nullable String userInfo) {
        this(List.of(url), userInfo, null, null);
    }

    private static Matcher authority(URI url) {
        return AUTHORITY.matcher(Objects.toString(url.getAuthority(), ""));
    }

    private static @Nullable String part(URI url, int group) {
        Matcher authority = authority(url);
        return authority.matches() ? authority.group(group) : null;
    }

    /** One of the addresses without any login, so that it can be shown. */
    public static String address(URI url) {
        return url.getScheme() + "://" + part(url, 2) + url.getRawPath().replaceFirst("/+$", "");
    }

    /** The name and the password for one of the addresses, if there are any. */
    public @Nullable String login(URI url) {
        return userInfo == null ? part(url, 1) : userInfo;
    }

    @Override
    public String toString() {
        return "Registry" + urls.stream().map(Registry::address).toList();
    }
}
