package dev.ville.report;

import java.time.Instant;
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
 */
public record Judgement(
        Verdict verdict,
        List<String> reasons,
        long holes,
        @Nullable Instant since,
        @Nullable Long sinceN,
        @Nullable Instant recentFrom) {

    /** For a status that a release without verdicts wrote. */
    public static Judgement ofStateAlone(BoundRecord record) {
        return new Judgement(Verdict.of(record.series().state()), List.of(Wording.state(record)), 0, null, null, null);
    }

    /** The same, for a monitor that went stale at that time. */
    public Judgement staleFrom(Instant time) {
        return verdict == Verdict.BREACHED
                ? also(Wording.STALE)
                : new Judgement(Verdict.STALE, List.of(Wording.STALE), holes, time, null, recentFrom);
    }

    /** The same, for a monitor with a backlog that {@linkplain Backlog#isLong is long}. */
    public Judgement behind(Backlog backlog) {
        if (verdict != Verdict.CERTIFIED) {
            return also(Reasons.LONG_BACKLOG);
        }
        return new Judgement(
                Verdict.DOUBTFUL,
                Stream.concat(Stream.of(Reasons.LONG_BACKLOG), reasons.stream()).toList(),
                holes,
                backlog.hasKnownAge() ? backlog.asOf().plus(Backlog.LIMIT) : null,
                null,
                recentFrom);
    }

    private Judgement also(String reason) {
        List<String> all =
                Stream.concat(reasons.stream(), Stream.of(reason)).distinct().toList();
        return new Judgement(verdict, all, holes, since, sinceN, recentFrom);
    }

    /** The reasons as one paragraph. */
    public String message() {
        return String.join(" ", reasons);
    }
}
