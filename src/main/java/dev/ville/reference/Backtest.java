package dev.ville.reference;

import dev.ville.report.Alert;
import dev.ville.report.Figures;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
import java.util.List;
import java.util.Optional;

/** Says how one series of the reference fared under its own configuration. */
final class Backtest {
    private final SeriesStatus end;
    private final List<Alert> fired;

    Backtest(Subject subject, Pass pass) {
        end = subject.in(pass.monitor(subject));
        fired = pass.alerts().stream()
                .filter(alert -> alert.firing() && alert.figures().name().equals(subject.name()))
                .toList();
    }

    /** Empty unless it was breached at some time. */
    Optional<String> breach() {
        return fired.stream()
                .filter(alert -> alert.kind() == Alert.Kind.BREACH || alert.kind() == Alert.Kind.BURN)
                .findFirst()
                .map(alert -> "The reference itself is breached under this configuration, first at sample "
                        + Figures.count(alert.figures().series().n()) + ".");
    }

    String text() {
        long spikes =
                fired.stream().filter(alert -> alert.kind() == Alert.Kind.SPIKE).count();
        return breach().orElse("It was never breached.") + " It ends "
                + end.verdict().text() + ", after "
                + Figures.count(end.bound().series().n(), "sample") + " and " + Figures.count(spikes, "spike") + "."
                + (end.verdict() == Verdict.CERTIFIED
                        ? ""
                        : " " + end.judgement().message());
    }
}
