package dev.ville.report.steps;

import dev.ville.model.UnusableRecord;
import dev.ville.report.Advice;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.ComparisonReport;
import dev.ville.report.Epoch;
import dev.ville.report.Figures;
import dev.ville.report.MonitorStatus;
import dev.ville.report.Onset;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Units;
import dev.ville.report.Verdict;
import dev.ville.report.Wording;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first steps of the runbook, filled in for one series.
 *
 * @param runbook the heading in {@code docs/alerts.md} under which the rest is; null if no alert is about this
 */
public record NextSteps(List<Step> steps, @Nullable String runbook) {

    private static final String LOOK =
            "Look for what changed then: a release, a feature's source, the traffic, or how labels are made.";

    /** Its command is ready for a shell. */
    public record Step(String text, @Nullable String command) {
        Step(String text) {
            this(text, null);
        }
    }

    /** For the monitor's own series, a breached segment or version comes before anything but a breach of the whole. */
    public static NextSteps of(MonitorStatus monitor, SeriesStatus series, Commands commands) {
        SeriesStatus subject = series.name().isOfAllSamples() && series.verdict() != Verdict.BREACHED
                ? monitor.breachedParts(series.name().metric()).stream()
                        .findFirst()
                        .orElse(series)
                : series;
        SeriesStatus deciding =
                subject.name().metric() == null ? monitor.deciding(subject).get(0) : subject;
        return new Writer(monitor, deciding, commands).write(subject.verdict());
    }

    private record Writer(MonitorStatus monitor, SeriesStatus series, Commands commands) {

        NextSteps write(Verdict verdict) {
            List<Step> steps = new ArrayList<>();
            String runbook = switch (verdict) {
                case BREACHED -> breached(steps);
                case DOUBTFUL -> {
                    steps.add(
                            new Step(
                                    "Treat the model as unchecked, and mend the cause that is named above. The doubt then ends by itself, within about a window of samples."));
                    yield "VilleDoubtful";
                }
                case STALE -> stale(steps);
                case UNCERTIFIED -> uncertified(steps);
                case CERTIFIED, WARMING_UP, NO_THRESHOLD, UNREADABLE -> spike(steps) ? "VilleSpike" : null;
            };
            if (verdict != Verdict.BREACHED
                    && verdict != Verdict.STALE
                    && series.name().isWhole()) {
                posterior().ifPresent(steps::add);
            }
            return new NextSteps(List.copyOf(steps), runbook);
        }

        private String breached(List<Step> steps) {
            explain().ifPresent(steps::add);
            List<Step> better = Stream.of(challengers(), versions(), posterior().stream())
                    .flatMap(each -> each)
                    .toList();
            steps.addAll(better);
            if (better.isEmpty()) {
                steps.add(new Step(LOOK + " Roll back if you can"
                        + (series.name().isOfAllSamples()
                                ? ": no other model is proven fit to replace this one."
                                : ".")));
            }
            if (commands.isLive()
                    && series.name().isOfAllSamples()
                    && monitor.versions().isEmpty()) {
                steps.add(
                        new Step(
                                "Once the model is replaced, start its figures anew with 'ville reset'. To stop the paging until then, silence the alert instead."));
            }
            return series.bound().burn() ? "VilleBurning" : "VilleBreached";
        }

        private @Nullable String stale(List<Step> steps) {
            if (series.name().version() != null && !monitor.stale()) {
                steps.add(
                        new Step(
                                "If this version still serves, see whether it writes its ids in another way than its labels do. An old release usually ends like this."));
                return "VilleVersionUnlabelled";
            }
            steps.add(
                    new Step(
                            "A breach would now go unseen. Check that predictions and labels are still sent, that their ids match, and that 'ville serve' runs."));
            return "VilleLabelsStopped";
        }

        private String uncertified(List<Step> steps) {
            BoundRecord record = series.bound();
            if (!Double.isFinite(record.series().recentUpper())) {
                steps.add(new Step(
                        "Give the loss a limit with clip, max-loss or rms-limit, or it can never be certified."));
            } else if (!spike(steps)) {
                steps.add(
                        new Step(
                                record.series().recentMean()
                                                > Objects.requireNonNullElse(record.threshold(), Double.NaN)
                                        ? "What was observed is already worse than "
                                                + Units.of(record).threshold()
                                                + ", so a breach may follow. Look for a recent change."
                                        : "If the observed value is steady, the window is too small to tell, and 'ville plan' says how many labels it takes. If it is getting worse, expect a breach."));
            }
            return "VilleUncertified";
        }

        private boolean spike(List<Step> steps) {
            boolean stands = series.firing().contains(Alert.Kind.SPIKE);
            if (stands) {
                explain().ifPresent(steps::add);
                steps.add(
                        new Step(
                                "This is an early warning, and may be a short burst. If it lasts, the verdict turns to breached."));
            }
            return stands;
        }

        /** The command finds the incidents of all samples by itself, and must be told where a part's began. */
        private Optional<Step> explain() {
            BoundRecord record = series.bound();
            if (record.epoch().subject() == Epoch.Subject.POSTERIOR) {
                return Optional.empty();
            }
            Onset onset = series.judgement().onset();
            boolean ofPart = !series.name().isOfAllSamples();
            Instant from = onset == null ? series.judgement().recentFrom() : onset.time();
            if (ofPart && from == null) {
                return Optional.empty();
            }
            boolean several = monitor.ofAllSamples().size() > 1;
            String command = commands.explain(
                    record.monitor(), several ? Units.of(record).label() : null, ofPart ? String.valueOf(from) : null);
            boolean fromTheStart = onset != null
                    && Objects.equals(onset.n(), 1L)
                    && series.name().version() == null;
            return Optional.of(new Step(
                    fromTheStart
                            ? "It was too bad from its first sample. To see in which slices of the traffic, add --reference FILE, with samples from a good time, to this command."
                            : "See which slices of the traffic got worse.",
                    command));
        }

        /** A comparison is of all samples, so it says nothing of a segment or a version. */
        private Stream<Step> challengers() {
            ComparisonReport comparison = monitor.bound().comparison();
            if (comparison == null || !series.name().isOfAllSamples()) {
                return Stream.of();
            }
            Units units = Units.ofLoss(monitor.bound());
            return comparison.challengers().stream()
                    .filter(ComparisonReport.Challenger::promotable)
                    .min(Comparator.comparingDouble(ComparisonReport.Challenger::upper))
                    .map(best -> new Step("Consider the challenger " + UnusableRecord.quote(best.model()) + ": over "
                            + Figures.count(best.n(), "sample") + " its " + units.name()
                            + " is proven lower than the champion's, by at least "
                            + units.notation().leastDifference(-best.upper()) + "."))
                    .stream();
        }

        private Stream<Step> versions() {
            return Stream.ofNullable(series.version())
                    .flatMap(report -> report.against().stream())
                    .filter(rival -> rival.verdict() == ComparisonReport.Verdict.WORSE)
                    .limit(1)
                    .map(rival -> new Step(
                            "Consider going over to version " + UnusableRecord.quote(rival.version()) + ": its "
                                    + Wording.risk(series.bound()) + " is proven better, though on its own traffic."));
        }

        private Optional<Step> posterior() {
            BoundRecord whole = monitor.bound();
            return whole.recommendedPosterior()
                    .filter(best ->
                            series.name().isOfAllSamples() && whole.epoch().subject() != Epoch.Subject.POSTERIOR)
                    .map(best -> new Step(
                            "Consider Ville's retrained model. " + Advice.recommending(best, whole),
                            commands.isLive() ? commands.export(whole.monitor(), best.version()) : null));
        }
    }
}
