package dev.ville.report;

import dev.ville.model.UnusableRecord;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that an operator asks about a monitor. Staleness and a long backlog are the monitor's, and are part of the verdict
 * of each of its series.
 *
 * @param parts the series of its segments, models and versions; then for each further metric its own series, and those
 * @param delay null unless labels come in records of their own
 * @param lastArrival when the last label was taken, by the wall clock
 * @param backlog null unless it is long
 */
public record MonitorStatus(
        SeriesStatus whole,
        List<SeriesStatus> parts,
        Map<Count, Long> counts,
        Map<UnusableRecord.Reason, Long> rejected,
        @Nullable Lateness delay,
        List<String> warnings,
        @Nullable Instant lastArrival,
        Freshness freshness,
        @Nullable Backlog backlog) {

    public MonitorStatus {
        if (freshness.stale() || backlog != null) {
            UnaryOperator<Judgement> shared = own -> {
                Judgement judged = freshness.stale() ? own.staleFrom(freshness.staleAt()) : own;
                return backlog == null ? judged : judged.behind(backlog);
            };
            whole = whole.judged(shared);
            parts = parts.stream().map(part -> part.judged(shared)).toList();
        }
    }

    /** As someone sees it who reads it at that time. */
    public MonitorStatus asOf(Instant now) {
        return asOf(now, null);
    }

    /** The same, if they find that backlog. A monitor that is stopped or stuck cannot say so itself. */
    public MonitorStatus asOf(Instant now, @Nullable Backlog found) {
        Backlog longOne = found != null && found.isLong(now) ? found : backlog;
        return new MonitorStatus(
                whole, parts, counts, rejected, delay, warnings, lastArrival, freshness.asOf(now), longOne);
    }

    public MonitorStatus withParts(List<SeriesStatus> newParts) {
        return new MonitorStatus(
                whole, List.copyOf(newParts), counts, rejected, delay, warnings, lastArrival, freshness, backlog);
    }

    public BoundRecord bound() {
        return whole.bound();
    }

    public boolean stale() {
        return freshness.stale();
    }

    public Instant staleAt() {
        return freshness.staleAt();
    }

    public Verdict verdict() {
        return whole.verdict();
    }

    /** Under the monitor's own loss, as are its models and its versions. */
    public List<SeriesStatus> segments() {
        return parts(name -> name.segment() != null && name.metric() == null);
    }

    public List<SeriesStatus> models() {
        return parts(name -> name.model() != null && name.metric() == null);
    }

    /** In the order in which they were first seen. */
    public List<SeriesStatus> versions() {
        return parts(name -> name.version() != null && name.metric() == null).stream()
                .sorted(Comparator.comparingLong(
                        part -> part.version() == null ? 0 : part.version().place()))
                .toList();
    }

    /** The segments and versions that are breached under a metric; with null, under any. The earliest comes first. */
    public List<SeriesStatus> breachedParts(@Nullable String metric) {
        return parts(name -> !name.isOfAllSamples() && name.model() == null && Objects.equals(name.metric(), metric))
                .stream()
                .filter(part -> part.verdict() == Verdict.BREACHED)
                .sorted(Comparator.comparing(
                        part -> part.judgement().since(), Comparator.nullsLast(Comparator.naturalOrder())))
                .toList();
    }

    /** The further metrics' series of the same samples as this one. */
    public List<SeriesStatus> metricsOf(SeriesStatus series) {
        SeriesName samples = series.name().under(null);
        return parts(name -> name.metric() != null && name.under(null).equals(samples));
    }

    /** The monitor's own series, and each further metric's of all samples. */
    public List<SeriesStatus> ofAllSamples() {
        return Stream.concat(Stream.of(whole), metricsOf(whole).stream()).toList();
    }

    /** Of this series and its further metrics', those whose own verdict is the one that they have together. Never empty. */
    public List<SeriesStatus> deciding(SeriesStatus series) {
        List<SeriesStatus> deciding = Stream.concat(Stream.of(series), metricsOf(series).stream())
                .filter(each -> each.ownVerdict() == series.verdict())
                .toList();
        return deciding.isEmpty() ? List.of(series) : deciding;
    }

    private List<SeriesStatus> parts(Predicate<SeriesName> wanted) {
        return parts.stream().filter(part -> wanted.test(part.name())).toList();
    }

    /** For whatever reason. */
    public long rejectedInAll() {
        return rejected.values().stream().mapToLong(Long::longValue).sum();
    }

    public long count(Count kind) {
        return counts.getOrDefault(kind, 0L);
    }

    /** The share of all predictions that were usable and have got their label; NaN before the first. */
    public double coverage() {
        return (double) count(Count.LABELLED) / (double) predictions();
    }

    /** Those that are missing from labelled records count too. */
    public long predictions() {
        return count(Count.PREDICTIONS) + count(Count.ORPHANED);
    }

    /** Whether its coverage may be low for want of predictions, and not of labels. */
    public boolean hasUnusablePredictions() {
        return count(Count.ORPHANED) > 0
                || predictions() > count(Count.LABELLED) + count(Count.WAITING) + count(Count.UNLABELLED);
    }
}
