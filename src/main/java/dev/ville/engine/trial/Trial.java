package dev.ville.engine.trial;

import dev.ville.bounds.Shares;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.holes.Charges;
import dev.ville.engine.holes.Lack;
import dev.ville.engine.series.Measured;
import dev.ville.engine.series.Pair;
import dev.ville.engine.series.Score;
import dev.ville.model.Served;
import dev.ville.model.posterior.Posterior;
import dev.ville.model.posterior.Trivial;
import dev.ville.report.ComparisonReport;
import dev.ville.report.Hole;
import dev.ville.report.PairReport;
import dev.ville.report.TrialReport;
import dev.ville.report.TrialReport.Obstacle;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A posterior's mean weights against the served model and against the trivial predictor, within one epoch. Each pair, and
 * each further metric, takes the posterior's share(j, 10) of δ.
 */
public final class Trial implements Stored {
    private final Incumbent incumbent;
    private final double share;
    private final double top;

    /** Null, like the next two, if the loss is unbounded. */
    private final @Nullable Pair served;

    private final @Nullable Pair trivial;
    private final @Nullable ToDoubleFunction<String> trivialLoss;
    private final Map<String, MetricTrial> metrics = new LinkedHashMap<>();
    private final VersionPairs versions;
    private final Sections stored = new Sections();

    /** Whether a loss of its own has broken the promise that the served model is held to. */
    private boolean aboveMaxLoss;

    public Trial(Posterior posterior, Incumbent incumbent) {
        this.incumbent = incumbent;
        share = Shares.share(posterior.version(), 10);
        MonitorSettings settings = incumbent.settings();
        top = settings.series().range().max();
        Trivial constant = posterior.trivial();
        trivialLoss =
                constant == null ? null : constant.losses(posterior.model().target(), settings.limitedLoss());
        served = pair(Section.AGAINST_SERVED);
        trivial = constant == null ? null : pair(Section.AGAINST_TRIVIAL);
        versions = new VersionPairs(settings.series().delta() * share);
        stored.with(Section.VERSIONS, versions, versions::isInUse)
                .with(Section.REFUSAL, Stored.of(out -> {}, in -> aboveMaxLoss = true), () -> aboveMaxLoss)
                .with(Section.METRICS, Stored.of(this::saveMetrics, this::loadMetrics), () -> !metrics.isEmpty());
        follow();
    }

    private @Nullable Pair pair(Section section) {
        if (!Double.isFinite(top)) {
            return null;
        }
        var entry = new Sections();
        stored.with(section, entry);
        return new Pair(incumbent.settings().series(), share, entry);
    }

    /** Takes up the monitor's further metrics as they are now. One that is new starts from here. */
    public void follow() {
        metrics.keySet().removeIf(name -> incumbent.settings().ofMetric(name).isEmpty());
        for (MonitorSettings metric : incumbent.settings().furtherMetrics()) {
            metrics.computeIfAbsent(
                    Objects.requireNonNull(metric.furtherName()), unused -> new MetricTrial(metric, share));
        }
    }

    /**
     * Takes a labelled sample. A served model that was asked and has no usable output scores the top loss.
     *
     * @param loss that of the mean weights
     * @param output theirs, which only further metrics need
     */
    public void add(Measured measured, String label, double loss, Supplier<Served> output) {
        Score own = measured.own();
        aboveMaxLoss |=
                loss > Objects.requireNonNullElse(incumbent.settings().loss().maxLoss(), Double.NaN);
        if (served != null
                && (own.hasLoss() || own.fault() != null || own.output().fault() != null)) {
            double rival = own.hasLoss() ? own.loss() : top;
            served.add(loss, rival);
            String version = measured.sample().marks().version();
            if (version != null) {
                versions.add(version, served.paired(loss, rival));
            }
        }
        if (trivial != null && trivialLoss != null) {
            trivial.add(loss, trivialLoss.applyAsDouble(label));
        }
        if (!metrics.isEmpty()) {
            Served answer = output.get();
            metrics.forEach((name, metric) -> metric.add(answer, label, incumbent.score(measured, name)));
        }
    }

