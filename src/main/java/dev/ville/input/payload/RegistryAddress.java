package dev.ville.input.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ville.config.Registry;
import dev.ville.error.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** One address of the registry, and the way to it. Java's newer HTTP client refuses host names with underscores. */
final class RegistryAddress {
    private static final int PATIENCE_SECONDS = 5;
    private static final int LARGEST_ANSWER = 16 << 20;

    @SuppressWarnings("ArrayRecordComponent") // It is read once, and never compared.
    record Answer(int status, byte[] body) {}

    /** Without any login, so that it can be shown. */
    final String shown;

    private final @Nullable String authorization;
    private final @Nullable SSLSocketFactory tls;

    RegistryAddress(Registry registry, URI url) {
        shown = Registry.address(url);
        String login = registry.login(url);
        String basic = login == null ? null : "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
        authorization = registry.token() == null ? basic : "Bearer " + registry.token();
        tls = registry.caFile() == null ? null : trusting(registry.caFile());
    }

    private static SSLSocketFactory trusting(String file) {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                trusted.setCertificateEntry(Integer.toString(trusted.size()), certificate);
            }
            if (trusted.size() == 0) {
                throw new InputException("schema-registry.ca-file, " + file + ", holds no certificate");
            }
            var managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            managers.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, managers.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (IOException | GeneralSecurityException e) {
            throw new InputException(
                    "schema-registry.ca-file, " + file + ", cannot be read as PEM certificates: " + e, e);
        }
    }

    /** Throws {@link RegistryUnavailable} if there is no answer, or the login is refused. */
    Answer get(String path) throws InterruptedException {
        // A socket's timeout starts again with each byte, and would let a trickle hang the monitor.
        var request = new FutureTask<>(() -> fetch(path));
        var thread = new Thread(request, "schema-registry");
        thread.setDaemon(true);
        thread.start();
        Answer answer;
        try {
            answer = request.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw unavailable(problem(e));
        } catch (ExecutionException e) {
            throw unavailable(problem(Objects.requireNonNullElse(e.getCause(), e)));
        }
        if (answer.status() == 401 || answer.status() == 403) {
            throw unavailable(
                    (authorization == null ? "wants a login" : "refuses the login") + " (HTTP " + answer.status()
                            + "); set schema-registry.user-info to a user:password, or schema-registry.token to a token, that may read schemas");
        }
        return answer;
    }

    private Answer fetch(String path) throws IOException {
        var connection = (HttpURLConnection) URI.create(shown + path).toURL().openConnection();
        if (tls != null && connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(tls);
        }
        connection.setConnectTimeout(1000 * PATIENCE_SECONDS);
        connection.setReadTimeout(1000 * PATIENCE_SECONDS);
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("Accept", "application/vnd.schemaregistry.v1+json, application/json");
        if (authorization != null) {
            connection.setRequestProperty("Authorization", authorization);
        }
        int status = connection.getResponseCode();
        try (InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            return new Answer(status, body == null ? new byte[0] : body.readNBytes(LARGEST_ANSWER));
        }
    }

    private static String problem(Throwable cause) {
        if (cause instanceof TimeoutException || cause instanceof SocketTimeoutException) {
            return "does not answer within " + PATIENCE_SECONDS + " s; check its health";
        }
        if (cause instanceof UnknownHostException) {
            return "cannot be reached, since its host name is unknown; check schema-registry.url";
        }
        if (cause instanceof SSLException) {
            return "cannot be reached over TLS (" + cause.getMessage()
                    + "); check that it speaks https under that host name, and name its authority's certificate in schema-registry.ca-file";
        }
        return "cannot be reached (" + (cause instanceof ConnectException ? cause.getMessage() : cause)
                + "); check that it is running, and schema-registry.url";
    }

    RegistryUnavailable unavailable(String problem) {
        return new RegistryUnavailable("the schema registry at " + shown + " " + problem);
    }
}
