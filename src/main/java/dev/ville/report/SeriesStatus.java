package dev.ville.report;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A series' latest bound record, its verdict, and the alerts that stand.
 *
 * @param delta the series' own share
 * @param allowance the overspend at which a burn fires; NaN without a threshold
 */
public record SeriesStatus(
        BoundRecord bound, double delta, int window, double allowance, List<Alert.Kind> firing, Judgement judgement) {

    public Verdict verdict() {
        return judgement.verdict();
    }

    SeriesStatus judged(UnaryOperator<Judgement> change) {
        return new SeriesStatus(bound, delta, window, allowance, firing, change.apply(judgement));
    }
}
