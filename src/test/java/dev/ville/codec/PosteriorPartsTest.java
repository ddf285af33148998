package dev.ville.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.state.HeapStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PosteriorPartsTest {
    private final Map<String, byte[]> held = new HashMap<>();
    private final byte[] whole = bytes(1, 1_300_000);
    private final List<byte[]> parts = PosteriorParts.split("m", 0, whole);

    private static byte[] bytes(long seed, int length) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    /** Each record meets a new reader, as after a restart: all that it knows is in the store. */
    private byte[] add(byte[] record) {
        return new PosteriorParts(new HeapStore(held)).add(record).orElse(null);
    }

    @Test
    void thePartsFitARecordAndGiveTheWholeOnlyWithTheLast() {
        assertThat(parts).hasSize(3).allMatch(part -> part.length <= Envelope.LARGEST_VALUE);
        assertThat(add(parts.get(0))).isNull();
        assertThat(add(parts.get(1))).isNull();
        assertThat(add(parts.get(2))).isEqualTo(whole);
        assertThat(held).isEmpty();
    }

    @Test
    void aPosteriorThatWasCutOffGivesWayToTheNextAndLeavesNothingBehind() {
        add(parts.get(0));
        add(parts.get(1));
        byte[] next = bytes(2, 800_000);
        List<byte[]> nextParts = PosteriorParts.split("m", 1, next);
        assertThat(add(nextParts.get(0))).isNull();
        assertThatThrownBy(() -> add(parts.get(1))).hasMessageContaining("does not follow");
        assertThat(add(nextParts.get(1))).isEqualTo(next);
        assertThat(held).isEmpty();
    }

    @Test
    void aMissingOrChangedPartGivesNoPosterior() {
        add(parts.get(0));
        assertThatThrownBy(() -> add(parts.get(2))).hasMessageContaining("does not follow");
        add(new String(parts.get(1), UTF_8)
                .replaceFirst("\"bytes\":\"....", "\"bytes\":\"AAAA")
                .getBytes(UTF_8));
        assertThatThrownBy(() -> add(parts.get(2))).hasMessageContaining("digest");
        assertThat(held).isEmpty();
    }
}
