package dev.ville.config;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Where the schema registry is.
 *
 * @param userInfo a name and a password, which {@link #toString} leaves out
 */
public record Registry(URI url, @Nullable String userInfo) {
    public Registry {
        if (url.getHost() == null
                || !("http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme()))) {
            throw new IllegalArgumentException("schema-registry.url must be http:// or https:// and a host name");
        }
    }

    @Override
    public String toString() {
        return "Registry[" + url.getHost() + "]";
    }
}
