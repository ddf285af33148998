package dev.ville.explain;

import dev.ville.report.result.Explanation;
import java.time.Instant;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;

/**
 * The two stretches that are compared.
 *
 * @param notes sentences on how they were chosen
 */
record Split(Side before, Side after, List<String> notes) {
    /** A stretch, and what people are told it is. */
    record Side(String name, Stretch samples) {
        Explanation.Period period() {
            DoubleSummaryStatistics losses = samples.losses();
            LongSummaryStatistics times = samples.times();
            boolean timed = times.getCount() > 0;
            return new Explanation.Period(
                    name,
                    losses.getCount(),
                    losses.getAverage(),
                    timed ? Instant.ofEpochMilli(times.getMin()) : null,
                    timed ? Instant.ofEpochMilli(times.getMax()) : null);
        }

        long unlabelled() {
            return samples.numbers().getCount() - samples.losses().getCount();
        }

        boolean isEmpty() {
            return samples.losses().getCount() == 0;
        }
    }
}
