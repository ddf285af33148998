package dev.ville.model.posterior;

import dev.ville.model.Example;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.TrainableLoss;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The predictor that ignores the features: the best constant on some samples. A posterior that is no better has learned
 * nothing, however low its risk.
 *
 * @param scores what it gives the loss for every sample
 */
public record Trivial(List<Double> scores) {
    /** A clipped loss is least at neither the mean nor the median, so this many quantiles are tried. */
    private static final int QUANTILES = 100;

    /** A lead in logits that leaves the other classes no probability to speak of. */
    private static final double SURE = 40;

    public Trivial {
        scores = List.copyOf(scores);
        if (!scores.stream().allMatch(Double::isFinite)) {
            throw new IllegalArgumentException("a score of the trivial predictor is not finite");
        }
    }

    /** Some of the samples must have a label that the model can predict. */
    public static Trivial best(Target target, LossSettings settings, List<Example> examples) {
        var limits = new LimitedLoss(settings);
        TrainableLoss loss = target.loss(limits);
        double[] labels = examples.stream()
                .mapToDouble(example -> target.encode(example.label()))
                .filter(Double::isFinite)
                .sorted()
                .toArray();
        Map<Double, Long> counts = Arrays.stream(labels)
                .boxed()
                .collect(Collectors.groupingBy(label -> label, TreeMap::new, Collectors.counting()));
        Stream<double[]> constants =
                target instanceof Target.Classes ? classes(target.scores(), counts, settings.alpha()) : numbers(labels);
        double[] best = constants
                .map(scores -> Map.entry(
                        scores,
                        counts.entrySet().stream()
                                .mapToDouble(label -> label.getValue() * limits.capped(loss.of(scores, label.getKey())))
                                .sum()))
                .min(Map.Entry.comparingByValue())
                .orElseThrow()
                .getKey();
        return new Trivial(Arrays.stream(best).boxed().toList());
    }

    /**
     * The classes' frequencies, which are best under the Brier score and log loss; each class for sure; and ties among the
     * commonest classes with the lead that the margin loss asks for.
     */
    private static Stream<double[]> classes(int classes, Map<Double, Long> counts, double alpha) {
        IntToDoubleFunction count = k -> counts.getOrDefault((double) k, 0L);
        List<Integer> commonestFirst = IntStream.range(0, classes)
                .boxed()
                .sorted(Comparator.comparingDouble(k -> -count.applyAsDouble(k)))
                .toList();
        Stream<double[]> frequencies =
                Stream.of(scores(classes, k -> Math.max(-SURE, StrictMath.log(count.applyAsDouble(k)))));
        Stream<double[]> sure = commonestFirst.stream().map(one -> scores(classes, k -> k == one ? SURE : 0));
        Stream<double[]> ties = IntStream.rangeClosed(1, Math.min(classes, QUANTILES))
                .mapToObj(tied -> scores(classes, k -> commonestFirst.indexOf(k) < tied ? 1 / alpha : 0));
        return Stream.of(frequencies, sure, ties).flatMap(each -> each);
    }

    private static double[] scores(int classes, IntToDoubleFunction score) {
        return IntStream.range(0, classes).mapToDouble(score).toArray();
    }

    private static Stream<double[]> numbers(double[] sorted) {
        DoubleStream quantiles = IntStream.rangeClosed(0, QUANTILES)
                .mapToDouble(q -> sorted[(int) ((sorted.length - 1L) * q / QUANTILES)]);
        DoubleStream mean = DoubleStream.of(
                Arrays.stream(sorted).map(label -> label / sorted.length).sum());
        return DoubleStream.concat(mean, quantiles).distinct().mapToObj(value -> new double[] {value});
    }

    private double[] array() {
        return scores.stream().mapToDouble(Double::doubleValue).toArray();
    }

    /** From a label to the clipped loss. A label that the model cannot predict scores the top loss, as it does for the model. */
    public ToDoubleFunction<String> losses(Target target, LimitedLoss limits) {
        TrainableLoss loss = target.loss(limits);
        double[] constant = array();
        return label -> {
            double encoded = target.encode(label);
            return limits.capped(Double.isNaN(encoded) ? Double.POSITIVE_INFINITY : loss.of(constant, encoded));
        };
    }

    /** The class of its highest score, or its number. */
    public String prediction(Target target) {
        return Objects.requireNonNull(target.output(array()).prediction());
    }
}
