package dev.ville.cli.text;

import dev.ville.report.Count;
import dev.ville.report.Figures;
import dev.ville.report.Lateness;
import dev.ville.report.MonitorStatus;
import java.time.Duration;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;

/** What became of the records, in words. */
public final class CountsText {
    private CountsText() {}

    /** Such as {@code 98 measured, 2 unlabelled}. */
    public static String of(ToLongFunction<Count> total) {
        var text = new StringJoiner(", ");
        text.add(Figures.count(total.applyAsLong(Count.SAMPLES)) + " measured");
        text.add(Figures.count(total.applyAsLong(Count.UNLABELLED)) + " unlabelled");
        BiConsumer<Count, String> mention = (count, words) -> {
            if (total.applyAsLong(count) > 0) {
                text.add(Figures.count(total.applyAsLong(count)) + " " + words);
            }
        };
        mention.accept(Count.UNSCORED, "with no prediction to measure");
        mention.accept(Count.EXCLUDED, "outside the loss's condition");
        mention.accept(Count.DUPLICATES, "with an id that had been counted");
        mention.accept(Count.CORRECTIONS, "of those with another label");
        mention.accept(Count.UNUSABLE, "unusable outputs of single models");
        mention.accept(Count.UNASKED, "with no output of the champion");
        mention.accept(Count.EARLIER_EPOCH, "of an epoch that had ended");
        mention.accept(Count.PENDING, "pending");
        mention.accept(Count.WAITING, "of those waiting for a label");
        mention.accept(Count.LATE, "labelled too late");
        mention.accept(Count.UNMATCHED, "with a label and no prediction");
        mention.accept(Count.REREAD, "read again and passed over");
        mention.accept(Count.IGNORED, "with no sample");
        return text.toString();
    }

    /** How many predictions got a label, and how late. Empty unless labels come in records of their own. */
    static Optional<String> coverage(MonitorStatus status) {
        Lateness delay = status.delay();
        if (delay == null || !Double.isFinite(status.coverage())) {
            return Optional.empty();
        }
        String after = delay.isKnown()
                ? ", after " + seconds(delay.mean()) + " on average and " + seconds(delay.longest()) + " at most"
                : "";
        return Optional.of(Figures.lower(100 * status.coverage()) + "% of "
                + Figures.count(status.predictions(), "prediction")
                + (status.hasUnusablePredictions() ? " were usable and got a label" : " got a label") + after + ".");
    }

    private static String seconds(double seconds) {
        return Figures.duration(Duration.ofSeconds(Math.round(seconds)));
    }
}
