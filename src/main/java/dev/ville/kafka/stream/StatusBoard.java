package dev.ville.kafka.stream;

import dev.ville.codec.OutputFormat;
import dev.ville.engine.Monitor;
import dev.ville.observe.Fleet;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes a partition's changed monitors to the status topic and to the metrics, a limited number at a time. */
final class StatusBoard {
    private static final Logger LOG = LoggerFactory.getLogger(StatusBoard.class);
    private static final int MOST_PER_TICK = 400;

    private final TopicOutput output;
    private final Fleet fleet;
    private final Map<String, Supplier<MonitorStatus>> unpublished = new LinkedHashMap<>();

    /** By monitor: the last status, and whether it has been sent since this instance took the partition. */
    private final Map<String, Shown> shown = new HashMap<>();

    private @Nullable Runnable pending;

    /** How many statuses come before the pending action. */
    private long ahead;

    private int renewals;

    private record Shown(MonitorStatus status, boolean sent) {}

    StatusBoard(TopicOutput output, Fleet fleet) {
        this.output = output;
        this.fleet = fleet;
    }

    /** Nothing may be sent while a task starts. */
    void restored(Monitor monitor) {
        show(monitor);
        changed(monitor);
    }

    private MonitorStatus show(Monitor monitor) {
        MonitorStatus status = monitor.status();
        shown.put(monitor.name(), new Shown(status, false));
        fleet.update(status);
        return status;
    }

    void changed(Monitor monitor) {
        unpublished.put(monitor.name(), monitor::status);
    }

    /** The monitor is leaving the heap, so a status that is still due is taken now. */
    void asleep(Monitor monitor) {
        if (unpublished.containsKey(monitor.name())) {
            MonitorStatus status = monitor.status();
            unpublished.put(monitor.name(), () -> status);
        } else if (!shown.containsKey(monitor.name())) {
            MonitorStatus status = show(monitor);
            unpublished.put(monitor.name(), () -> status);
        }
    }

    /** Withdraws all that was published of it. */
    void deleted(Monitor monitor) {
        unpublished.remove(monitor.name());
        Shown last = shown.remove(monitor.name());
        if (last != null) {
            last.status().parts().forEach(part -> output.status(part.bound().name(), null));
            output.status(last.status().bound().name(), null);
        }
        fleet.remove(monitor.name());
    }

    /** Has every status sent again, if that has been asked for since the last call. */
    void renew(int asked) {
        if (asked != renewals) {
            renewals = asked;
            shown.replaceAll((name, last) -> new Shown(last.status(), false));
            shown.forEach((name, last) -> unpublished.putIfAbsent(name, last::status));
        }
    }

    /** Runs the action once all that has changed so far is published, in place of any earlier such action. */
    void afterwards(Runnable action) {
        pending = action;
        ahead = unpublished.size();
    }

    void publish() {
        Iterator<Supplier<MonitorStatus>> waiting = unpublished.values().iterator();
        for (int sent = 0; sent < MOST_PER_TICK && waiting.hasNext(); ) {
            MonitorStatus status = waiting.next().get();
            waiting.remove();
            sent += publish(status);
            ahead--;
        }
        if (pending != null && (ahead <= 0 || unpublished.isEmpty())) {
            pending.run();
            pending = null;
        }
    }

    private int publish(MonitorStatus status) {
        String name = status.bound().monitor();
        Shown before = shown.put(name, new Shown(status, true));
        Map<SeriesName, SeriesStatus> gone = new HashMap<>();
        if (before != null) {
            before.status().parts().forEach(part -> gone.put(part.bound().name(), part));
        }
        int sent = 1;
        for (SeriesStatus part : status.parts()) {
            boolean same = part.equals(gone.remove(part.bound().name()));
            if (!same || before == null || !before.sent()) {
                output.status(part.bound().name(), OutputFormat.status(part));
                sent++;
            }
        }
        gone.keySet().forEach(part -> output.status(part, null));
        output.status(status.bound().name(), OutputFormat.status(status));
        fleet.update(status);
        // A warning's figures change with every record, so only a further one is logged.
        if (before == null
                || before.status().warnings().size() < status.warnings().size()) {
            status.warnings().forEach(warning -> LOG.warn("{}: {}", name, warning));
        }
        return sent + gone.size();
    }

    /** A gauge would outlive its task. */
    void close() {
        shown.keySet().forEach(fleet::remove);
    }
}
