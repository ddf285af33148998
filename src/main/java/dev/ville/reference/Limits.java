package dev.ville.reference;

import dev.ville.bounds.SeriesSettings;
import dev.ville.config.Keys;
import dev.ville.plan.Plan;
import dev.ville.replay.LossProfile;
import dev.ville.report.BoundRecord;
import dev.ville.report.Figures;
import dev.ville.report.Goal;
import dev.ville.report.SuggestedLimits;
import dev.ville.report.Wording;
import dev.ville.report.result.Contrast;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/** Works out a series' clip, threshold, window and allowance from its reference, and enters each with its reason. */
final class Limits {
    private static final MathContext DIGITS = new MathContext(4);
    private static final MathContext DIGITS_UP = new MathContext(4, RoundingMode.CEILING);

    /** The clip is at least twice this many means, so that losses which hardly vary leave room for a rise. */
    private static final double ROOM_IN_MEANS = 1.5;

    private final Draft draft;
    private final double tolerance;

    Limits(Draft draft, double tolerance) {
        this.draft = draft;
        this.tolerance = tolerance;
    }

    void clip(Subject subject, LossProfile losses, BoundRecord figures) {
        double mean = figures.series().n() == 0 ? 0 : figures.series().mean();
        double least =
                Math.max(Objects.requireNonNullElse(figures.threshold(), 0.0), ROOM_IN_MEANS * (1 + tolerance) * mean);
        if (!(mean > 0)) {
            // Nothing shows the losses' size. Without a threshold, the reference is then refused for that.
            draft.set(
                    subject,
                    Keys.CLIP,
                    least > 0 ? 20 * least : 1,
                    "The reference has no loss to go by, so this is 20 thresholds.");
            return;
        }
        SuggestedLimits limits = losses.suggest(subject.name().monitor(), least);
        draft.set(
                subject,
                Keys.CLIP,
                limits.clip(),
                "An upper bound needs a largest loss. At most 1 in 1,000 of the reference's " + figures.lossName()
                        + " losses passed this one, and the largest was " + Figures.plain(limits.largest())
                        + ". A larger loss counts as this much."
                        + " The clip came from the same data as the reference's bound, so that bound is approximate; the bounds on later data are not.");
    }

    /** Takes the mean of what the clip cuts off the reference's losses. */
    void clipExcess(Subject subject, double cutOff) {
        draft.set(
                subject,
                Keys.CLIP_EXCESS,
                cutOff > 0 ? new BigDecimal(2 * cutOff).round(DIGITS_UP).doubleValue() : 0,
                "Twice what the clip cuts off the reference's losses, on average. If it cuts off so much more that the threshold could be passed, the verdict is doubtful.");
    }

    /** τ = U · (1 + tolerance), to four digits of the risk or, where that is near 1, of the metric. */
    void threshold(Subject subject, BoundRecord figures) {
        double risk = figures.series().upper() * (1 + tolerance);
        Goal target = subject.settings().goal();
        double value = subject.value(risk);
        double rounded = target != null && target.kind().isBetterHigh() && value > 0.9
                ? BigDecimal.ONE
                        .subtract(new BigDecimal(1 - value).round(DIGITS))
                        .doubleValue()
                : new BigDecimal(value).round(DIGITS).doubleValue();
        String share = Figures.plain(100 * tolerance) + "%";
        draft.set(
                subject,
                subject.limitKey(),
                rounded,
                measured(subject, figures) + " This is that bound with "
                        + share + " more "
                        + (value == risk ? "(--tolerance)" : "of the " + figures.lossName() + " loss (--tolerance)")
                        + ", so a breach proves a risk more than " + share + " above the reference's.");
    }

    void givenThreshold(Subject subject, BoundRecord figures) {
        draft.comment(
                subject,
                subject.limitKey(),
                "As given. " + (figures.series().n() == 0 ? "" : measured(subject, figures)));
    }

    private static String measured(Subject subject, BoundRecord figures) {
        return "Over the reference's " + Figures.count(figures.series().n(), "sample") + " the " + Wording.risk(figures)
                + " was " + Figures.plain(subject.value(figures.series().mean())) + ", and the true one is "
                + Contrast.noWorseThan(figures) + ".";
    }

    /** Needs the threshold. Returns a warning if no window will do. */
    Optional<String> window(Subject subject, BoundRecord figures) {
        SeriesSettings series = subject.series();
        double threshold = Objects.requireNonNull(series.threshold());
        double mean = figures.series().mean();
        boolean plannable = figures.series().n() > figures.missing()
                && Double.isFinite(series.range().max());
        OptionalLong steady =
                plannable && mean < threshold ? new Plan(series, threshold, mean).steadyWindow() : OptionalLong.empty();
        if (steady.isPresent()) {
            draft.set(
                    subject,
                    Keys.WINDOW,
                    (double) steady.getAsLong(),
                    "The least that keeps a model like the reference's certified 99% of the time, as 'ville plan' works it out."
                            + " A smaller one shows a breach sooner. A log with far fewer samples may end without a certificate.");
            return Optional.empty();
        }
        draft.set(
                subject,
                Keys.WINDOW,
                SeriesSettings.DEFAULT_WINDOW,
                "The default, since no window can be worked out for this loss and this threshold.");
        return plannable
                ? Optional.of("No window keeps a model like the reference's certified: its " + Wording.risk(figures)
                        + ", " + Figures.plain(subject.value(mean)) + ", is too close to the "
                        + subject.limitKey().name() + ", or beyond it.")
                : Optional.empty();
    }

    /** 100τ, or twice the largest overspend. Returns whether it is the latter. */
    boolean allowance(Subject subject, double largestOverspend) {
        double usual = subject.series().effectiveAllowance();
        boolean raised = 2 * largestOverspend > usual;
        String overspend = Figures.plain(largestOverspend);
        draft.set(
                subject,
                Keys.ALLOWANCE,
                raised
                        ? new BigDecimal(2 * largestOverspend).round(DIGITS_UP).doubleValue()
                        : new BigDecimal(usual).round(new MathContext(12)).doubleValue(),
                "A burn fires at this much loss beyond the budget. "
                        + (raised
                                ? "It is twice the reference's largest overspend, " + overspend
                                        + ", since that is more than the budget of 100 samples."
                                : "It is the budget of 100 samples, since the reference's largest overspend, "
                                        + overspend + ", is at most half of that."));
        return raised;
    }
}