    /**
     * Takes a sample that has the served model's loss and no label. Where only the served model's errors get a label, the
     * posterior would otherwise be compared on those alone.
     */
    public void addUnlabelled(double servedLoss) {
        if (served != null) {
            served.addHole(Hole.UNUSABLE, top, servedLoss);
        }
    }

    /** Takes a prediction that counts as its worst case. */
    public void addMissing(Supplier<Served> output) {
        Stream.of(served, trivial).filter(Objects::nonNull).forEach(pair -> pair.add(Pair.MISSING, 0));
        if (!metrics.isEmpty()) {
            Served answer = output.get();
            metrics.values().forEach(metric -> metric.addMissing(answer));
        }
    }

    public TrialReport report() {
        EnumSet<Obstacle> obstacles = EnumSet.noneOf(Obstacle.class);
        Lack lack = incumbent.series(null).orElseThrow().lack();
        List<TrialReport.OnMetric> onMetrics = new ArrayList<>();
        for (MonitorSettings settings : incumbent.settings().furtherMetrics()) {
            MetricTrial metric = metrics.get(settings.furtherName());
            incumbent
                    .series(settings.furtherName())
                    .filter(series -> metric != null)
                    .ifPresent(series -> onMetrics.add(Objects.requireNonNull(metric)
                            .report(Objects.requireNonNull(settings.goal()), series, lack)));
        }
        onMetrics.stream()
                .map(TrialReport.OnMetric::obstacle)
                .filter(Objects::nonNull)
                .forEach(obstacles::add);
        PairReport againstServed = incumbent.exists()
                ? judge(served, Obstacle.WORSE_THAN_SERVED, Obstacle.UNPROVEN_AGAINST_SERVED, lack, obstacles)
                : null;
        PairReport againstTrivial =
                judge(trivial, Obstacle.WORSE_THAN_TRIVIAL, Obstacle.UNPROVEN_AGAINST_TRIVIAL, lack, obstacles);
        if (served == null) {
            obstacles.add(Obstacle.UNBOUNDED_LOSS);
        }
        if (trivial == null) {
            obstacles.add(Obstacle.NOT_COMPARED);
        }
        if (aboveMaxLoss) {
            obstacles.add(Obstacle.ABOVE_MAX_LOSS);
        }
        if (againstServed == null) {
            obstacles.add(Obstacle.NO_SERVED_MODEL);
        } else if (obstacles.isEmpty() && !versions.beatsEach(incumbent.serving(), againstServed.n())) {
            obstacles.add(Obstacle.UNPROVEN_AGAINST_VERSION);
        }
        if (obstacles.isEmpty() && incumbent.mayBeMisread()) {
            obstacles.add(Obstacle.MISREAD_INPUT);
        }
        return new TrialReport(
                againstServed,
                againstTrivial,
                onMetrics,
                obstacles.isEmpty() ? null : obstacles.iterator().next());
    }

    /** Adds what the pair has against the posterior. Whatever the monitor's own series lacks, the pair lacks too. */
    private @Nullable PairReport judge(
            @Nullable Pair pair, Obstacle worse, Obstacle unproven, Lack lack, Set<Obstacle> obstacles) {
        if (pair == null) {
            return null;
        }
        PairReport report = pair.report();
        if (report.verdict() != ComparisonReport.Verdict.BETTER) {
            obstacles.add(report.verdict() == ComparisonReport.Verdict.WORSE ? worse : unproven);
        } else if (!pair.isAhead()) {
            obstacles.add(Obstacle.RECENTLY_BEHIND);
        } else if (!pair.staysAhead(Charges.NONE, lack)) {
            obstacles.add(Obstacle.HOLES);
        }
        return report;
    }

    @Override
    public void save(StateWriter out) {
        stored.save(out);
    }

    @Override
    public void load(StateReader in) {
        stored.load(in);
    }

    private void saveMetrics(StateWriter out) {
        metrics.forEach((name, metric) -> out.section(Section.SUMS, to -> metric.save(to.text(name))));
    }

    private void loadMetrics(StateReader in) {
        while (in.has(Section.SUMS)) {
            var unused = in.section(Section.SUMS, from -> from.into(Objects.requireNonNull(metrics.get(from.text()))));
        }
    }
}
