package dev.ville.observe.page;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.Json;
import dev.ville.codec.RecordTrees;
import dev.ville.config.MonitorSettings;
import dev.ville.observe.page.LatestStatuses.Status;
import dev.ville.report.SeriesName;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The whole fleet, whichever instances run it, as the status topic has it: what the live page and the API show. */
public final class FleetPage {
    /** How many monitors the page lists before it is asked for more. */
    public static final int USUAL_ROWS = 50;

    private static final int MOST_ROWS = 1000;
    private static final long ROOM_FOR_PARTS = 32 << 20;
    private static final Duration OUT_OF_DATE = Duration.ofSeconds(20);
    private static final Duration FIRST_READING = Duration.ofSeconds(5);

    private final LatestStatuses statuses = new LatestStatuses(ROOM_FOR_PARTS);
    private final Histories histories = new Histories();
    private final CountDownLatch read = new CountDownLatch(1);
    private final Function<String, MonitorSettings> settings;
    private final InstantSource clock;
    private volatile @Nullable Instant readAt;

    public FleetPage(Function<String, MonitorSettings> settings, InstantSource clock) {
        this.settings = settings;
        this.clock = clock;
    }

    /** Takes the status topic's next record, or its tombstone. Only one thread may. */
    public void take(String key, byte @Nullable [] status) {
        statuses.put(key, status);
        SeriesHistory history = histories.watched(key);
        if (status == null) {
            histories.forget(key);
        } else if (history != null) {
            history.take(status);
        }
    }

    /** All that the topic held at that time has been taken. */
    public void completeAsOf(Instant time) {
        readAt = time;
        read.countDown();
    }

    /** Reads the history of the series that people look at, until the thread is interrupted. */
    public void keepHistories(Archive archive) throws InterruptedException {
        while (!Thread.currentThread().isInterrupted()) {
            histories.awaitDue().refresh(archive);
        }
    }

    public String html() {
        ObjectNode data = Json.MAPPER.createObjectNode();
        data.set("fleet", fleet("", "", USUAL_ROWS));
        return Html.of(data);
    }

    /** The worst monitors whose name holds {@code text} and, unless it is empty, that are in {@code state}. */
    public ObjectNode fleet(String text, String state, int rows) {
        Instant now = clock.instant();
        Instant complete = readAt;
        String folded = text.toLowerCase(Locale.ROOT);
        ObjectNode fleet = Documents.fleet(
                complete == null ? List.of() : statuses.worstFirst(now),
                each -> (state.isEmpty() || each.condition().label().equals(state))
                        && each.name().toLowerCase(Locale.ROOT).contains(folded),
                Math.min(rows, MOST_ROWS));
        return fleet.put("now", now.toString())
                .put("read_at", complete == null ? null : complete.toString())
                .put("current", isCurrent())
                .put("partial", statuses.isPartial());
    }

    /** A monitor, or one of its segments; empty if there is no such, or its record cannot be read. */
    public Optional<ObjectNode> series(String monitor, @Nullable String segment) {
        Status whole = statuses.monitor(monitor);
        if (whole == null) {
            return Optional.empty();
        }
        boolean stale = whole.standing().isStaleAt(clock.instant());
        if (segment != null) {
            return statuses.parts(whole, "segment")
                    .filter(part -> part.isReadable() && part.standing().name().equals(segment))
                    .findFirst()
                    .map(part -> histories
                            .look(new SeriesName(monitor, segment, null), part.bytes)
                            .document(part.bytes, stale, settings.apply(monitor)));
        }
        if (!whole.isReadable()) {
            return Optional.empty();
        }
        SeriesHistory history = histories.look(SeriesName.of(monitor), whole.bytes);
        ObjectNode document = history.document(whole.bytes, stale, settings.apply(monitor));
        Documents.addParts(
                document,
                statuses.parts(whole, "segment")
                        .map(part -> Ranked.segment(part.standing(), stale))
                        .toList(),
                history.incidentsOfSegments(),
                records(statuses.parts(whole, "model"), stale));
        return Optional.of(document);
    }

    /** Whether the records are those of the present. Just after the start, it waits a little for them. */
    public boolean awaitCurrent() {
        try {
            return read.await(FIRST_READING.toMillis(), TimeUnit.MILLISECONDS) && isCurrent();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private boolean isCurrent() {
        Instant complete = readAt;
        return complete != null && clock.instant().isBefore(complete.plus(OUT_OF_DATE));
    }

    /** Whether segments or models without an alert were left out, for lack of room. */
    public boolean isPartial() {
        return statuses.isPartial();
    }

    /** Writes an array of status records: the monitors worst first, each followed by its segments and models. */
    public void writeStatuses(OutputStream stream) throws IOException {
        try (JsonGenerator out = Json.MAPPER.createGenerator(stream)) {
            out.disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM).writeStartArray();
            for (Ranked monitor : statuses.worstFirst(clock.instant())) {
                Stream<Status> series = Stream.ofNullable(statuses.monitor(monitor.name()))
                        .flatMap(whole -> Stream.concat(
                                Stream.of(whole),
                                Stream.concat(statuses.parts(whole, "segment"), statuses.parts(whole, "model"))));
                for (JsonNode record : records(series, monitor.stale())) {
                    out.writeTree(record);
                }
            }
            out.writeEndArray();
        }
    }

    private static List<JsonNode> records(Stream<Status> series, boolean stale) {
        return series.filter(Status::isReadable)
                .map(status -> RecordTrees.published(status.bytes, stale))
                .toList();
    }
}
