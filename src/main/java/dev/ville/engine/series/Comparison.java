package dev.ville.engine.series;

import dev.ville.bounds.Ensemble;
import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.SeriesSettings;
import dev.ville.bounds.Shares;
import dev.ville.engine.holes.Charges;
import dev.ville.engine.holes.Lack;
import dev.ville.report.ComparisonReport;
import dev.ville.report.Hole;
import dev.ville.report.PairReport;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ObjDoubleConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Several models' bounded losses on the same samples: each challenger against the champion, and all in an ensemble.
 *
 * <p>The j-th {@link Pair} takes share(j, 10) of δ.
 * An ensemble's members must be fixed beforehand, so a new one starts when a model is added, or has been absent for a
 * whole window. The first takes δ/2, as any upper bound does, and the later ones share the other half.
 */
final class Comparison implements Stored {
    private final SeriesSettings settings;
    private final String champion;
    private final Shelf<Pair> pairs;
    private final Sections stored;
    private List<String> members = List.of();
    private @Nullable Ensemble ensemble;
    private long ensembles;
    private int incomplete;

    Comparison(SeriesSettings settings, String champion, Entries entries) {
        this.settings = settings;
        this.champion = champion;
        pairs = new Shelf<>(
                entries, Entries.PAIR, (model, place, entry) -> new Pair(settings, Shares.share(place, 10), entry));
        stored = new Sections()
                .with(Section.PAIRS, pairs)
                .with(Section.ENSEMBLE, Stored.of(this::saveEnsemble, this::loadEnsemble));
    }

    /** Takes losses before clipping, or {@link Pair#MISSING} for all. The champion's is among them. */
    void add(Map<String, Double> losses) {
        int known = pairs.size();
        double ofChampion = worst(Objects.requireNonNull(losses.get(champion)));
        eachPair(losses, (pair, loss) -> pair.add(loss, ofChampion));
        boolean complete = losses.keySet().containsAll(members);
        incomplete = complete ? 0 : incomplete + 1;
        if (ensemble == null || pairs.size() > known || incomplete > settings.window()) {
            ensembles++;
            startEnsemble(List.copyOf(losses.keySet()));
            incomplete = 0;
        }
        if (ensemble != null && incomplete == 0) {
            ensemble.add(members.stream()
                    .mapToDouble(model -> worst(Objects.requireNonNull(losses.get(model))))
                    .toArray());
        }
    }

    /** The same for a sample that does not count. */
    void addHole(Hole kind, Map<String, Double> losses) {
        losses.keySet().removeIf(model -> !model.equals(champion) && pairs.find(model) == null);
        double ofChampion = worst(Objects.requireNonNull(losses.get(champion)));
        eachPair(losses, (pair, loss) -> pair.addHole(kind, worst(loss), ofChampion));
    }

    private void eachPair(Map<String, Double> losses, ObjDoubleConsumer<Pair> action) {

        losses.forEach((model, loss) -> {
            if (!model.equals(champion)) {
                action.accept(pairs.toChange(model), loss);
            }
        });
    }

    private double worst(double loss) {
        return settings.range().capped(loss == Pair.MISSING ? Double.POSITIVE_INFINITY : loss);
    }

    private void startEnsemble(List<String> models) {
        members = models;
        double share = ensembles == 1 ? 1 : Shares.share(ensembles - 2, 10);
        ensemble = new Ensemble(settings.range(), members.size(), settings.delta() / 2 * share);
    }

    /** {@code failsAlone} says whether a model's own series speaks against it. */
    ComparisonReport report(
            Charges inherited, Predicate<String> failsAlone, Function<String, @Nullable String> missedMetric) {
        List<ComparisonReport.Challenger> challengers = new ArrayList<>();
        pairs.forEach((model, pair) ->
                challengers.add(challenger(model, pair, inherited, failsAlone, missedMetric.apply(model))));
        return new ComparisonReport(champion, challengers, ensemble == null ? null : choice(ensemble));
    }

    private ComparisonReport.Challenger challenger(
            String model, Pair pair, Charges inherited, Predicate<String> failsAlone, @Nullable String missed) {
        PairReport report = pair.report();
        boolean better = report.verdict() == ComparisonReport.Verdict.BETTER
                && pair.isAhead()
                && pair.staysAhead(inherited, Lack.NONE);
        return new ComparisonReport.Challenger(
                model,
                report.n(),
                report.difference(),
                report.lower(),
                report.upper(),
                report.verdict(),
                report.recentDifference(),
                pair.spike(),
                pair.holes().plus(inherited).count(),
                better && !failsAlone.test(model) && missed == null,
                missed);
    }

    private ComparisonReport.Choice choice(Ensemble current) {
        Ensemble.Report report = current.report();
        Map<String, Double> weights = new LinkedHashMap<>();
        for (int i = 0; i < members.size(); i++) {
            weights.put(members.get(i), report.weights().get(i));
        }
        return new ComparisonReport.Choice(
                current.n(), members.get(report.best()), report.bestUpper(), weights, report.kl(), report.gibbsUpper());
    }

    @Override
    public void save(StateWriter out) {
        stored.save(out);
    }

    @Override
    public void load(StateReader in) {
        stored.load(in);
    }

    private void saveEnsemble(StateWriter out) {
        out.whole(ensembles).whole(incomplete).list(members, out::text);
        if (ensemble != null) {
            out.embedded(members.size() * RiskSeries.MOST_BYTES, ensemble::save);
        }
    }

    private void loadEnsemble(StateReader in) {
        ensembles = in.whole();
        incomplete = in.smallWhole();
        List<String> saved = in.list(in::text);
        if (!saved.isEmpty()) {
            startEnsemble(saved);
            Objects.requireNonNull(ensemble).load(in.embedded());
        }
    }

    void drop() {
        pairs.clear();
    }
}
