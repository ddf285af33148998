package dev.ville.engine;

import dev.ville.report.Count;
import dev.ville.report.Goal;
import dev.ville.report.Judgement;
import dev.ville.report.Reasons;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The statuses of all of a monitor's series. Under the monitor's own loss, the verdict on all samples, on a segment or on a
 * version is the worst that any metric gives the same samples.
 */
record StatusSheet(SeriesStatus whole, List<SeriesStatus> parts) {
    static StatusSheet of(Tracks tracks) {
        Set<String> current = tracks.releases.current();
        Map<String, String> lacking = tracks.releases.lackingLabels();
        List<SeriesStatus> all = new ArrayList<>();
        for (Track track : tracks) {
            SeriesStatus whole = track.series.whole().status();
            all.add(track.isMain() ? whole : whole.excluding(track.counts.count(Count.EXCLUDED)));
            track.series
                    .parts(current, lacking.keySet())
                    .forEach(part -> all.add(tracks.releases.judged(part, lacking)));
        }
        if (tracks.hasFurther()) {
            Map<SeriesName, SeriesStatus> byName =
                    all.stream().collect(Collectors.toMap(SeriesStatus::name, status -> status));
            all.replaceAll(status ->
                    status.name().metric() != null || status.name().model() != null
                            ? status
                            : status.judged(own -> own.with(tracks.stream()
                                    .filter(track -> !track.isMain())
                                    .map(track -> judgement(
                                            track, byName.get(status.name().under(track.key()))))
                                    .toList())));
        }
        return new StatusSheet(all.get(0), List.copyOf(all.subList(1, all.size())));
    }

    /** A segment has no series under a metric that was added after its last sample. */
    private static Judgement judgement(Track track, @Nullable SeriesStatus status) {
        Goal goal = Objects.requireNonNull(track.settings().goal());
        return status != null
                ? status.judgement()
                : new Judgement(
                        goal.value() == null ? Verdict.NO_THRESHOLD : Verdict.WARMING_UP,
                        List.of(Reasons.notYetMeasured(goal)),
                        0,
                        null,
                        null,
                        null);
    }
}
