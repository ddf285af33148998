package dev.ville.report;

import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A series' verdict, with why and since when.
 *
 * @param reasons sentences, of which the first says most
 * @param holes how many samples of the recent range were heard of, and have no loss or a wrong one
 * @param since null if the samples have no times, or the verdict is older than the release that keeps this
 * @param sinceN the series' n when the verdict began; null if that is not known, or no sample began it
 * @param recentFrom the time of the recent range's first sample, if that is known
 * @param onset that of the burn, the breach or the spike that stands; null if none does, or it is not known
 * @param own by the series alone, where further metrics have a part in the verdict; else null
 */
public record Judgement(
        Verdict verdict,
        List<String> reasons,
        long holes,
        @Nullable Instant since,
        @Nullable Long sinceN,
        @Nullable Instant recentFrom,
        @Nullable Onset onset,
        @Nullable Verdict own) {

    public Judgement(
            Verdict verdict,
            List<String> reasons,
            long holes,
            @Nullable Instant since,
            @Nullable Long sinceN,
            @Nullable Instant recentFrom) {
        this(verdict, reasons, holes, since, sinceN, recentFrom, null, null);
    }

    public Judgement withOnset(@Nullable Onset estimate) {
        return new Judgement(verdict, reasons, holes, since, sinceN, recentFrom, estimate, own);
    }

    /** Over this series and those of further metrics on the same samples. The worst decides, among those that have a target. */
    public Judgement with(List<Judgement> metrics) {
        List<Judgement> judged = Stream.concat(Stream.of(this), metrics.stream())
                .filter(each -> each.verdict != Verdict.NO_THRESHOLD)
                .sorted(Comparator.comparing(Judgement::verdict))
                .toList();
        Verdict worst = judged.isEmpty() ? verdict : judged.get(0).verdict;
        List<Judgement> deciding = judged.isEmpty()
                ? List.of(this)
                : judged.stream().filter(each -> each.verdict == worst).toList();
        // All must be certified, so that began with the last. Anything else began with the first.
        Comparator<Instant> order = worst == Verdict.CERTIFIED ? Comparator.reverseOrder() : Comparator.naturalOrder();
        Judgement began =
                Collections.min(deciding, Comparator.comparing(Judgement::since, Comparator.nullsLast(order)));
        return new Judgement(
                worst,
                deciding.stream()
                        .flatMap(each -> each.reasons.stream())
                        .distinct()
                        .toList(),
                holes,
                began.since,
                deciding.equals(List.of(this)) ? sinceN : null,
                recentFrom,
                began.equals(this) || began.onset == null ? began.onset : Onset.of(began.onset.time(), null),
                verdict);
    }

    /** For a status that a release without verdicts wrote. */
    public static Judgement ofStateAlone(BoundRecord record, String message) {
        return new Judgement(Verdict.of(record.series().state()), List.of(message), 0, null, null, null);
    }

    /** The same, for a monitor that went stale at that time. */
    public Judgement staleFrom(Instant time) {
        return staleFrom(time, Wording.STALE);
    }

    /** The same, for a version. */
    public Judgement staleFrom(Instant time, String reason) {
        Verdict alone = own == null ? null : own.unlessStale(true);
        return verdict == Verdict.BREACHED
                ? also(reason, alone)
                : new Judgement(Verdict.STALE, List.of(reason), holes, time, null, recentFrom, onset, alone);
    }

    /** The same, for a monitor with a backlog that {@linkplain Backlog#isLong is long}. */
    public Judgement behind(Backlog backlog) {
        return doubted(
                Reasons.LONG_BACKLOG, backlog.hasKnownAge() ? backlog.asOf().plus(Backlog.LIMIT) : null);
    }

    /** The same, with a reason not to rely on the figures from that time on. */
    public Judgement doubted(String reason, @Nullable Instant from) {
        Verdict alone = own == Verdict.CERTIFIED ? Verdict.DOUBTFUL : own;
        if (verdict != Verdict.CERTIFIED) {
            return also(reason, alone);
        }
        return new Judgement(
                Verdict.DOUBTFUL,
                Stream.concat(Stream.of(reason), reasons.stream()).toList(),
                holes,
                from,
                null,
                recentFrom,
                onset,
                alone);
    }

    private Judgement also(String reason, @Nullable Verdict alone) {
        List<String> all =
                Stream.concat(reasons.stream(), Stream.of(reason)).distinct().toList();
        return new Judgement(verdict, all, holes, since, sinceN, recentFrom, onset, alone);
    }

    /** The reasons as one paragraph. */
    public String message() {
        return String.join(" ", reasons);
    }
}
