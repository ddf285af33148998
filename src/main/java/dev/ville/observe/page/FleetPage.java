package dev.ville.observe.page;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.Json;
import dev.ville.codec.OutputFormat;
import dev.ville.config.MonitorSettings;
import dev.ville.observe.page.LatestStatuses.Status;
import dev.ville.report.Backlog;
import dev.ville.report.Goal;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesName;
import dev.ville.report.steps.Commands;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    private final Deletions deletions = new Deletions();
    private final CountDownLatch read = new CountDownLatch(1);
    private final Function<String, MonitorSettings> settings;
    private final InstantSource clock;
    private volatile @Nullable Instant readAt;
    private volatile Function<String, @Nullable Backlog> backlogs = monitor -> null;

    public FleetPage(Function<String, MonitorSettings> settings, InstantSource clock) {
        this.settings = settings;
        this.clock = clock;
    }

    /** The source gives a monitor's backlog, or null. Each refresh asks it about every monitor, from any thread. */
    public void readBacklogsFrom(Function<String, @Nullable Backlog> source) {
        backlogs = source;
    }

    /** Takes the status topic's next record, or its tombstone. Only one thread may. */
    public void take(String key, byte @Nullable [] status) {
        statuses.put(key, status);
        Status monitor = statuses.monitor(key);
        if (monitor != null) {
            deletions.heardOf(monitor);
        } else if (!OutputFormat.isKeyOfPart(key)) {
            deletions.deleted(key);
        }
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
        data.set("fleet", fleet("", "", "", USUAL_ROWS));
        return Html.LIVE.of(data);
    }

    /**
     * The worst monitors that hold {@code text} in their name or a part's, with that verdict and in that state. An empty word
     * admits all. A monitor with a breached segment or version counts as breached.
     */
    public ObjectNode fleet(String text, String verdict, String state, int rows) {
        Instant now = clock.instant();
        Instant complete = readAt;
        var search = new Search(text);
        List<Ranked> all = complete == null ? List.of() : statuses.worstFirst(now, backlogs);
        ObjectNode fleet = Documents.fleet(
                all,
                each -> (verdict.isEmpty() || each.listedAs().label().equals(verdict))
                        && (state.isEmpty() || each.state().label().equals(state))
                        && each.isFoundBy(search),
                search,
                Math.min(rows, MOST_ROWS));
        Documents.addBacklog(fleet, all.stream().map(Ranked::timeliness).toList(), now);
        return fleet.put("now", now.toString())
                .put("read_at", complete == null ? null : complete.toString())
                .put("current", isCurrent())
                .put("partial", statuses.isPartial());
    }

    /**
     * The view of a series; empty if there is no such, or its or its monitor's record cannot be read. The metric that is the
     * monitor's own series may be named too.
     */
    public Optional<ObjectNode> series(SeriesName wanted) {
        Status whole = statuses.monitor(wanted.monitor());
        if (whole == null || !whole.isReadable()) {
            return Optional.empty();
        }
        Goal main = whole.glance().goal();
        SeriesName name = main != null && main.name().equals(wanted.metric()) ? wanted.under(null) : wanted;
        Status shown = name.isWhole() ? whole : statuses.part(whole, name);
        if (shown == null || !shown.isReadable() || !shown.glance().name().equals(name)) {
            return Optional.empty();
        }
        Instant now = clock.instant();
        Backlog found = backlogs.apply(whole.key);
        var reading = new Reading(whole.bytes, now, found);
        Timeliness timeliness = Timeliness.of(whole.standing(), now, found);
        SeriesHistory history = histories.look(name, shown.bytes, deletions.firstEpoch(whole.key));
        ObjectNode document = history.document(
                shown.bytes,
                name.isWhole() ? reading.whole() : reading.part(shown.bytes),
                timeliness.stale(),
                settings.apply(whole.key));
        Map<SeriesName, Status> parts = parts(whole);
        Family family = family(whole, parts, timeliness);
        family.addTables(document, name, history::incidentsOf, part -> record(part, parts, reading));
        MonitorStatus monitor =
                reading.with(family.bearingOn(name).map(part -> Objects.requireNonNull(parts.get(part)).bytes));
        Documents.addNextSteps(document, monitor, name, Commands.LIVE);
        Documents.addBacklog(document, List.of(timeliness), now);
        return Optional.of(document);
    }

    private Map<SeriesName, Status> parts(Status whole) {
        Map<SeriesName, Status> parts = new LinkedHashMap<>();
        statuses.parts(whole).forEach(part -> parts.put(part.glance().name(), part));
        return parts;
    }

    private Family family(Status whole, Map<SeriesName, Status> parts, Timeliness timeliness) {
        return new Family(
                whole.glance(), parts.values().stream().map(Status::glance), timeliness, settings.apply(whole.key));
    }

    private static JsonNode record(SeriesName part, Map<SeriesName, Status> parts, Reading reading) {
        return reading.part(Objects.requireNonNull(parts.get(part)).bytes);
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

    /** Whether parts of monitors without an alert were left out, for lack of room. */
    public boolean isPartial() {
        return statuses.isPartial();
    }

    /** Writes an array of status records: the monitors worst first, each followed by its other series. */
    public void writeStatuses(OutputStream stream) throws IOException {
        try (JsonGenerator out = Json.MAPPER.createGenerator(stream)) {
            out.disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM).writeStartArray();
            Instant now = clock.instant();
            for (Ranked monitor : statuses.worstFirst(now, backlogs)) {
                for (JsonNode record : records(monitor, now)) {
                    out.writeTree(record);
                }
            }
            out.writeEndArray();
        }
    }

    private List<JsonNode> records(Ranked monitor, Instant now) {
        Status whole = statuses.monitor(monitor.name());
        if (whole == null || !whole.isReadable()) {
            return List.of();
        }
        var reading = new Reading(whole.bytes, now, monitor.timeliness().backlog());
        Map<SeriesName, Status> parts = parts(whole);
        Stream<JsonNode> others = family(whole, parts, monitor.timeliness()).members().stream()
                .skip(1)
                .filter(each -> each.standing().isReadable())
                .map(each -> record(each.name(), parts, reading));
        return Stream.concat(Stream.of(reading.whole()), others).toList();
    }
}
