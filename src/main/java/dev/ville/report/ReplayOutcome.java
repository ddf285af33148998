package dev.ville.report;

import java.util.List;
import java.util.stream.Stream;

/**
 * What the monitors of a replay came to.
 *
 * @param alerts in the order in which they were raised
 * @param remarks warnings that change no verdict
 */
public record ReplayOutcome(
        List<MonitorStatus> statuses, List<Alert> alerts, List<SuggestedLimits> suggestions, List<String> remarks) {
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
