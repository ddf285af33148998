package dev.ville.report;

import java.util.List;

/**
 * What the monitors of a replay came to.
 *
 * @param alerts in the order in which they were raised
 */
public record ReplayOutcome(List<MonitorStatus> statuses, List<Alert> alerts, List<SuggestedLimits> suggestions) {
    /** Over all monitors. */
    public long count(Count kind) {
        return statuses.stream().mapToLong(status -> status.count(kind)).sum();
    }

    /** Each after its monitor's name. */
    public List<String> warnings() {
        return statuses.stream()
                .flatMap(status ->
                        status.warnings().stream().map(warning -> status.bound().monitor() + ": " + warning))
                .toList();
    }
}
