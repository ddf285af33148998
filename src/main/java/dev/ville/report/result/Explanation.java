package dev.ville.report.result;

import dev.ville.report.Figures;
import dev.ville.report.Notation;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What changed between two stretches of a monitor's samples. It describes them, and proves nothing.
 *
 * @param risk what the mean loss is called, such as "error rate"
 * @param metric the one that has this loss, if any does
 * @param tried how many slices were compared
 * @param slices those that have more than their share of the rise, the largest excess first, one for each feature
 * @param shifts those that hold nearly all samples after and few before. Such a slice has no other samples to be
 *     compared with, so it has no excess, although it may well be the cause.
 * @param notes sentences on how the stretches were chosen, and on what was left out
 */
public record Explanation(
        String monitor,
        String risk,
        Notation notation,
        @Nullable String metric,
        Finding finding,
        Period before,
        Period after,
        int features,
        int tried,
        List<Slice> slices,
        List<Slice> shifts,
        List<String> notes) {

    /** The answer, in a word. */
    public enum Finding {
        SLICES,
        SPREAD_EVENLY,
        /** The mean fell, or rose by no more than chance would have it. */
        NO_RISE,
        NO_FEATURES;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One of the two stretches.
     *
     * @param name for people, such as "samples 1 to 5,949"
     * @param from the earliest time of its samples; null if they have none
     */
    public record Period(
            String name,
            long n,
            double mean,
            @Nullable Instant from,
            @Nullable Instant to) {}

    /**
     * The samples that meet a condition on one feature. Where it has none, its risk is NaN.
     *
     * @param condition such as {@code country = PRT}
     * @param part of the rise. It passes 1 if the other samples got better.
     * @param excess how much of the rise it has beyond its share, in the loss's unit
     * @param z the excess in standard errors
     */
    public record Slice(
            String field,
            String condition,
            double part,
            double excess,
            double z,
            double shareBefore,
            double shareAfter,
            double riskBefore,
            double riskAfter) {}

    /** The answer in a sentence or two. They hold no text of the user's. */
    public String summary() {
        String means = notation.plain(before.mean()) + " to " + notation.plain(after.mean());
        String rose = "The " + risk + " rose from " + means + ".";
        return switch (finding) {
            case SLICES ->
                rose + (slices.size() == 1 ? " One slice has more than its" : " These slices have more than their")
                        + " share of the rise.";
            case SPREAD_EVENLY ->
                rose + " The rise is spread evenly: none of " + Figures.count(tried, "slice") + " of "
                        + Figures.count(features, "feature") + " stands out by more than chance.";
            case NO_RISE ->
                "There is no rise to explain: the " + risk + " went from " + means
                        + (after.mean() > before.mean() ? ", which chance alone could do." : ".");
            case NO_FEATURES ->
                rose + " The samples have no feature that could tell where. Log the model's inputs beside its"
                        + " predictions, as further fields.";
        };
    }
}
