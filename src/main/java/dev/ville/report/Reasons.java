package dev.ville.report;

import dev.ville.model.UnusableRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The sentences that explain a verdict where the state alone does not. */
public final class Reasons {
    public static final String LONG_BACKLOG = "The monitor is more than " + Figures.duration(Backlog.LIMIT)
            + " behind its input, so the figures may be out of date. Check that it runs, and that it keeps up.";

    /** The words by which a warning of that kind is known. */
    public static final String SHARE_NO_CLASS = " share no class";

    public static final String SORTED_SCORES =
            "The samples seem to be sorted by their score. AUC ranks each positive against the negatives just before it, so it is then far too high or far too low. Give them in order of time, or shuffled.";

    public static final String FEW_NEGATIVES =
            "Most of the recent positives were ranked against fewer than 100 negatives, which say little of AUC.";

    private Reasons() {}

    /** Both are means over the recent samples. */
    public static String cutOff(double excess, double usual) {
        return "The clip has cut " + Figures.plain(excess)
                + " off each recent loss on average, where clip-excess expects at most " + Figures.plain(usual)
                + ". Without the clip the model could be far worse. Look for huge errors.";
    }

    public static String lacksLabels(String version, long labelled, long predictions, long unmatched) {
        return "Version " + UnusableRecord.quote(version) + " got a label for " + Figures.count(labelled) + " of "
                + Figures.count(predictions, "prediction") + ", far fewer than the other versions, while "
                + Figures.count(unmatched, "label")
                + " found no prediction. If its ids do not match, the default label hides its errors.";
    }

    /** A burn outlasts its overspend, and the threshold under which it fired. */
    public static String burn(BoundRecord record) {
        if (!(record.overspend() > 0)) {
            return "The " + Wording.risk(record)
                    + " used up its allowance earlier, and no whole block of samples has since" + " averaged within "
                    + Wording.threshold(record) + ".";
        }
        return "The " + Wording.risk(record) + " has been " + Units.of(record).beyond()
                + " for long enough to use up the allowance: its latest samples have " + excess(record)
                + " than the " + (record.goal() == null ? "threshold" : "target") + " allows.";
    }

    private static String excess(BoundRecord record) {
        double overspend = record.overspend();
        String amount = overspend >= 10 && Wording.countsErrors(record)
                ? Figures.count((long) overspend)
                : Figures.lower(overspend);
        return "at least " + amount + (Wording.countsErrors(record) ? " more errors" : " more loss in all");
    }

    public static String defaultsToCome(long waiting) {
        return "Real labels count at once, and " + Figures.count(waiting, "prediction")
                + " may still get the default label."
                + " If the labels came in a batch, the figures look too bad until then; order: prediction avoids that.";
    }

    public static String championIsGone(long samples) {
        return "Only other models have answered the last " + Figures.count(samples, "sample")
                + ", so the champion's figures are old. If it was replaced, name the new one with --champion, or reset the monitor.";
    }

    /** What the recent interval says, while a burn stands and the state is no breach. */
    public static String besideBurn(BoundRecord record) {
        return Wording.isProvenAbove(record)
                ? Wording.provenAbove(record)
                : "The interval over the last " + Figures.count(record.series().recentN(), "sample")
                        + " averages this with the samples around it, and does not prove a breach by itself.";
    }

    /** For a segment that came before a metric did. */
    public static String notYetMeasured(Goal metric) {
        return "The " + metric.words() + " has not been measured on any sample yet.";
    }

    /** For a further metric, with the last refusal. */
    public static String unmeasured(Goal metric, long samples, String why) {
        return "The " + metric.words() + " could not be measured on " + Figures.count(samples, "recent sample") + ": "
                + why + ".";
    }

    public static String unusableProxy(double top) {
        return "Some proxies are no loss between 0 and " + Figures.plain(top)
                + ", so the outlook passes them over. A proxy is a guess at the sample's loss, such as the chance that it is wrong.";
    }

    public static String noRoomForVersions(int most) {
        return "Some predictions count in no version's series, since " + Figures.count(most, "version")
                + " still wait for labels. Raise max-versions, or check that model-version does not name an id.";
    }

    /** What the holes are. */
    public static String holes(Map<Hole, Long> counts) {
        return counts.entrySet().stream()
                .map(each -> each.getKey().text(each.getValue()))
                .collect(Collectors.joining(", ", "The recent figures leave out ", "."));
    }

    /** For holes that could take the recent risk to {@code risk}. */
    public static String holesMatter(BoundRecord record, Map<Hole, Long> counts, double risk) {
        return holes(counts) + withThose(record, risk);
    }

    private static String withThose(BoundRecord record, double risk) {
        return " With those, the " + Wording.risk(record) + " may be "
                + Units.of(record).asBadAs(risk) + ", " + Units.of(record).beyond() + ".";
    }

    public static String holesDoNotMatter(Map<Hole, Long> counts) {
        return holes(counts) + " That cannot change the verdict.";
    }

    /** For samples that have their labels, and wait for earlier predictions. */
    public static String held(BoundRecord record, long count, double risk) {
        return "The figures do not yet hold " + Figures.count(count, "sample")
                + " that must wait for earlier predictions' labels." + withThose(record, risk);
    }

    /** For a recent range that has more than its share of default labels. */
    public static String outOfStep(BoundRecord record, long count, double risk) {
        return "Many default labels came at once, and pushed " + Figures.count(count, "labelled sample")
                + " of the same period out of the recent figures." + withThose(record, risk)
                + " With order: prediction they would stay together.";
    }

    public static final String ABOVE_MAX_LOSS = "A recent loss was above max-loss, on which the upper bounds rest."
            + " Look at the rejected records, then raise max-loss or set clip.";

    public static final String ABOVE_RMS_LIMIT =
            "The losses' root mean square is above the declared rms-limit, so upper"
                    + " bounds are withheld. Look for extreme losses, then raise rms-limit or set clip.";

    /** For a certified state that is in doubt. */
    public static String ofTheRest(BoundRecord record) {
        return "Over the last " + Figures.count(record.series().recentN(), "sample") + " that did count, the "
                + Wording.risk(record) + " is "
                + Units.of(record).noWorseThan(record.series().recentUpper()) + ".";
    }

    /** How far behind a monitor is. */
    public static String behind(Backlog backlog, Instant now) {
        String queued = backlog.records() == 0
                ? "Kafka does not say how many records are queued."
                : "About " + Figures.count(backlog.records(), "record") + (backlog.records() == 1 ? " is" : " are")
                        + " still queued.";
        return backlog.hasKnownAge()
                ? queued + " The figures are as of " + Figures.time(backlog.asOf()) + ", "
                        + Figures.duration(Duration.between(backlog.asOf(), now).abs()) + " ago."
                : queued + " There is no telling how long they have waited.";
    }

    /** Why a challenger may not be promoted; empty if it may. */
    public static Optional<String> againstPromoting(ComparisonReport.Challenger challenger) {
        if (challenger.promotable()) {
            return Optional.empty();
        }
        String verdict = challenger.model() + " is " + challenger.verdict().label();
        if (challenger.verdict() != ComparisonReport.Verdict.BETTER) {
            return Optional.of(verdict);
        }
        if (challenger.misses() != null) {
            return Optional.of(verdict + ", but misses the target of " + challenger.misses());
        }
        if (challenger.spike() || challenger.recentDifference() >= 0) {
            return Optional.of(verdict + " over the whole epoch, but has not been lately");
        }
        return Optional.of(
                verdict + " on the samples that were compared, but its other recent samples could reverse that");
    }
}
