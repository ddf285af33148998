package dev.ville.cli;

import dev.ville.model.UnusableRecord;
import dev.ville.report.ComparisonReport;
import dev.ville.report.MonitorStatus;
import dev.ville.report.Reasons;
import dev.ville.report.Verdict;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --gate}: only proof opens it. No monitor, no threshold, old news and evidence with holes all keep it closed. */
final class Gate {
    @Option(names = "--gate", description = "Exit with 3 unless every monitor's verdict is certified.")
    private boolean given;

    @Option(
            names = "--challenger",
            paramLabel = "MODEL",
            description =
                    "Gate on this model instead: exit with 3 unless it is proven better than the champion, and still is.")
    private @Nullable String challenger;

    /** Returns the exit status, and says what keeps the gate closed. */
    int pass(List<MonitorStatus> monitors, PrintWriter err) {
        return pass(monitors, List.of(), err);
    }

    /** The same, where the {@code idle} monitors got no row, and so have no verdict. */
    int pass(List<MonitorStatus> monitors, List<String> idle, PrintWriter err) {
        if (!given && challenger == null) {
            return Main.DONE;
        }
        List<MonitorStatus> judged = monitors.stream()
                .filter(monitor -> challenger == null || pair(monitor).isPresent())
                .toList();
        List<String> closed = Stream.concat(
                        judged.stream()
                                .flatMap(monitor ->
                                        obstacle(monitor)
                                                .map(why -> monitor.bound().monitor() + " (" + why + ")")
                                                .stream()),
                        idle.stream().filter(unused -> challenger == null).map(name -> name + " (no rows)"))
                .toList();
        if (!judged.isEmpty() && closed.isEmpty()) {
            return Main.DONE;
        }
        String nothing = challenger == null
                ? "there is no monitor"
                : "no monitor has the challenger " + UnusableRecord.quote(challenger)
                        + " on the same samples as its champion";
        err.println("The gate is closed: " + (closed.isEmpty() ? nothing : String.join(", ", closed)) + ".");
        return Main.GATE_CLOSED;
    }

    private Optional<String> obstacle(MonitorStatus monitor) {
        if (challenger == null) {
            return Optional.of(monitor.verdict())
                    .filter(verdict -> verdict != Verdict.CERTIFIED)
                    .map(Verdict::text);
        }
        // The champion's verdict is no obstacle, but what makes all of the monitor's figures unreliable is.
        if (monitor.stale()) {
            return Optional.of(Verdict.STALE.text());
        }
        if (monitor.backlog() != null) {
            return Optional.of("it is behind its input");
        }
        return pair(monitor).flatMap(Reasons::againstPromoting);
    }

    private Optional<ComparisonReport.Challenger> pair(MonitorStatus monitor) {
        ComparisonReport comparison = monitor.bound().comparison();
        return comparison == null || challenger == null ? Optional.empty() : comparison.challenger(challenger);
    }
}
