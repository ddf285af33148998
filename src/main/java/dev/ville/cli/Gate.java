package dev.ville.cli;

import dev.ville.cli.text.StatusText;
import dev.ville.config.Names;
import dev.ville.error.InputException;
import dev.ville.model.Marks;
import dev.ville.model.UnusableRecord;
import dev.ville.report.ComparisonReport;
import dev.ville.report.MonitorStatus;
import dev.ville.report.Reasons;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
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

    @Option(
            names = "--for-version",
            paramLabel = "NAME",
            description = "Gate on this model version instead: exit with 3 unless its verdict is certified.")
    private @Nullable String version;

    /** Returns the exit status, and says what keeps the gate closed. */
    int pass(List<MonitorStatus> monitors, PrintWriter err) {
        return pass(monitors, List.of(), err);
    }

    /** The same, where the {@code idle} monitors got no row, and so have no verdict. */
    int pass(List<MonitorStatus> monitors, List<String> idle, PrintWriter err) {
        if (!given && isOfMonitors()) {
            return Main.DONE;
        }
        if (challenger != null && version != null) {
            throw new InputException("a gate is for --challenger or for --for-version, not for both");
        }
        List<MonitorStatus> judged = monitors.stream()
                .filter(monitor -> isOfMonitors()
                        || pair(monitor).isPresent()
                        || release(monitor).isPresent())
                .toList();
        List<String> closed = Stream.concat(
                        judged.stream()
                                .flatMap(monitor ->
                                        obstacle(monitor)
                                                .map(why -> monitor.bound().monitor() + " (" + why + ")")
                                                .stream()),
                        idle.stream().filter(unused -> isOfMonitors()).map(name -> name + " (no rows)"))
                .toList();
        if (!judged.isEmpty() && closed.isEmpty()) {
            return Main.DONE;
        }

        err.println("The gate is closed: " + (closed.isEmpty() ? nothingToJudge(monitors) : String.join(", ", closed))
                + ".");
        return Main.GATE_CLOSED;
    }

    private boolean isOfMonitors() {
        return challenger == null && version == null;
    }

    private String nothingToJudge(List<MonitorStatus> monitors) {
        if (version != null) {
            List<String> known = monitors.stream()
                    .flatMap(monitor -> monitor.versions().stream())
                    .map(each -> Objects.requireNonNull(each.name().version()))
                    .distinct()
                    .toList();
            return "no monitor has the version " + UnusableRecord.quote(version)
                    + (known.isEmpty()
                            ? "; name the field that holds versions with --model-version"
                            : "; the nearest is " + UnusableRecord.quote(Names.nearest(version, known)));
        }
        return challenger == null
                ? "there is no monitor"
                : "no monitor has the challenger " + UnusableRecord.quote(challenger)
                        + " on the same samples as its champion";
    }

    private Optional<SeriesStatus> release(MonitorStatus monitor) {
        return version == null
                ? Optional.empty()
                : monitor.versions().stream()
                        .filter(each -> Objects.equals(version, each.name().version()))
                        .findFirst();
    }

    /**
     * A version, and those that may hold samples of its own: other spellings, as when a table tool turns 2 into 2.0, and breached
     * predictions without a version that began after it.
     */
    private static Stream<SeriesStatus> mayBeThatOf(SeriesStatus named, MonitorStatus monitor) {
        Stream<SeriesStatus> unnamed = monitor.versions().stream()
                .dropWhile(each -> !each.equals(named))
                .filter(each -> Marks.NO_VERSION.equals(each.name().version()) && each.verdict() == Verdict.BREACHED);
        return Stream.concat(
                monitor.versions().stream().filter(each -> folded(each).equals(folded(named))), unnamed);
    }

    private static String folded(SeriesStatus version) {
        return Objects.requireNonNull(version.name().version())
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^(\\d+)\\.0$", "$1");
    }

    private static Optional<String> obstacle(MonitorStatus monitor, SeriesStatus series) {
        String version = series.name().version();
        return series.verdict() == Verdict.CERTIFIED
                ? Optional.empty()
                : Optional.of(
                        (version == null ? "" : "version " + version + " is ") + StatusText.verdict(monitor, series));
    }

    private Optional<String> obstacle(MonitorStatus monitor) {
        if (challenger == null) {
            return release(monitor)
                    .map(named -> mayBeThatOf(named, monitor))
                    .orElse(Stream.of(monitor.whole()))
                    .flatMap(series -> obstacle(monitor, series).stream())
                    .findFirst();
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
