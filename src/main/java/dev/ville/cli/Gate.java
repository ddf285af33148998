package dev.ville.cli;

import dev.ville.model.UnusableRecord;
import dev.ville.report.ComparisonReport;
import dev.ville.report.Condition;
import dev.ville.report.MonitorStatus;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --gate}: only proof opens it. No monitor, no threshold and old news all keep it closed. */
final class Gate {
    @Option(names = "--gate", description = "Exit with 3 if a monitor is stale or not certified.")
    private boolean given;

    @Option(
            names = "--challenger",
            paramLabel = "MODEL",
            description = "Gate on this model instead: exit with 3 unless it is proven better than the champion.")
    private @Nullable String challenger;

    /** Returns the exit status, and says what keeps the gate closed. */
    int pass(List<MonitorStatus> monitors, PrintWriter err) {
        if (!given && challenger == null) {
            return Main.DONE;
        }
        List<MonitorStatus> judged = monitors.stream()
                .filter(monitor -> challenger == null || verdict(monitor).isPresent())
                .toList();
        List<String> closed = judged.stream()
                .flatMap(monitor -> obstacle(monitor).map(why -> monitor.bound().monitor() + " (" + why + ")").stream())
                .toList();
        if (!judged.isEmpty() && closed.isEmpty()) {
            return Main.DONE;
        }
        String nothing = challenger == null
                ? "there is no monitor"
                : "no monitor has the challenger " + UnusableRecord.quote(challenger);
        err.println("The gate is closed: " + (closed.isEmpty() ? nothing : String.join(", ", closed)) + ".");
        return Main.GATE_CLOSED;
    }

    private Optional<String> obstacle(MonitorStatus monitor) {
        if (challenger == null || monitor.stale()) {
            return Optional.of(monitor.condition())
                    .filter(condition -> condition != Condition.CERTIFIED)
                    .map(Condition::text);
        }
        return verdict(monitor)
                .filter(verdict -> verdict != ComparisonReport.Verdict.BETTER)
                .map(verdict -> challenger + " is " + verdict.label());
    }

    private Optional<ComparisonReport.Verdict> verdict(MonitorStatus monitor) {
        ComparisonReport comparison = monitor.bound().comparison();
        return comparison == null || challenger == null
                ? Optional.empty()
                : comparison.challenger(challenger).map(ComparisonReport.Challenger::verdict);
    }
}
