package dev.ville.report;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A series' latest bound record, its verdict, and the alerts that stand.
 *
 * @param delta the series' own share
 * @param allowance the overspend at which a burn fires; NaN without a threshold
 * @param excluded for a further metric's series of all samples, how many did not meet its condition; else null
 * @param version null unless the series is a version's
 */
public record SeriesStatus(
        BoundRecord bound,
        double delta,
        int window,
        double allowance,
        List<Alert.Kind> firing,
        Judgement judgement,
        @Nullable Long excluded,
        @Nullable VersionReport version) {
    public SeriesStatus(
            BoundRecord bound,
            double delta,
            int window,
            double allowance,
            List<Alert.Kind> firing,
            Judgement judgement) {
        this(bound, delta, window, allowance, firing, judgement, null, null);
    }

    public SeriesName name() {
        return bound.name();
    }

    /** Under the monitor's own loss, the worst over all metrics of the same samples. */
    public Verdict verdict() {
        return judgement.verdict();
    }

    /** By this series alone. */
    public Verdict ownVerdict() {
        return judgement.own() == null ? judgement.verdict() : judgement.own();
    }

    /** The alerts that people are told of. Beside a breach, that nothing is proven would only confuse. */
    public List<Alert.Kind> announced() {
        return verdict() == Verdict.BREACHED
                ? firing.stream().filter(kind -> kind != Alert.Kind.UNCERTIFIED).toList()
                : firing;
    }

    public SeriesStatus judged(UnaryOperator<Judgement> change) {
        return new SeriesStatus(bound, delta, window, allowance, firing, change.apply(judgement), excluded, version);
    }

    public SeriesStatus excluding(long count) {
        return new SeriesStatus(bound, delta, window, allowance, firing, judgement, count, version);
    }

    public SeriesStatus compared(VersionReport report) {
        return new SeriesStatus(bound, delta, window, allowance, firing, judgement, excluded, report);
    }
}
