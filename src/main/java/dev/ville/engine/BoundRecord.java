package dev.ville.engine;

import dev.ville.bounds.SeriesReport;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A series as its last sample left it.
 *
 * @param loss the last sample's; NaN at n = 0
 * @param clip where the loss is clipped, if it is
 * @param clipped how many of the series' losses were
 * @param posteriors newest first
 */
public record BoundRecord(
        String monitor,
        Epoch epoch,
        @Nullable Instant time,
        double loss,
        String lossName,
        @Nullable Double threshold,
        @Nullable Double clip,
        long clipped,
        SeriesReport series,
        List<PosteriorReport> posteriors) {}
