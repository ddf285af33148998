package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.report.Backlog;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Standing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A monitor with its segments and models, as the status topic has them at some time. */
public final class PublishedStatus {
    private final MonitorStatus status;
    private final byte[] wholeRecord;
    private final List<byte[]> partRecords = new ArrayList<>();

    /** Throws {@link FormatException} if any of the records cannot be read. */
    public PublishedStatus(byte[] whole, Collection<byte[]> parts, Instant now, @Nullable Backlog backlog) {
        MonitorStatus own = OutputReader.status(whole).asOf(now, backlog);
        Standing monitor = Standing.of(own);
        List<SeriesStatus> shown = new ArrayList<>();
        for (byte[] bytes : parts) {
            SeriesStatus part = OutputReader.part(bytes);
            if (Standing.of(part).isShownWith(monitor)) {
                shown.add(part);
                partRecords.add(bytes);
            }
        }
        status = own.withParts(shown);
        wholeRecord = whole;
    }

    public MonitorStatus status() {
        return status;
    }

    /** The monitor's own record and then those of its parts, each as one line of JSON. */
    public Stream<String> json() {
        return Stream.concat(
                        Stream.of(RecordTrees.published(wholeRecord, status)),
                        IntStream.range(0, partRecords.size())
                                .mapToObj(i -> RecordTrees.published(
                                        partRecords.get(i), status.parts().get(i))))
                .map(JsonNode::toString);
    }
}
