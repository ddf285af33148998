package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.config.Fields;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.model.Clues;
import dev.ville.model.Ids;
import dev.ville.model.Sample;
import dev.ville.model.UnusableRecord;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a row's id, and the {@link Clues} that its other fields give. */
final class ClueReader {
    private final Times times;

    ClueReader(Fields.DateOrder order) {
        times = new Times(order);
    }

    /**
     * The sample with its id and its clues.
     *
     * @param number of the row within its request
     * @param keyText if the id is a Kafka record's key: that as text, which format 1 took for the id
     */
    Sample complete(Sample sample, Row row, Layout layout, JsonNode number, @Nullable String keyText) {
        String id = Cells.id(layout.name(Role.ID), layout.value(row, Role.ID));
        String own = null;
        String former = null;
        if (id != null) {
            String place = Cells.name(layout.name(Role.ROW), number);
            own = Ids.of(id, place);
            former = Ids.former(keyText == null || keyText.equals(id + ".0") ? id : Names.strip(keyText), place);
        }
        String source = layout.source(row);
        former = Objects.equals(former, own) ? null : former;
        String rival = rival(sample, row, layout);
        Clues.Time time = time(row, layout);
        if (source == null && former == null && rival == null && time == null) {
            return own == null ? sample : sample.withId(own, Clues.NONE);
        }
        return sample.withId(own, new Clues(source, former, rival, time));
    }

    private static @Nullable String rival(Sample sample, Row row, Layout layout) {
        int column = layout.rivalLabel();
        if (column < 0 || sample.label() == null) {
            return null;
        }
        String name = row.names().get(column);
        try {
            String value = Cells.name(name, row.value(column));
            return value == null || value.equals(sample.label()) ? null : name;
        } catch (UnusableRecord e) {
            return null;
        }
    }

    private Clues.@Nullable Time time(Row row, Layout layout) {
        int column = layout.impliedTime();
        if (column < 0) {
            return null;
        }
        String name = row.names().get(column);
        try {
            Instant time = times.parse(name, row.time(column));
            return time == null ? null : new Clues.Time(name, layout.isLikelyTime(), time);
        } catch (UnusableRecord e) {
            return null;
        }
    }
}
