package dev.ville.kafka.pace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.codec.Envelope;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Backlog;
import dev.ville.state.HeapStore;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LinesTest implements Lines.Upstream {
    private final Map<String, byte[]> states = new HashMap<>();
    private final Map<String, byte[]> entries = new HashMap<>();
    private final Map<String, Backlog> shown = new HashMap<>();
    private Instant now = Instant.parse("2026-03-01T12:00:00Z");

    @Override
    public Instant readUpTo(String monitor) {
        return now.minusSeconds(4);
    }

    @Override
    public Instant asOf(String monitor) {
        return now;
    }

    private Lines open() {
        var lines = new Lines(new HeapStore(states), new HeapStore(entries), this, shown);
        states.forEach(lines::restore);
        return lines;
    }

    @Test
    void aLineOutlastsARestartWithItsPlaceItsFallsAndItsAge() {
        Instant first = now;
        var begun = new Step();
        begun.advance();
        begun.fall(new UnusableRecord(UnusableRecord.Reason.MISSING_FIELD, "row 0: no label"));
        Lines before = open();
        before.add("m", Envelope.of("t", 0, 7, 0, null, new byte[100], Map.of()), begun);
        now = now.plusSeconds(600);
        before.add("m", Envelope.of("t", 0, 8, 0, null, new byte[10], Map.of()), new Step());
        before.close();
        assertThat(shown).isEmpty();

        Lines lines = open();
        assertThat(shown).containsExactly(Map.entry("m", new Backlog(2, first)));
        assertThat(lines.readUpTo("m")).isEqualTo(first.minusSeconds(4));
        assertThat(lines.bytes()).isEqualTo(110);
        assertThat(lines.step("m").row()).isEqualTo(1);
        assertThat(lines.step("m").firstFall().detail()).isEqualTo("row 0: no label");
        for (long offset : List.of(7L, 8L)) {
            assertThat(lines.first("m").offset()).isEqualTo(offset);
            lines.step("m").finish();
            lines.save("m");
        }
        assertThat(List.of(states, entries, shown)).allMatch(Map::isEmpty);
        assertThat(lines.readUpTo("m")).isEqualTo(readUpTo("m"));
    }
}
