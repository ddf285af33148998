package dev.ville.model.posterior;

import dev.ville.bounds.Claim;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.Served;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.TrainableLoss;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.AhrensDieterMarsagliaTsangGammaSampler;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.jspecify.annotations.Nullable;

/**
 * Scores a randomised predictor on samples, in plain Java. The draws depend on the seed and the sample's index alone,
 * so a sample that is processed again scores the same. Not safe for use by several threads.
 */
public final class Scorer {
    /** One sample's scores. The next sample overwrites them. */
    public static final class Scores {
        final double[] losses;
        double squaredGradient;
        private double deployed;
        private double atTop;

        Scores(int draws) {
            losses = new double[draws];
        }

        /** The share of draws whose loss is the top one. */
        public double atTop() {
            return atTop;
        }

        /** The clipped losses of the D draws, or their one exact mean. */
        public double[] losses() {
            return losses;
        }

        /** ‖∇ℓ‖² at one more draw, for the loss in units of its limit. Zero-one loss has its smooth stand-in's. */
        public double squaredGradient() {
            return squaredGradient;
        }

        /** The loss of the mean weights, before clipping. */
        public double deployed() {
            return deployed;
        }
    }

    /** Stands in for a squared gradient that has overflowed. It makes a bound as vacuous, and keeps the sums finite. */
    private static final double STEEPEST = 1e200;

    private final Model model;
    private final Weights weights;
    private final LimitedLoss limits;
    private final TrainableLoss loss;
    private final long seed;
    private final Forward forward;
    private final @Nullable ExactMean exactMean;
    private final List<Forward> states;
    private final boolean[] loaded;
    private final double[] classScores;
    private final double[] scoreGradient;
    private final double[] outputGradient;
    private final Scores scores;

    public Scorer(Posterior posterior) {
        this(
                posterior.model(),
                posterior.weights(),
                posterior.loss(),
                posterior.draws(),
                posterior.exact(),
                Seeds.of(Seeds.Purpose.SCORING, posterior.monitor(), posterior.version()));
    }

    /** With {@code exact}, a sample's one score is its mean over the weights. */
    public Scorer(Model model, Weights weights, LossSettings settings, int draws, boolean exact, long seed) {
        if (exact && (draws != 1 || !(weights instanceof Weights.Dirac || weights instanceof GaussianWeights))) {
            throw new IllegalArgumentException(
                    "only Gaussian or fixed weights have an exact mean, and it is one score");
        }
        this.model = model;
        this.weights = weights;
        this.seed = seed;
        limits = new LimitedLoss(settings);
        loss = model.target().loss(limits);
        exactMean = exact && weights instanceof GaussianWeights ? new ExactMean(model, limits) : null;
        forward = new Forward(model, weights, weights.variance(0) > 0);
        states = weights instanceof Weights.Sampled sampled
                ? sampled.states().stream()
                        .map(state -> new Forward(model, state, false))
                        .toList()
                : List.of();
        loaded = new boolean[states.size()];
        classScores = new double[model.target().scores()];
        scoreGradient = new double[classScores.length];
        outputGradient = new double[model.target().outputs()];
        scores = new Scores(draws);
    }

    /** A label that the model cannot predict scores the top loss. */
    public Scores score(Example example) {
        double label = model.target().encode(example.label());
        if (Double.isNaN(label)) {
            Arrays.fill(scores.losses, limits.capped(Double.POSITIVE_INFINITY));
            scores.squaredGradient = 0;
            scores.atTop = 1;
            scores.deployed = limits.clip() == null ? scores.losses[0] : Double.POSITIVE_INFINITY;
            return scores;
        }
        FeatureEncoder.Inputs inputs = model.encoder().encode(example.features());
        forward.load(inputs);
        Arrays.fill(loaded, false);
        UniformRandomProvider random = Seeds.stream(seed, example.index());
        var noise = ZigguratSampler.NormalizedGaussian.of(random);
        if (exactMean == null) {
            scores.atTop = 0;
            for (int draw = 0; draw < scores.losses.length; draw++) {
                scores.losses[draw] = limits.capped(lossOf(pick(inputs, random).draw(noise, scale(random)), label));
                scores.atTop += scores.losses[draw] >= limits.range().max() ? 1.0 / scores.losses.length : 0;
            }
        } else {
            double centre = forward.centre()[0];
            scores.losses[0] = exactMean.of(centre, forward.deviation(), label);
            scores.atTop = exactMean.atTop(centre, forward.deviation(), label);
        }
        double steepness = pick(inputs, random).squaredGradient(noise, scale(random), each -> slope(each, label));
        scores.squaredGradient = steepness <= STEEPEST ? steepness : STEEPEST;
        scores.deployed = lossOf(forward.centre(), label);
        return scores;
    }

    /** What the mean weights say of these features. */
    public Served output(Map<String, Feature> features) {
        forward.load(model.encoder().encode(features));
        model.target().toScores(forward.centre(), classScores);
        return model.target().output(classScores);
    }

    private Forward pick(FeatureEncoder.Inputs inputs, UniformRandomProvider random) {
        if (states.isEmpty()) {
            return forward;
        }
        int state = random.nextInt(states.size());
        if (!loaded[state]) {
            states.get(state).load(inputs);
            loaded[state] = true;
        }
        return states.get(state);
    }

    private double scale(UniformRandomProvider random) {
        return weights instanceof Weights.Student student ? studentScale(student.degrees(), random) : 1;
    }

    /** √(p/u) with u ~ χ²(p), which turns a Gaussian draw into a Student one. */
    public static double studentScale(double degrees, UniformRandomProvider random) {
        double chiSquared = AhrensDieterMarsagliaTsangGammaSampler.of(random, degrees / 2, 2)
                .sample();
        return Math.min(Weights.LARGEST, Math.sqrt(degrees / chiSquared));
    }

    private double[] slope(double[] outputs, double label) {
        double value = lossOf(outputs, label);
        loss.gradient(classScores, label, scoreGradient);
        model.target().toOutputGradient(scoreGradient, outputGradient);
        double factor = limits.capped(value) < value ? 0 : 1 / Claim.unit(limits.range());
        for (int k = 0; k < outputGradient.length; k++) {
            outputGradient[k] = factor == 0 ? 0 : factor * outputGradient[k];
        }
        return outputGradient;
    }

    private double lossOf(double[] outputs, double label) {
        model.target().toScores(outputs, classScores);
        return loss.of(classScores, label);
    }
}
