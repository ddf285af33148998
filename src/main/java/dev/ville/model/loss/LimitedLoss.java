package dev.ville.model.loss;

import dev.ville.bounds.LossRange;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A loss with the user's limits applied: it knows its range, refuses what lies outside, and clips. */
public final class LimitedLoss {
    private final LossSettings settings;
    private final Loss loss;
    private final @Nullable Double clip;
    private final LossRange range;

    /** Throws {@link IllegalArgumentException} if the limits do not fit the loss or each other. */
    public LimitedLoss(LossSettings settings) {
        this.settings = settings;
        this.loss = settings.unlimited();
        boolean limited = settings.maxLoss() != null || settings.clip() != null || settings.rmsLimit() != null;
        this.clip = limited ? settings.clip() : loss.defaultClip();
        this.range = rangeOf(settings, loss.naturalRange(), clip, limited);
    }

    private static LossRange rangeOf(LossSettings settings, LossRange natural, @Nullable Double clip, boolean limited) {
        if (!(natural instanceof LossRange.Unbounded)) {
            if (limited) {
                throw new IllegalArgumentException("the loss " + settings.name() + " lies between 0 and "
                        + Values.canonical(Double.toString(natural.max()))
                        + ", so it takes no max-loss, clip or rms-limit");
            }
            return natural;
        }
        Double max = clip != null ? clip : settings.maxLoss();
        if (max == null) {
            return new LossRange.Unbounded(settings.rmsLimit());
        }
        if (settings.rmsLimit() != null) {
            throw new IllegalArgumentException("rms-limit is for unbounded losses: drop it, or drop clip and max-loss");
        }
        if (settings.maxLoss() != null && max > settings.maxLoss()) {
            throw new IllegalArgumentException("clip, " + max + ", must not exceed max-loss, " + settings.maxLoss());
        }
        return new LossRange.Bounded(max);
    }

    public LossSettings settings() {
        return settings;
    }

    public LossRange range() {
        return range;
    }

    /** Where the loss is clipped, by the user's choice or by default. */
    public @Nullable Double clip() {
        return clip;
    }

    /** The loss before its limits. */
    public Loss unlimited() {
        return loss;
    }

    /**
     * The served model's loss before {@link #capped clipping}; NaN if the sample lacks what the loss needs.
     *
     * @throws UnusableRecord if a value is wrong, or the loss lies outside the range and is not to be clipped
     */
    public double measure(Served served, @Nullable String label) {
        loss.check(served);
        double value = loss.measure(served, label);
        if (value < 0) {
            throw outOfRange(value, "negative");
        }
        if (settings.maxLoss() != null && value > settings.maxLoss()) {
            throw outOfRange(
                    value, "above max-loss, " + settings.maxLoss() + "; to keep such samples use clip instead");
        }
        if (clip == null && value > LossRange.LARGEST_LOSS) {
            throw outOfRange(value, "too large to add up; to keep such samples set clip");
        }
        return value;
    }

    /** The most that an output can cost, whatever its label. It is 0 only where a rate cannot count it as an error. */
    public double most(Served served) {
        boolean conditional = loss instanceof OneAgainstRest;
        if (!loss.reads(served) || !(conditional || loss.input() == Loss.Input.PROBABILITY)) {
            return range.max();
        }
        // No label costs more than one to which the model gave no probability. No class is spelled as nothing.
        List<String> labels = conditional || served.probabilities().isEmpty() ? settings.bothClasses() : List.of("");
        return capped(labels.stream()
                .filter(label -> loss.applies(served, label))
                .mapToDouble(label -> loss.measure(served, label))
                .max()
                .orElse(0));
    }

    public double capped(double value) {
        return range.capped(value);
    }

    /** Throws {@link IllegalArgumentException}, with the reason, if no certificate exists for this loss. */
    public TrainableLoss trainable() {
        if (!(loss instanceof TrainableLoss trainable)) {
            throw new IllegalArgumentException(
                    "a trainer needs a loss that Ville can work out on every labelled sample, and " + settings.name()
                            + " is none");
        }
        if (range instanceof LossRange.Unbounded && !(loss instanceof RegressionLoss && settings.rmsLimit() != null)) {
            throw new IllegalArgumentException("a trainer needs a limit on the loss " + settings.name() + ": set clip"
                    + (loss instanceof RegressionLoss ? " or rms-limit" : ""));
        }
        return trainable;
    }

    private static UnusableRecord outOfRange(double value, String why) {
        return new UnusableRecord(
                UnusableRecord.Reason.LOSS_OUT_OF_RANGE,
                "the loss " + value + " is " + why,
                value < 0 ? Double.NaN : Math.min(value, LossRange.LARGEST_LOSS));
    }
}
