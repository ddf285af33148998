package dev.ville.explain;

import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.SeriesReport;
import dev.ville.bounds.SeriesSettings;
import dev.ville.error.InputException;
import dev.ville.report.Alert;
import dev.ville.report.Figures;
import dev.ville.report.Notation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses what is compared with what. "Before" is the reference, if there is one, and else the samples that precede
 * "after". "After" is what the user marks, or else the last incident. With a reference and no incident, it is all samples.
 */
final class Splitter {
    /** Without a threshold, a rise is looked for above this multiple of the upper bound on the usual risk. */
    private static final double TOLERANCE = 1.1;

    private static final int MOST_OTHERS = 3;
    private static final String BY_HAND = "Mark the stretch with --from and --to, or compare with a --reference.";

    private final Stretch samples;
    private final @Nullable Stretch reference;
    private final SeriesSettings settings;
    private final Notation notation;
    private final boolean live;
    private final List<String> notes = new ArrayList<>();

    /** With {@code live}, the samples' numbers are not the monitor's, since its topics may have lost their start. */
    Splitter(Stretch samples, @Nullable Stretch reference, SeriesSettings settings, Notation notation, boolean live) {
        this.samples = samples;
        this.reference = reference;
        this.settings = settings;
        this.notation = notation;
        this.live = live;
    }

    /** Throws {@link InputException} if there is nothing to compare. */
    Split split(@Nullable Point from, @Nullable Point to, List<Alert> alerts) {
        if (from != null || to != null) {
            return byHand(from, to);
        }

        List<Incident> incidents = Incident.of(alerts);
        boolean alerted = !incidents.isEmpty() || settings.threshold() != null;
        if (!alerted) {
            incidents = withoutThreshold();
        }
        Split split = incidents.isEmpty() ? null : atOnset(incidents, alerted);
        if (split != null) {
            return split;
        }
        if (reference != null) {
            notes.clear();
            return of(samples, samples);
        }
        Double threshold = settings.threshold();
        throw new InputException("there is no onset to explain: "
                + (threshold == null
                        ? "no threshold is set, and no stretch of the samples is clearly worse than the whole. "
                        : "the monitor has had no spike, burn or breach at the threshold " + notation.exact(threshold)
                                + ". ")
                + BY_HAND);
    }

    private Split byHand(@Nullable Point from, @Nullable Point to) {
        Stretch after = from == null ? samples : from.select(samples, side -> side >= 0);
        after = to == null ? after : to.select(after, side -> side <= 0);
        Split split = of(from == null ? samples : from.select(samples, side -> side < 0), after);
        if (split.after().isEmpty()) {
            String marks = Stream.of(from, to)
                    .filter(Objects::nonNull)
                    .map(String::valueOf)
                    .collect(Collectors.joining(" "));
            throw new InputException(marks + " leaves no labelled sample to explain. " + extent());
        }
        if (split.before().isEmpty()) {
            throw new InputException(
                    "no labelled sample precedes " + from + ", so there is nothing to compare with. " + extent());
        }
        return split;
    }

    private String extent() {
        LongSummaryStatistics times = samples.times();
        return (live ? "The topics still hold " : "The monitor counted ")
                + Figures.count(samples.numbers().getCount(), "sample")
                + (times.getCount() == 0
                        ? ", which have no times."
                        : ", from " + Instant.ofEpochMilli(times.getMin()) + " to "
                                + Instant.ofEpochMilli(times.getMax()) + ".");
    }

    private List<Incident> withoutThreshold() {
        var usual = new RiskSeries(settings);
        Objects.requireNonNullElse(reference, samples).labelled().forEach(sample -> usual.add(sample.loss()));
        SeriesReport report = usual.report();
        double threshold = TOLERANCE * (Double.isFinite(report.upper()) ? report.upper() : report.mean());
        SeriesSettings standIn;
        try {
            standIn = settings.toBuilder().threshold(threshold).build();
        } catch (IllegalArgumentException e) {
            // The risk is at an end of the loss's range, so nothing can rise above it.
            return List.of();
        }
        notes.add("No threshold is set, so this is the longest incident above " + notation.plain(threshold)
                + ", which is a tenth over the upper bound on "
                + (reference == null ? "all samples." : "the reference."));
        return Incident.under(standIn, samples);
    }

    /**
     * Null if the incident cannot be explained, and there is a reference to compare all samples with.
     *
     * @param alerted whether these are the monitor's own incidents, of which a user asks about the last
     */
    private @Nullable Split atOnset(List<Incident> incidents, boolean alerted) {
        long count = samples.numbers().getCount();
        Incident chosen = alerted
                ? incidents.get(incidents.size() - 1)
                : Collections.max(
                        incidents, Comparator.comparingLong(each -> Math.min(each.end(), count) - each.onset()));
        boolean byTime = live && alerted;
        long onset = byTime ? chosen.onsetAmong(samples).orElse(0) : chosen.onset();
        long shift = onset - chosen.onset();
        long end = chosen.end() == Incident.OPEN ? count : chosen.end() + shift;
        Split split = of(samples.between(1 + shift, onset - 1), samples.between(onset, end));
        if (reference != null && (onset < 1 || split.after().isEmpty())) {
            return null;
        }
        if (split.before().isEmpty() || split.after().isEmpty()) {
            throw new InputException(
                    chosen.onset() == 1 || !byTime
                            ? "the risk was too high from the first sample on, so there are none from before the onset. "
                                    + BY_HAND
                            : "the samples from before the onset"
                                    + (chosen.onsetTime() == null ? "" : ", at " + chosen.onsetTime() + ",")
                                    + " are no longer held. " + extent() + " Compare those with a --reference.");
        }
        if (reference != null && (onset > 1 || end < count)) {
            notes.add("Only the incident is compared with the reference. Over all samples the mean is "
                    + notation.plain(samples.losses().getAverage()) + (live ? "." : "; --from 1 compares them all."));
        }
        if (reference == null && shift < 0) {
            notes.add("The topics still hold " + Figures.count(onset - 1) + " of the "
                    + Figures.count(chosen.onset() - 1) + " samples before the onset.");
        }
        noteOthers(incidents.stream().filter(each -> !each.equals(chosen)).toList());
        return split;
    }

    private void noteOthers(List<Incident> others) {
        String marks = others.stream()
                .skip(Math.max(0, others.size() - MOST_OTHERS))
                .filter(each -> !live || each.onsetTime() != null)
                .map(each -> live
                        ? "--from " + each.onsetTime()
                        : "--from " + each.onset() + (each.end() == Incident.OPEN ? "" : " --to " + each.end()))
                .collect(Collectors.joining(", or "));
        if (!marks.isEmpty()) {
            notes.add("There " + (others.size() == 1 ? "is " : "are ") + Figures.count(others.size(), "other incident")
                    + ". To see one, give 'ville explain' " + marks + ".");
        }
    }

    /** The reference, if there is one, takes the place of {@code before}. */
    private Split of(Stretch before, Stretch after) {
        return new Split(
                reference == null ? side(before, "the earlier samples") : new Split.Side("the reference", reference),
                side(after, "the later samples"),
                notes);
    }

    private Split.Side side(Stretch stretch, String liveName) {
        LongSummaryStatistics numbers = stretch.numbers();
        boolean gaps = numbers.getMax() - numbers.getMin() + 1 > numbers.getCount();
        String range = (gaps ? "some of " : "") + "samples " + Figures.count(numbers.getMin()) + " to "
                + Figures.count(numbers.getMax());
        return new Split.Side(live ? liveName : range, stretch);
    }
}
