package dev.ville.report.result;

import dev.ville.report.Alert;
import dev.ville.report.Count;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SuggestedLimits;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the monitors of a replay came to.
 *
 * @param alerts in the order in which they were raised
 * @param remarks warnings that change no verdict
 * @param reference null unless the replay was compared with one
 */
public record ReplayOutcome(
        List<MonitorStatus> statuses,
        List<Alert> alerts,
        List<SuggestedLimits> suggestions,
        List<String> remarks,
        @Nullable ReferenceReport reference) {

    public ReplayOutcome(
            List<MonitorStatus> statuses, List<Alert> alerts, List<SuggestedLimits> suggestions, List<String> remarks) {
        this(statuses, alerts, suggestions, remarks, null);
    }

    /** The reference's warnings come first among the remarks. */
    public ReplayOutcome against(ReferenceReport report) {
        return new ReplayOutcome(
                statuses,
                alerts,
                suggestions,
                Stream.concat(report.warnings().stream(), remarks.stream())
                        .distinct()
                        .toList(),
                report);
    }

    /** Over all monitors. */
    public long count(Count kind) {
        return statuses.stream().mapToLong(status -> status.count(kind)).sum();
    }

    /** Each after its monitor's name. */
    public List<String> warnings() {
        Stream<String> ofMonitors = statuses.stream()
                .flatMap(status ->
                        status.warnings().stream().map(warning -> status.bound().monitor() + ": " + warning));
        return Stream.concat(ofMonitors, remarks.stream()).toList();
    }
}
