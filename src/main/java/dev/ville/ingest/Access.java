package dev.ville.ingest;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Who may send: no web page, and whoever has the token, or without one whoever calls this machine by a name of loopback. */
final class Access {
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");

    /** Digests have one length, so comparing them tells nothing of the token's. */
    private final byte @Nullable [] digest;

    private final String host;

    Access(@Nullable String token, String host) {
        digest = token == null ? null : DigestUtils.sha256(token);
        this.host = host;
    }

    @Nullable
    Refusal refusal(Request request) {
        HttpFields headers = request.getHeaders();
        // Browsers add these to every POST, and a page cannot take them off. Ville's own page posts nothing.
        if (headers.contains(HttpHeader.ORIGIN) || headers.contains("Sec-Fetch-Site")) {
            return Refusal.Reason.BROWSER.because("Requests from web pages are refused. Send them from a server.");
        }
        if (digest != null) {
            return MessageDigest.isEqual(digest, DigestUtils.sha256(offered(headers)))
                    ? null
                    : Refusal.Reason.UNAUTHORIZED.because("Send the token, as 'Authorization: Bearer TOKEN'.");
        }
        // A page whose own name has been pointed at 127.0.0.1 still sends that name.
        String named = Request.getServerName(request);
        return LOOPBACK.matcher(named).matches() || named.equalsIgnoreCase(host)
                ? null
                : Refusal.Reason.BROWSER.because(
                        "Without a token, the header Host must be localhost or a loopback address. Set ingest's token.");
    }

    /** The token may also be the password of a basic login, for senders such as KServe's logger that take only an address. */
    private static byte[] offered(HttpFields headers) {
        String[] words =
                Objects.toString(headers.get(HttpHeader.AUTHORIZATION), "").split(" +", 2);
        if (words.length == 2 && words[0].equalsIgnoreCase("Bearer")) {
            return words[1].getBytes(StandardCharsets.UTF_8);
        }
        if (words.length == 2 && words[0].equalsIgnoreCase("Basic")) {
            try {
                byte[] login = Base64.getDecoder().decode(words[1]);
                return Arrays.copyOfRange(login, ArrayUtils.indexOf(login, (byte) ':') + 1, login.length);
            } catch (IllegalArgumentException notBase64) {
                return new byte[0];
            }
        }
        return new byte[0];
    }
}
