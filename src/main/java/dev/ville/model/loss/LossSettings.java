package dev.ville.model.loss;

import dev.ville.bounds.LossRange;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import dev.ville.model.loss.ConditionalLoss.Condition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A loss and the limits that the user puts on it. Two series with equal settings measure the same thing.
 *
 * @param maxLoss a promise that no loss is larger; a larger one is rejected
 * @param clip a larger loss counts as this much, and the bounds are about the clipped loss
 * @param rmsLimit a promise about the root mean square of an unbounded loss
 * @param alpha the slope of the margin loss
 * @param cutoff the least probability that predicts the positive class
 * @param positiveClass the class that a single probability and the conditional rates are about; null for labels 1 against 0 or −1
 */
public record LossSettings(
        String name,
        @Nullable Double maxLoss,
        @Nullable Double clip,
        @Nullable Double rmsLimit,
        double alpha,
        double cutoff,
        @Nullable String positiveClass,
        Terms terms) {
    public static final double DEFAULT_ALPHA = 25;
    public static final double DEFAULT_CUTOFF = 0.5;

    private static final Map<String, Function<LossSettings, Loss>> LOSSES = new LinkedHashMap<>();

    /** Those that users choose by name. The others are reached through a {@link Metric}. */
    private static final List<String> NAMES;

    static {
        LOSSES.put("zero-one", ZeroOneLoss::new);
        LOSSES.put("miss-rate", settings -> new ConditionalLoss(settings, Condition.LABEL_POSITIVE));
        LOSSES.put("false-positive-rate", settings -> new ConditionalLoss(settings, Condition.LABEL_NEGATIVE));
        LOSSES.put("false-discovery-rate", settings -> new ConditionalLoss(settings, Condition.PREDICTED_POSITIVE));
        LOSSES.put("brier", BrierLoss::new);
        LOSSES.put("log", LogLoss::new);
        LOSSES.put("margin", MarginLoss::new);
        LOSSES.put("absolute", settings -> RegressionLoss.ABSOLUTE);
        LOSSES.put("squared", settings -> RegressionLoss.SQUARED);
        LOSSES.put("given", settings -> new GivenLoss());
        LOSSES.put("cost", CostLoss::new);
        NAMES = List.copyOf(LOSSES.keySet());
        LOSSES.put("mismatch-rate", settings -> new ConditionalLoss(settings, Condition.EITHER_POSITIVE));
        LOSSES.put("misranking", Ranking::new);
        LOSSES.put("relative", settings -> new RelativeLoss());
        LOSSES.put(
                "out-of-tolerance-rate",
                settings -> new ToleranceLoss(settings.terms().tolerance()));
    }

    public LossSettings {
        if (!LOSSES.containsKey(name)) {
            throw new IllegalArgumentException("there is no loss named " + UnusableRecord.quote(name));
        }
        checkedAlpha(alpha);
        checkedCutoff(cutoff);
    }

    public LossSettings(
            String name,
            @Nullable Double maxLoss,
            @Nullable Double clip,
            @Nullable Double rmsLimit,
            double alpha,
            double cutoff,
            @Nullable String positiveClass) {
        this(name, maxLoss, clip, rmsLimit, alpha, cutoff, positiveClass, Terms.NONE);
    }

    public static double checkedAlpha(double alpha) {
        if (!(alpha > 0 && alpha <= LossRange.LARGEST_SCALE)) {
            throw new IllegalArgumentException("alpha must be positive, not " + alpha);
        }
        return alpha;
    }

    public static double checkedCutoff(double cutoff) {
        if (!(cutoff > 0 && cutoff < 1)) {
            throw new IllegalArgumentException("cutoff must lie strictly between 0 and 1, not " + cutoff);
        }
        return cutoff;
    }

    public static List<String> names() {
        return NAMES;
    }

    /** The loss with no limit and every default. */
    public static LossSettings named(String name) {
        return new LossSettings(name, null, null, null, DEFAULT_ALPHA, DEFAULT_CUTOFF, null);
    }

    public LossSettings withLimits(@Nullable Double newMaxLoss, @Nullable Double newClip, @Nullable Double newRms) {
        return new LossSettings(name, newMaxLoss, newClip, newRms, alpha, cutoff, positiveClass, terms);
    }

    /** The loss before its limits. */
    public Loss unlimited() {
        return Objects.requireNonNull(LOSSES.get(name)).apply(this);
    }

    /** The class that is set against the rest; null for 1 against 0. */
    public @Nullable String focus() {
        return terms.focus() == null ? positiveClass : terms.focus();
    }

    /** A label of the class in focus, and one of any other. */
    List<String> bothClasses() {
        String focus = focus();
        return focus == null ? List.of("1", "0") : List.of(focus, "");
    }

    /** Whether the class in focus is predicted: by name, or else by the side of the cut-off that the probability is on. */
    boolean predictsFocus(Served served) {
        String predicted = served.predictedClass();
        Double probability = served.probability();
        return predicted == null
                ? probability != null && (probability >= cutoff) == isProbabilityOfFocus()
                : isInFocus("prediction", predicted);
    }

    boolean isInFocus(String field, String label) {
        String focus = terms.focus();
        return focus == null ? isPositive(field, label) : Values.standsFor(label, focus);
    }

    /** A single probability speaks of another class than its own only if there is no third. */
    void requireOneOfTwo(Served served, @Nullable String label) {
        if (label != null
                && served.probabilities().isEmpty()
                && served.probability() != null
                && !isProbabilityOfFocus()
                && !isInFocus("label", label)
                && !isPositive("label", label)) {
            throw UnusableRecord.invalid(
                    "label", label, "one of two classes, or else each class needs a probability of its own");
        }
    }

    /** Whether a single probability is that of the class in focus, and not that of the other of two classes. */
    boolean isProbabilityOfFocus() {
        String focus = terms.focus();
        return focus == null || isPositive("with a single probability, a metric's positive-class", focus);
    }

    boolean isPositive(String field, String label) {
        if (positiveClass != null) {
            return label.equals(positiveClass);
        }
        String bit = Values.asBit(label);
        if (bit.equals("1") || bit.equals("0") || bit.equals("-1")) {
            return bit.equals("1");
        }
        throw UnusableRecord.invalid(
                field,
                label,
                field.equals("prediction") && Values.isFraction(label)
                        ? "a class; if it is a score, name its field with --probability"
                        : "0 or 1, unless you name the positive class with --positive-class");
    }

    /** Whether the loss is about one class against the rest, whatever the model gives. */
    public boolean isOneAgainstRest() {
        return unlimited() instanceof OneAgainstRest;
    }
}
