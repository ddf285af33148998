package dev.ville.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ville.Simulation;
import dev.ville.bounds.RiskSeries;
import dev.ville.config.Configuration;
import dev.ville.config.Setting;
import dev.ville.model.Feature;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.replay.Replay;
import dev.ville.report.BoundRecord;
import dev.ville.report.Figures;
import dev.ville.report.result.Explanation;
import dev.ville.report.result.Explanation.Finding;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlicingTest {
    private static final double DELTA = 0.05;
    private static final Configuration DEFAULTS = Configuration.read(Setting.nothing());
    private static final BoundRecord SERIES = series();

    private record Case(Map<String, Object> features, double loss) {}

    private static BoundRecord series() {
        try (var replay = new Replay(DEFAULTS, null, (name, figures) -> {}, new PrintWriter(new StringWriter()))) {
            replay.sink("m", false)
                    .take(
                            Sample.Kind.PLAIN,
                            new Sample(null, null, false, Map.of(), 0, null, Served.ofLoss(0), Map.of(), null));
            return replay.statuses().get(0).bound();
        }
    }

    private static List<Case> cases(
            int count,
            Random random,
            Function<Random, Map<String, Object>> features,
            ToDoubleBiFunction<Map<String, Object>, Random> loss) {
        return Stream.generate(() -> features.apply(random))
                .limit(count)
                .map(each -> new Case(each, loss.applyAsDouble(each, random)))
                .toList();
    }

    private static ToDoubleBiFunction<Map<String, Object>, Random> errs(ToDoubleFunction<Map<String, Object>> chance) {
        return (features, random) -> random.nextDouble() < chance.applyAsDouble(features) ? 1 : 0;
    }

    private static Split.Side side(FeatureSpool spool, List<Case> cases) {
        List<Counted> samples = new ArrayList<>();
        for (Case each : cases) {
            long row = spool.write(
                    "",
                    to -> each.features.forEach((name, value) -> to.take(
                            name,
                            value instanceof Number number
                                    ? new Feature.Numeric(number.doubleValue())
                                    : new Feature.Category(value.toString()))));
            samples.add(new Counted(samples.size() + 1, RiskSeries.NO_TIME, each.loss, row));
        }
        return new Split.Side("some", samples::forEach);
    }

    private static Explanation explain(List<Case> before, List<Case> after) {
        try (var spool = new FeatureSpool()) {
            var split = new Split(side(spool, before), side(spool, after), List.of());
            return new Slicing(spool, split, new Exclusions(DEFAULTS.defaults(), List.of()), DELTA).explanation(SERIES);
        }
    }

    /** A number, a code among the numbers, a category with rare values, and a number that is often missing. */
    private static Map<String, Object> usual(Random random) {
        Map<String, Object> features = new TreeMap<>();
        features.put("age", 18 + random.nextInt(60));
        features.put("relation", random.nextInt(18));
        features.put("country", "c" + (int) (-6 * Math.log(1 - random.nextDouble())));
        if (random.nextInt(5) > 0) {
            features.put("income", random.nextGaussian());
        }
        return features;
    }

    private static double mean(List<Case> cases, ToDoubleFunction<Case> value) {
        return cases.stream().mapToDouble(value).average().orElse(Double.NaN);
    }

    /** The definition, term by term: the excess, and its standard error from the terms as observed. */
    private static double[] excess(List<Case> before, List<Case> after, Predicate<Case> inside) {
        double base = mean(before, Case::loss);
        double share = mean(after, each -> inside.test(each) ? 1 : 0);
        ToDoubleFunction<Case> term = each -> ((inside.test(each) ? 1 : 0) - share) * (each.loss - base);
        double variance = 0;
        for (List<Case> cases : List.of(before, after)) {
            double centre = mean(cases, term);
            variance += mean(cases, each -> Math.pow(term.applyAsDouble(each) - centre, 2)) / cases.size();
        }
        return new double[] {mean(after, term) - mean(before, term), Math.sqrt(variance)};
    }

    private static Map<String, Predicate<Case>> allSlices(String field, List<Case> before) {
        Map<String, Predicate<Case>> slices = new LinkedHashMap<>();
        slices.put(field + " is missing", each -> !each.features.containsKey(field));
        List<Object> values = before.stream()
                .flatMap(each -> Stream.ofNullable(each.features.get(field)))
                .toList();
        values.stream()
                .filter(value -> !(value instanceof Double))
                .forEach(value -> slices.put(field + " = " + value, each -> value.equals(each.features.get(field))));
        double[] sorted = values.stream()
                .filter(Number.class::isInstance)
                .mapToDouble(value -> ((Number) value).doubleValue())
                .sorted()
                .toArray();
        for (int k = 1; k < 10 && sorted.length > 0; k++) {
            double cut = sorted[(int) Math.ceil(k * sorted.length / 10.0) - 1];
            slices.put(
                    field + " ≤ " + Figures.exact(cut),
                    each -> each.features.get(field) instanceof Number x && x.doubleValue() <= cut);
            slices.put(
                    field + " > " + Figures.exact(cut),
                    each -> each.features.get(field) instanceof Number x && x.doubleValue() > cut);
        }
        return slices;
    }

    @Test
    void eachFeaturesBestSliceAndItsFiguresAreThoseOfTheDefinition() {
        var random = new Random(1);
        List<Case> before = cases(2000, random, SlicingTest::usual, (features, r) -> 3 * r.nextDouble());
        List<Case> after = cases(
                1500,
                random,
                SlicingTest::usual,
                (features, r) -> 3 * r.nextDouble()
                        + ((int) features.get("age") < 30 ? 2 : 0)
                        + (features.get("relation").equals(7) ? 5 : 0)
                        + (features.get("country").equals("c1") ? 2.5 : 0)
                        + (features.containsKey("income") ? 0 : 1));

        Explanation result = explain(before, after);

        assertThat(result.slices())
                .hasSize(4)
                .isSortedAccordingTo(Comparator.comparingDouble(slice -> -slice.excess()));
        double rise = mean(after, Case::loss) - mean(before, Case::loss);
        assertThat(result.after().mean() - result.before().mean()).isCloseTo(rise, within(1e-12));
        for (Explanation.Slice slice : result.slices()) {
            var best = Collections.max(
                    allSlices(slice.field(), before).entrySet(),
                    Comparator.comparingDouble(each -> excess(before, after, each.getValue())[0]));
            Predicate<Case> inside = best.getValue();
            double[] expected = excess(before, after, inside);
            double share = mean(after, each -> inside.test(each) ? 1 : 0);
            assertThat(slice.condition()).isEqualTo(best.getKey());
            assertThat(new double[] {
                        slice.excess(),
                        slice.part(),
                        slice.shareBefore(),
                        slice.shareAfter(),
                        slice.riskBefore(),
                        slice.riskAfter()
                    })
                    .containsExactly(
                            new double[] {
                                expected[0],
                                share + expected[0] / rise,
                                mean(before, each -> inside.test(each) ? 1 : 0),
                                share,
                                mean(before.stream().filter(inside).toList(), Case::loss),
                                mean(after.stream().filter(inside).toList(), Case::loss)
                            },
                            within(1e-10));
            assertThat(slice.z()).isLessThanOrEqualTo(expected[0] / expected[1] + 1e-9);
        }
        assertThat(result.slices())
                .map(Explanation.Slice::condition)
                .contains("relation = 7", "country = c1", "income is missing");
    }

    @Test
    void theCriticalValueIsTheNormalQuantile() {
        assertThat(Contrast.critical(0.025)).isCloseTo(1.959963984540054, within(1e-12));
        assertThat(Contrast.critical(1e-6)).isCloseTo(4.753424308822899, within(1e-12));
    }

    /** With {@code gap}, the young are worse by that much both before and after, which explains no rise. */
    @ParameterizedTest
    @CsvSource({
        "1000, 1000, 0.1,   0.2,  0",
        "1000, 1000, 0.1,   0.2,  0.5",
        "1500, 1500, 0.003, 0.02, 0",
        "2000, 60,   0.01,  0.15, 0",
        "150,  3000, 0.02,  0.05, 0",
        "1000, 300,  0.5,   0.97, 0"
    })
    void aRiseThatIsSpreadEvenlyNamesNothingOnAllButDeltaOfRuns(
            int earlier, int later, double from, double to, double gap) {
        int runs = Simulation.size(25, 2000);
        var random = new Random(earlier + later);
        BiFunction<Integer, Double, List<Case>> draw = (count, rate) -> cases(
                count, random, SlicingTest::usual, errs(features -> rate + ((int) features.get("age") < 25 ? gap : 0)));

        long named = IntStream.range(0, runs)
                .filter(run -> !explain(draw.apply(earlier, from), draw.apply(later, to))
                        .slices()
                        .isEmpty())
                .count();

        Simulation.report(
                "even rise %s to %s over %d and %d, gap %s: %d of %d runs name a slice",
                from, to, earlier, later, gap, named, runs);
        // A rule that errs with a chance of just δ passes this count once in a thousand seeds.
        assertThat(named)
                .isLessThanOrEqualTo(BinomialDistribution.of(runs, DELTA).inverseSurvivalProbability(0.001));
    }

    @Test
    void aRareSliceThatHappenedToHaveNoErrorBeforeIsNotNamed() {
        // Forty samples at 2% have no error nearly half the time.
        List<Case> before = IntStream.range(0, 40_000)
                .mapToObj(i -> new Case(Map.of("shop", i % 1000 == 1 ? "rare" : "usual"), i % 50 == 0 ? 1 : 0))
                .toList();
        List<Case> after = IntStream.range(0, 2000)
                .mapToObj(i -> new Case(Map.of("shop", "usual"), i % 20 == 0 ? 1 : 0))
                .toList();
        double[] observed = excess(before, after, each -> each.features.containsValue("rare"));

        assertThat(observed[0] / observed[1]).isGreaterThan(6);
        assertThat(explain(before, after).finding()).isEqualTo(Finding.SPREAD_EVENLY);
    }

    @Test
    void aSliceThatGotWorseIsFoundAlthoughTheWholeHardlyRose() {
        var random = new Random(2);
        Explanation result = explain(
                cases(5000, random, SlicingTest::usual, errs(features -> 0.1)),
                cases(
                        5000,
                        random,
                        SlicingTest::usual,
                        errs(features -> features.get("country").equals("c15") ? 0.8 : 0.1)));

        assertThat(result.slices()).map(Explanation.Slice::condition).containsExactly("country = c15");
    }

    @Test
    void aBadSliceThatGrewIsFound() {
        var random = new Random(3);
        BiFunction<Integer, Double, List<Case>> draw = (count, share) -> cases(
                count,
                random,
                r -> Map.of("app", r.nextDouble() < share ? "old" : "v" + r.nextInt(4), "x", r.nextGaussian()),
                errs(features -> features.get("app").equals("old") ? 1 : 0));

        Explanation.Slice first =
                explain(draw.apply(2000, 0.1), draw.apply(2000, 0.3)).slices().get(0);

        assertThat(first.condition()).isEqualTo("app = old");
        assertThat(List.of(first.riskBefore(), first.riskAfter()))
                .allSatisfy(risk -> assertThat(risk).isCloseTo(1, within(1e-9)));
    }

    @Test
    void aFeatureThatWentMissingEverywhereIsAShiftSinceItCanHaveNoExcess() {
        var random = new Random(4);
        Explanation result = explain(
                cases(
                        2000,
                        random,
                        r -> Map.of("x", r.nextGaussian(), "score", r.nextGaussian()),
                        errs(features -> 0.1)),
                cases(2000, random, r -> Map.of("x", r.nextGaussian()), errs(features -> 0.3)));

        assertThat(result.finding()).isEqualTo(Finding.SPREAD_EVENLY);
        assertThat(result.shifts()).map(Explanation.Slice::condition).containsExactly("score is missing");
    }

    @Test
    void aFallNamesNothingEvenIfOneSliceGotWorse() {
        var random = new Random(5);
        Explanation result = explain(
                cases(2000, random, SlicingTest::usual, errs(features -> 0.3)),
                cases(
                        2000,
                        random,
                        SlicingTest::usual,
                        errs(features -> features.get("relation").equals(3) ? 0.9 : 0.1)));

        assertThat(result.finding()).isEqualTo(Finding.NO_RISE);
        assertThat(result.slices()).isEmpty();
        assertThat(result.summary()).startsWith("There is no rise to explain");
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-200, 1e200})
    void theUnitOfTheLossChangesNothing(double unit) {
        BiFunction<Double, Double, List<Case>> draw = (scale, extra) -> cases(
                500,
                new Random(6),
                SlicingTest::usual,
                (features, random) -> scale * (random.nextDouble() + (features.containsKey("income") ? 0 : extra)));

        Explanation.Slice plain =
                explain(draw.apply(1.0, 0.0), draw.apply(1.0, 1.0)).slices().get(0);
        Explanation.Slice scaled =
                explain(draw.apply(unit, 0.0), draw.apply(unit, 1.0)).slices().get(0);

        assertThat(scaled.condition()).isEqualTo("income is missing");
        assertThat(scaled.z()).isCloseTo(plain.z(), within(1e-9));
        assertThat(scaled.riskAfter() / unit).isCloseTo(plain.riskAfter(), within(1e-9));
    }

    @Test
    void namesOfFeaturesPastTheLimitAreLeftOutAndThatIsSaid() {
        var random = new Random(7);
        Function<Random, Map<String, Object>> features =
                r -> Map.of("seen" + r.nextLong(), 1, "shop", "s" + r.nextInt(4));

        Explanation result = explain(
                cases(6000, random, features, errs(each -> 0.1)),
                cases(6000, random, features, errs(each -> each.containsValue("s2") ? 0.5 : 0.1)));

        assertThat(result.slices()).map(Explanation.Slice::condition).containsExactly("shop = s2");
        assertThat(result.features()).isEqualTo(FeatureSpool.MOST_FEATURES);
        assertThat(result.notes()).anyMatch(note -> note.contains("more than 10,000 names of features"));
    }
}
