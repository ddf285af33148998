package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ville.config.Registry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks the registry one question, at each of its addresses in turn, and tries again briefly if it gets no answer. */
final class RegistryClient {
    private static final int ATTEMPTS = 3;
    private static final Duration PAUSE = Duration.ofMillis(200);

    private final ObjectMapper mapper = new ObjectMapper();
    private final List<RegistryAddress> addresses;

    /** The place of the one that answered last. */
    private volatile int current;

    RegistryClient(Registry registry) {
        addresses = registry.urls().stream()
                .map(url -> new RegistryAddress(registry, url))
                .toList();
    }

    String address() {
        return addresses.get(current).shown;
    }

    /** An object with a {@code schema}, or null if the registry has nothing at this path. */
    @Nullable
    JsonNode get(String path) {
        try {
            for (int attempt = 1; ; attempt++) {
                try {
                    return askEach(path);
                } catch (RegistryUnavailable e) {
                    if (attempt == ATTEMPTS) {
                        throw e;
                    }
                    Thread.sleep(PAUSE.toMillis() * attempt);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw addresses.get(current).unavailable("had not answered when the wait was interrupted");
        }
    }

    private @Nullable JsonNode askEach(String path) throws InterruptedException {
        List<String> problems = new ArrayList<>();
        for (int first = current; problems.size() < addresses.size(); ) {
            int place = (first + problems.size()) % addresses.size();
            try {
                JsonNode answer = ask(addresses.get(place), path);
                current = place;
                return answer;
            } catch (RegistryUnavailable e) {
                problems.add(String.valueOf(e.getMessage()));
            }
        }
        throw new RegistryUnavailable(String.join(". Also, ", problems));
    }

    private @Nullable JsonNode ask(RegistryAddress address, String path) throws InterruptedException {
        RegistryAddress.Answer response = address.get(path);
        int status = response.status();
        if (status == 404 && isRegistrysOwn(response.body())) {
            return null;
        }

        if (status != 200) {
            throw address.unavailable("answers HTTP " + status + "; check its health, and schema-registry.url");
        }
        try {
            JsonNode answer = mapper.readTree(response.body());
            if (answer.path("schema").isTextual()) {
                return answer;
            }
        } catch (IOException e) {
            throw address.unavailable("does not answer in JSON; check schema-registry.url");
        }
        throw address.unavailable("answers without a schema; check schema-registry.url");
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
}
