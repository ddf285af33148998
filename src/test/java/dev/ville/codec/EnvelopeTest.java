package dev.ville.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class EnvelopeTest {
    @Test
    void theTopicsIdFollowsAllThatTheFirstReleaseReads() {
        var plain = Envelope.of("scored", 2, 17, 5, null, new byte[] {1}, Map.of("ce_id", "e1"));
        Envelope identified = plain.from(-7, true).routedBy(3);

        assertThat(identified.write()).startsWith(plain.write());
        assertThat(Envelope.read(identified.write())).usingRecursiveComparison().isEqualTo(identified);
    }
}
