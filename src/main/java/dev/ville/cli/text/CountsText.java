package dev.ville.cli.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.report.Count;
import dev.ville.report.Figures;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;

/** What became of the records, in words. */
public final class CountsText {
    private CountsText() {}

    /** Such as {@code 98 measured, 2 unlabelled}. */
    public static String of(List<MonitorView> monitors) {
        return of(count -> sum(monitors, count));
    }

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
        mention.accept(Count.WAITING, "waiting for a label");
        mention.accept(Count.LATE, "labelled too late");
        mention.accept(Count.UNMATCHED, "with a label and no prediction");
        mention.accept(Count.REREAD, "read again and passed over");
        mention.accept(Count.IGNORED, "with no sample");
        return text.toString();
    }

    static long sum(List<MonitorView> monitors, Count count) {
        return monitors.stream()
                .mapToLong(monitor -> monitor.whole().path(count.label()).asLong())
                .sum();
    }

    /** How many predictions got a label, and how late. Empty unless labels come in records of their own. */
    static Optional<String> coverage(JsonNode status) {
        if (!status.hasNonNull("label_coverage")) {
            return Optional.empty();
        }
        String delay = status.hasNonNull("label_delay_mean_seconds")
                ? ", after " + seconds(status, "label_delay_mean_seconds") + " on average and "
                        + seconds(status, "label_delay_max_seconds") + " at most"
                : "";
        return Optional.of(Figures.lower(100 * StatusText.number(status, "label_coverage")) + "% of "
                + Figures.count(status.path(Count.PREDICTIONS.label()).asLong(), "prediction") + " got a label" + delay
                + ".");
    }

    private static String seconds(JsonNode status, String field) {
        return Figures.duration(Duration.ofSeconds(Math.round(StatusText.number(status, field))));
    }
}
