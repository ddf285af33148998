package dev.ville.cli;

import dev.ville.bounds.State;
import dev.ville.cli.text.MonitorView;
import dev.ville.cli.text.StatusText;
import dev.ville.model.UnusableRecord;
import dev.ville.report.ComparisonReport;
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
    int pass(List<MonitorView> monitors, PrintWriter err) {
        if (!given && challenger == null) {
            return Main.DONE;
        }
        List<MonitorView> judged = monitors.stream()
                .filter(monitor -> challenger == null || verdict(monitor).isPresent())
                .toList();
        List<String> closed = judged.stream()
                .flatMap(monitor -> obstacle(monitor).map(why -> monitor.name() + " (" + why + ")").stream())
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

    private Optional<String> obstacle(MonitorView monitor) {
        if (challenger == null || monitor.whole().path("stale").asBoolean()) {
            return Optional.of(StatusText.state(monitor.whole()))
                    .filter(state -> !state.equals(State.CERTIFIED.label()));
        }
        return verdict(monitor)
                .filter(verdict -> !verdict.equals(ComparisonReport.Verdict.BETTER.label()))
                .map(verdict -> challenger + " is " + verdict);
    }

    private Optional<String> verdict(MonitorView monitor) {
        return monitor.whole()
                .at("/comparison/challengers")
                .valueStream()
                .filter(each -> each.path("model").asText().equals(challenger))
                .map(each -> each.path("verdict").asText())
                .findFirst();
    }
}
