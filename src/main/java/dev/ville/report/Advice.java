package dev.ville.report;

import static dev.ville.report.Figures.count;
import static dev.ville.report.Figures.plain;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says whether to deploy a retrained model, and if not, why not. */
public final class Advice {
    private static final String TRIVIAL = "the trivial predictor, which always gives the same answer";

    private Advice() {}

    /** What a person whose model is in breach can do with the posteriors; empty if there is none. */
    public static Optional<String> nextStep(BoundRecord record) {
        if (record.posteriors().isEmpty() || record.epoch().subject() == Epoch.Subject.POSTERIOR) {
            return Optional.empty();
        }
        return Optional.of(record.recommendedPosterior()
                .map(best -> recommending(best, record)
                        + " To get it from a running monitor, run ville export with --posterior " + best.version()
                        + " --output model.onnx.")
                .orElseGet(() -> "No retrained model is recommended. "
                        + of(record.posteriors().get(0), record.lossName())));
    }

    private static String withinThreshold(PosteriorReport posterior, BoundRecord record) {
        Double threshold = record.threshold();
        return threshold == null || posterior.deployedUpper() <= threshold
                ? ""
                : " It is not proven to be within " + Wording.threshold(record) + ".";
    }

    /** The same as {@link #of}, and whether it is good enough for the record's threshold. */
    public static String recommending(PosteriorReport best, BoundRecord record) {
        return of(best, record.lossName()) + withinThreshold(best, record);
    }

    /** Whether a posterior is recommended, and why. {@code loss} is the name of its monitor's. */
    public static String of(PosteriorReport posterior, String loss) {
        TrialReport trial = posterior.trial();
        String name = "Posterior " + posterior.version();
        TrialReport.Obstacle obstacle = trial.obstacle();
        if (obstacle != null) {
            return name + " is not recommended: " + whyNot(trial, obstacle, loss) + ".";
        }
        PairReport served = Objects.requireNonNull(trial.againstServed());
        Double clip = posterior.clip();
        return name + " is recommended: over " + count(served.n(), "labelled sample") + " its " + Units.riskUnder(loss)
                + (clip == null ? "" : ", with losses cut off at " + plain(clip) + ",")
                + " is proven lower than the served model's, by at least "
                + Notation.ofLoss(loss).leastDifference(-served.upper())
                + ", and lower than the trivial predictor's. That carries over only if labels are not picked by their outcome.";
    }

    private static String whyNot(TrialReport trial, TrialReport.Obstacle obstacle, String loss) {
        return switch (obstacle) {
            case UNBOUNDED_LOSS -> "models can be compared only under a bounded loss, so set clip";
            case NOT_COMPARED ->
                "it was trained before Ville compared posteriors with the trivial predictor, so wait for the next one";
            case NO_SERVED_MODEL -> "the samples carry no served model's predictions to compare it with";
            case WORSE_THAN_SERVED ->
                "it is proven worse than the served model" + observed(trial.againstServed(), loss);
            case WORSE_THAN_TRIVIAL -> "it is proven worse than " + TRIVIAL + observed(trial.againstTrivial(), loss);
            case UNPROVEN_AGAINST_TRIVIAL ->
                "it is not proven better than " + TRIVIAL + observed(trial.againstTrivial(), loss);
            case UNPROVEN_AGAINST_SERVED ->
                "it is not proven better than the served model" + observed(trial.againstServed(), loss);
            case RECENTLY_BEHIND -> "it was better, and its recent samples no longer show that";
            case MISSES_TARGET -> onMetric(trial, obstacle, "misses the target of ", ", which the served model meets");
            case UNPROVEN_ON_TARGET ->
                onMetric(trial, obstacle, "is not yet shown to meet the target of ", ", as the served model's is");
            case HOLES ->
                "samples that did not reach the comparison, or whose labels were corrected, could undo its lead or make it miss a target";
            case ABOVE_MAX_LOSS -> "it has had a loss above max-loss, which the comparison cuts off";
            case UNPROVEN_AGAINST_VERSION -> "it is not proven better than each version that is serving now";
            case MISREAD_INPUT -> "the monitor's input looks misread, and the comparison with it";
        };
    }

    private static String observed(@Nullable PairReport pair, String loss) {
        if (pair == null || Double.isNaN(pair.difference())) {
            return " (no sample has compared them yet)";
        }
        String side = pair.difference() == 0
                ? "the same"
                : Notation.ofLoss(loss).difference(Math.abs(pair.difference()))
                        + (pair.difference() < 0 ? " lower" : " higher");
        return " (its " + Units.riskUnder(loss) + " over " + count(pair.n(), "sample") + " was " + side + ")";
    }

    private static String onMetric(TrialReport trial, TrialReport.Obstacle obstacle, String before, String after) {
        return trial.metrics().stream()
                .filter(metric -> metric.obstacle() == obstacle)
                .findFirst()
                .map(metric -> "its " + metric.goal().words() + " " + before
                        + Notation.of(metric.goal().kind())
                                .exact(Objects.requireNonNull(metric.goal().value())) + after
                        + (Double.isNaN(metric.value())
                                ? ""
                                : " (observed: "
                                        + Notation.of(metric.goal().kind()).plain(metric.value()) + " in "
                                        + count(metric.n(), "sample") + ")"))
                .orElse("a metric speaks against it");
    }
}
