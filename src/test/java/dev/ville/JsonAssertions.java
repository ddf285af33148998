package dev.ville;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.IntStream;

/** Compares records of different releases. */
public final class JsonAssertions {
    private JsonAssertions() {}

    /** Every field that is expected is there with its value, at any depth. Later releases may add fields. */
    public static void assertHolds(String path, JsonNode actual, JsonNode expected) {
        if (expected.isObject()) {
            expected.forEachEntry((name, value) -> assertHolds(path + "." + name, actual.path(name), value));
        } else if (expected.isArray()) {
            assertThat(actual).as(path).hasSameSizeAs(expected);
            IntStream.range(0, expected.size())
                    .forEach(i -> assertHolds(path + "." + i, actual.get(i), expected.get(i)));
        } else {
            assertThat(actual).as(path).isEqualTo(expected);
        }
    }
}
