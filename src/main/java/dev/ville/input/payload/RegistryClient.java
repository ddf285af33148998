package dev.ville.input.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ville.config.Registry;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Asks the registry one question, and tries again briefly if it gets no answer. */
final class RegistryClient {
    private static final int ATTEMPTS = 3;
    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(PATIENCE)
            .build();
    private final ObjectMapper mapper = new ObjectMapper();

    /** Without any login, so that it can be shown. */
    private final String address;

    private final @Nullable String authorization;

    RegistryClient(Registry registry) {
        URI url = registry.url();
        address = url.getScheme() + "://" + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort())
                + url.getRawPath().replaceFirst("/+$", "");
        String login = registry.userInfo() == null ? url.getUserInfo() : registry.userInfo();
        authorization = login == null ? null : "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
    }

    String address() {
        return address;
    }

    /** An object with a {@code schema}, or null if the registry has nothing at this path. */
    @Nullable
    JsonNode get(String path) {
        try {
            for (int attempt = 1; ; attempt++) {
                try {
                    return ask(path);
                } catch (RegistryUnavailable e) {
                    if (attempt == ATTEMPTS) {
                        throw e;
                    }
                    Thread.sleep(PAUSE.toMillis() * attempt);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable("had not answered when the wait was interrupted");
        }
    }

    private @Nullable JsonNode ask(String path) throws InterruptedException {
        HttpResponse<byte[]> response = send(path);
        int status = response.statusCode();
        if (status == 404 && isRegistrysOwn(response.body())) {
            return null;
        }
        if (status == 401 || status == 403) {
            throw unavailable((authorization == null ? "wants a login" : "refuses the login") + " (HTTP " + status
                    + "); set schema-registry.user-info to a user:password that may read schemas");
        }
        if (status != 200) {
            throw unavailable("answers HTTP " + status + "; check its health, and schema-registry.url");
        }
        try {
            JsonNode answer = mapper.readTree(response.body());
            if (answer.path("schema").isTextual()) {
                return answer;
            }
        } catch (IOException e) {
            throw unavailable("does not answer in JSON; check schema-registry.url");
        }
        throw unavailable("answers without a schema; check schema-registry.url");
    }

    /**
     * The registry says what it lacks by a code such as 40403. Any other 404 comes from a wrong path or from a proxy,
     * and is no reason to reject sound records.
     */
    private boolean isRegistrysOwn(byte[] notFound) {
        try {
            return mapper.readTree(notFound).path("error_code").asInt() / 100 == 404;
        } catch (IOException e) {
            return false;
        }
    }

    private HttpResponse<byte[]> send(String path) throws InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(address + path))
                .header("Accept", "application/vnd.schemaregistry.v1+json, application/json");
        if (authorization != null) {
            request.header("Authorization", authorization);
        }
        // A request's own timeout ends with the headers, and would let a stalled body hang the monitor.
        var response = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        try {
            return response.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw unavailable("does not answer within " + PATIENCE.toSeconds() + " s; check its health");
        } catch (ExecutionException e) {
            throw unavailable("cannot be reached ("
                    + Objects.requireNonNullElse(e.getCause(), e).getClass().getSimpleName()
                    + "); check that it is running, and schema-registry.url");
        } finally {
            response.cancel(true);
        }
    }

    private RegistryUnavailable unavailable(String problem) {
        return new RegistryUnavailable("the schema registry at " + address + " " + problem);
    }
}
