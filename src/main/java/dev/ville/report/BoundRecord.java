package dev.ville.report;

import dev.ville.bounds.SeriesReport;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A series as its last sample left it. Only a monitor's own series has posteriors, and only one of all its samples a comparison.
 *
 * @param loss the last sample's; NaN if there is none, or it is missing
 * @param clip where the loss is clipped, if it is
 * @param clipped how many of the series' losses were
 * @param missing how many of the series' losses count as their worst case
 * @param variationLower the lower side of the [M] + ⟨M⟩ bound
 * @param overspend a stretch that ends now is proven to exceed its budget by this much; NaN without a threshold
 * @param burn whether the overspend passed the allowance, and the spike has not cleared since
 * @param posteriors newest first
 * @param goal null unless the series is a metric's
 * @param outlook null unless the series has one
 */
public record BoundRecord(
        SeriesName name,
        Epoch epoch,
        @Nullable Instant time,
        double loss,
        String lossName,
        @Nullable Double threshold,
        @Nullable Double clip,
        long clipped,
        long missing,
        SeriesReport series,
        double variationLower,
        double overspend,
        boolean burn,
        List<PosteriorReport> posteriors,
        @Nullable ComparisonReport comparison,
        @Nullable Goal goal,
        @Nullable OutlookReport outlook) {

    /** Null unless the series is a metric's. */
    public @Nullable MetricReport metric() {
        return goal == null ? null : MetricReport.of(goal, series);
    }

    public String monitor() {
        return name.monitor();
    }

    /** The newest that is recommended. */
    public Optional<PosteriorReport> recommendedPosterior() {
        return posteriors.stream()
                .filter(posterior -> posterior.trial().recommended())
                .findFirst();
    }

    public @Nullable PosteriorReport newestPosterior() {
        return posteriors.isEmpty() ? null : posteriors.get(0);
    }
}
