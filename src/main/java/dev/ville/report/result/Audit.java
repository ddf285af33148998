package dev.ville.report.result;

import dev.ville.report.Figures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a data set holds that its certificate does not show. None of it enters the bound.
 *
 * @param group the field whose groups count as the samples; null if the rows do
 * @param unordered whether groups that were to keep their order have none, because their rows are mixed
 * @param prior scored only where max-loss or rms-limit makes a promise that these rows could break
 * @param covered with groups, all their rows, and not just the one of each that the bound scored
 *
 */
public record Audit(
        @Nullable String group,
        boolean unordered,
        Losses prior,
        Losses covered,
        Losses test,
        Repeats repeats,
        Intake training,
        Intake testFile,
        Baseline trivial) {
    /**
     * The trivial predictor: the best constant on the prior's rows, or on the covered ones under a data-free prior.
     *
     * @param risk its mean loss on the covered samples
     * @param testRisk NaN if there is no test row
     */
    public record Baseline(String prediction, double risk, double testRisk) {}

    /**
     * A posterior's losses on some rows. A mean gives each group the same weight, and is NaN if there is no row.
     *
     * @param n the number of groups, or of rows where there are no groups
     * @param risk the mean of the draws' clipped losses
     * @param rowRisk the same, with the same weight for each row
     * @param lower a lower bound on the true risk, which holds only for rows that training never saw
     * @param rms the root mean square of the draws' clipped losses
     * @param deployedRisk the mean clipped loss of the mean weights
     * @param unclippedRisk their mean loss before clipping
     * @param clippedRows the rows on which the mean weights' loss is cut off
     * @param clippedDraws the share of all draws whose loss is at the cut
     * @param aboveMaxLoss the rows on which the mean weights' loss exceeds max-loss
     * @param unknownRows the rows of a class that the model does not have
     */
    public record Losses(
            int n,
            int rows,
            double risk,
            double rowRisk,
            double lower,
            double rms,
            double deployedRisk,
            double unclippedRisk,
            int clippedRows,
            double clippedDraws,
            int aboveMaxLoss,
            int unknownRows) {}

    /**
     * Training samples that equal an earlier one in the label and in each column that the model reads.
     *
     * @param ignored columns that only count the rows, and so were not compared
     * @param byChance whether independent draws of the columns' values would repeat about as often
     */
    public record Repeats(int samples, int repeated, List<String> ignored, boolean byChance) {
        /** Copies that are a share s of the samples can lower a bound by about that share of itself. */
        private static final double NEGLIGIBLE = 0.05;

        public static boolean matter(int samples, int repeated) {
            return repeated >= NEGLIGIBLE * samples;
        }
    }

    /**
     * The rows of a file that were left out, or whose label is in doubt.
     *
     * @param repeatedId rows with the id of an earlier one
     * @param conflictingId those of them that differ from the earlier one
     * @param relabelled rows that were kept with the first of several different labels
     * @param rejected by reason
     * @param holes the share of the file that all these make up, but for true copies; each group has the same weight
     */
    public record Intake(
            long unlabelled,
            long repeatedId,
            long conflictingId,
            long relabelled,
            Map<String, Long> rejected,
            double holes) {
        public static final Intake WHOLE = new Intake(0, 0, 0, 0, Map.of(), 0);

        /** Such as {@code 3 without a label, 1 rejected (1 malformed)}; empty if every row was used as it is. */
        public String text() {
            List<String> parts = new ArrayList<>();
            if (unlabelled > 0) {
                parts.add(Figures.count(unlabelled) + " without a label");
            }
            if (repeatedId > 0) {
                parts.add(Figures.count(repeatedId) + " with a repeated id"
                        + (conflictingId == 0 ? "" : " (" + Figures.count(conflictingId) + " with other values)"));
            }
            rejected.forEach((reason, count) -> parts.add(Figures.count(count) + " rejected (" + reason + ")"));
            if (relabelled > 0) {
                parts.add("a later, different label for " + Figures.count(relabelled, "row"));
            }
            return String.join(", ", parts);
        }
    }

    /** What the certificate counts. */
    public String sample() {
        return group == null ? "row" : "group";
    }
}
