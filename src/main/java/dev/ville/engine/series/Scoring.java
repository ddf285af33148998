package dev.ville.engine.series;

import dev.ville.bounds.RiskSeries;
import dev.ville.config.Keys;
import dev.ville.config.MonitorSettings;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.loss.Ranking;
import dev.ville.report.Reasons;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.Stored;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns a measured loss into the one that a series takes, by rank or by clip, and knows where that could flatter the model. */
final class Scoring {
    private final Supplier<MonitorSettings> settings;
    private final Supplier<RiskSeries> series;

    /** Null unless the loss is that of AUC. */
    private @Nullable Negatives negatives;

    private CutOff cutOff = new CutOff();

    Scoring(Supplier<MonitorSettings> settings, Supplier<RiskSeries> series) {
        this.settings = settings;
        this.series = series;
        restart();
    }

    void restart() {
        negatives = settings.get().limitedLoss().unlimited() instanceof Ranking ? new Negatives() : null;
        cutOff = new CutOff();
    }

    /** The loss before clipping. Under AUC a negative is kept, and has NaN. */
    double loss(double measured, Served served, Sample sample) {
        if (negatives == null) {
            return measured;
        }
        var ranking = (Ranking) settings.get().limitedLoss().unlimited();
        return negatives.take(
                ranking.score(served),
                ranking.isPositive(Objects.requireNonNull(sample.label())),
                series.get().n());
    }

    /** The series is about to take a loss that has had this much cut off. */
    void clipped(double excess) {
        if (settings.get().find(Keys.CLIP_EXCESS) != null) {
            cutOff.add(excess, series.get());
        }
    }

    /** Under AUC, the loss that a positive with this score would have now. */
    double rank(double score) {
        double loss = Objects.requireNonNull(negatives).above(score);
        return Double.isNaN(loss) ? 0.5 : loss;
    }

    /** A sentence on why the series' figures may be too good; null if there is none. */
    @Nullable
    String misgiving() {
        RiskSeries now = series.get();
        if (negatives != null) {
            return negatives.misgiving(now.n() - now.recentN(), now.n());
        }
        Double usual = cutOff.isEmpty() ? null : settings.get().find(Keys.CLIP_EXCESS);
        Double threshold = now.settings().threshold();
        double excess = usual == null ? 0 : cutOff.mean(now);
        return usual != null && threshold != null && excess > usual && now.recentUpper() + excess - usual > threshold
                ? Reasons.cutOff(excess, usual)
                : null;
    }

    void storeIn(Sections entry) {
        entry.with(Section.NEGATIVES, Stored.current(() -> negatives), () -> negatives != null)
                .with(Section.CUT_OFF, Stored.current(() -> cutOff), () -> !cutOff.isEmpty());
    }
}
