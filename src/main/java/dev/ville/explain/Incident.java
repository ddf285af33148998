package dev.ville.explain;

import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.SeriesSettings;
import dev.ville.bounds.State;
import dev.ville.report.Alert;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A rise that a series alerted on: a spike, a burn or a breach, with all those that began before it was over.
 *
 * @param onset the number of the sample at which it probably began
 * @param fired the number at which its first alert fired
 * @param end the number at which its last alert resolved, or {@link #OPEN}
 */
record Incident(
        long onset,
        @Nullable Instant onsetTime,
        long fired,
        @Nullable Instant firedTime,
        long end) {
    static final long OPEN = Long.MAX_VALUE;

    private static final Set<Alert.Kind> RISES = Set.of(Alert.Kind.SPIKE, Alert.Kind.BURN, Alert.Kind.BREACH);

    /** The incidents among one series' alerts, oldest first. */
    static List<Incident> of(List<Alert> alerts) {
        List<Alert> rises =
                alerts.stream().filter(alert -> RISES.contains(alert.kind())).toList();
        Map<String, Long> ends = new HashMap<>();
        rises.stream().filter(alert -> !alert.firing()).forEach(alert -> ends.put(alert.incident(), n(alert)));
        Map<Integer, List<Incident>> byEpoch = new LinkedHashMap<>();
        for (Alert alert : rises.stream().filter(Alert::firing).toList()) {
            // A slow rise can breach with no spike. All that is known then is that the recent range is too high.
            long onset =
                    alert.onset() == null ? n(alert) - alert.figures().series().recentN() + 1 : alert.onset();
            long end = ends.getOrDefault(alert.incident(), OPEN);
            byEpoch.computeIfAbsent(alert.figures().epoch().number(), unused -> new ArrayList<>())
                    .add(new Incident(onset, alert.onsetTime(), n(alert), alert.time(), end));
        }
        return byEpoch.values().stream().flatMap(each -> joined(each).stream()).toList();
    }

    private static List<Incident> joined(List<Incident> inOrder) {
        Deque<Incident> joined = new ArrayDeque<>();
        for (Incident next : inOrder) {
            boolean overlaps = !joined.isEmpty() && next.onset <= joined.getLast().end;
            Incident first = overlaps ? joined.removeLast() : next;
            joined.add(first.until(Math.max(first.end, next.end)));
        }
        return List.copyOf(joined);
    }

    private static long n(Alert alert) {
        return alert.figures().series().n();
    }

    /** Those that the samples would have raised under these settings, which have a threshold. */
    static List<Incident> under(SeriesSettings settings, Stretch samples) {
        var series = new RiskSeries(settings);
        Deque<Incident> found = new ArrayDeque<>();
        samples.forEach(sample -> {
            if (Double.isNaN(sample.loss())) {
                series.addMissing();
            } else {
                series.add(sample.loss());
            }
            boolean stood = !found.isEmpty() && found.getLast().end == OPEN;
            boolean stands = series.spike() || series.state() == State.BREACHED;
            if (stands && !stood) {
                long onset = series.onset().orElse(series.n() - series.recentN() + 1);
                found.add(new Incident(onset, null, series.n(), null, OPEN));
            } else if (stood && !stands) {
                found.add(found.removeLast().until(series.n()));
            }
        });
        return joined(List.copyOf(found));
    }

    private Incident until(long newEnd) {
        return new Incident(onset, onsetTime, fired, firedTime, newEnd);
    }

    /**
     * The number that the onset has among samples that lack the series' start, or hold earlier epochs too. It is found by
     * time. It is empty if they begin after the onset, or end before it.
     */
    OptionalLong onsetAmong(Stretch held) {
        Instant known = onsetTime == null ? firedTime : onsetTime;
        if (known == null) {
            return OptionalLong.of(onset);
        }
        long time = known.toEpochMilli();
        long number = onsetTime == null ? fired : onset;
        if (held.times().getMin() > time) {
            return OptionalLong.empty();
        }
        Stretch same = held.where(sample -> sample.time() == time);
        // Many samples may share a time. If nothing was lost, the monitor's own number says which of them it was.
        LongSummaryStatistics found = Stream.of(
                        same.between(number, number), same, held.where(sample -> sample.time() > time))
                .map(Stretch::numbers)
                .filter(numbers -> numbers.getCount() > 0)
                .findFirst()
                .orElse(null);
        return found == null ? OptionalLong.empty() : OptionalLong.of(found.getMin() - (number - onset));
    }
}
