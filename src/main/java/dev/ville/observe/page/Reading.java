package dev.ville.observe.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.OutputReader;
import dev.ville.codec.RecordTrees;
import dev.ville.report.Backlog;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesStatus;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A monitor's status record as someone sees it now, with its staleness and its backlog laid over it and over its parts. */
final class Reading {
    private final byte[] record;
    private final MonitorStatus status;

    /** The record must be one that can be read, as must those of its parts. */
    Reading(byte[] record, Instant now, @Nullable Backlog found) {
        this.record = record;
        status = OutputReader.status(record).asOf(now, found);
    }

    JsonNode whole() {
        return RecordTrees.published(record, status);
    }

    /** The monitor with just these parts. */
    MonitorStatus with(Stream<byte[]> parts) {
        return status.withParts(parts.map(OutputReader::part).toList());
    }

    JsonNode part(byte[] part) {
        SeriesStatus judged =
                status.withParts(List.of(OutputReader.part(part))).parts().get(0);
        var tree = (ObjectNode) RecordTrees.published(part, judged);
        return status.stale() ? tree.put("stale", true) : tree;
    }
}
