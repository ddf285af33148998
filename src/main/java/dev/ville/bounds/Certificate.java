package dev.ville.bounds;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A PAC-Bayes bound on the risk of a randomised predictor, from D independent draws of it on each covered sample.
 *
 * <p>Two steps take δ/2 each. The first bounds the mean of E_Q ℓ over the covered samples from the n·D scores. The
 * second takes n times that as its S, and pays KL(Q‖P). A bounded loss uses {@code bernoulli} in both steps. An
 * unbounded one uses {@code second-moment}, under a σ declared for the average over Q, and pays ln 16 more because the
 * second step must hold for each of the first step's bets.
 *
 * <p>Where E_Q ℓ is known for each sample, an {@linkplain #exact exact} certificate has no first step, and the second takes
 * all of δ.
 */
public final class Certificate {
    /** {@link #save} writes this many bytes. */
    public static final int BYTES = 88;

    /** Finer than a series', since the second step widens what the first one loses. */
    private static final double TOLERANCE = 2e-8;

    private final LossRange range;
    private final double unit;
    private final int draws;
    private final boolean exact;
    private final double kl;
    private final double delta;
    private final Moments scores;

    private final Tangent ofScores = new Tangent(TOLERANCE);
    private final Tangent ofRisk = new Tangent(TOLERANCE);
    private long scoredTotalAt = -1;
    private double scoredTotal;

    /** The range must be bounded or declare an rms-limit. */
    public Certificate(LossRange range, int draws, double kl, double delta) {
        this(range, draws, false, kl, delta);
    }

    /** A certificate that takes one score for each sample: E_Q ℓ itself, such as the loss of fixed weights. */
    public static Certificate exact(LossRange range, double kl, double delta) {
        return new Certificate(range, 1, true, kl, delta);
    }

    private Certificate(LossRange range, int draws, boolean exact, double kl, double delta) {
        RiskBounds.requireProbability(delta);
        if (range instanceof LossRange.Unbounded unbounded && unbounded.rmsLimit() == null) {
            throw new IllegalArgumentException("a certificate needs a bounded loss or an rms-limit");
        }
        if (draws < 1) {
            throw new IllegalArgumentException("a certificate needs at least one draw per sample, not " + draws);
        }
        var family = new Family(range, null);
        this.range = range;
        this.unit = family.unit();
        this.draws = draws;
        this.exact = exact;
        this.kl = kl;
        this.delta = delta;
        this.scores = new Moments(family.firstCentre());
    }

    /** Takes the D scores of one sample. */
    public void add(double[] sampleScores) {
        if (sampleScores.length != draws) {
            throw new IllegalArgumentException(draws + " scores are needed, not " + sampleScores.length);
        }
        for (double score : sampleScores) {
            if (!range.admits(score)) {
                throw new IllegalArgumentException("the score " + score + " lies outside " + range);
            }
        }
        for (double score : sampleScores) {
            scores.add(score / unit);
        }
    }

    /** The number of covered samples. */
    public long n() {
        return scores.n() / draws;
    }

    public double mean() {
        return unit * (scores.total() / (double) scores.n());
    }

    public double quadraticVariation() {
        return unit * unit * scores.quadraticVariation() / draws;
    }

    public double predictableVariation() {
        return unit * unit * scores.predictableVariation() / draws;
    }

    /** The certificate: NaN at n = 0, and infinite while the scores' root mean square is above a declared limit. */
    public double upper() {
        if (n() == 0) {
            return Double.NaN;
        }
        if (range instanceof LossRange.Unbounded unbounded
                && unbounded.rmsLimit() != null
                && Math.sqrt(scores.squares() / (double) scores.n()) > unbounded.rmsLimit()) {
            return Double.POSITIVE_INFINITY;
        }
        if (exact) {
            return unit * step(range, ofRisk, (double) n(), scores.total(), kl, delta);
        }
        return unit * secondStep(range, ofRisk, (double) n(), scoredTotal(), kl, delta);
    }

    /**
     * The [M] + ⟨M⟩ bound. The scores' own S₂ only estimates Σ E_Q ℓ², so the first step's S stands in for it, as
     * ℓ² ≤ ℓ on [0, 1] allows. An unbounded loss has no such stand-in, and this bound is infinite.
     */
    public double variationUpper() {
        if (n() == 0) {
            return Double.NaN;
        }
        return range instanceof LossRange.Unbounded
                ? Double.POSITIVE_INFINITY
                : unit * RiskBounds.variationUpper((double) n(), scoredTotal(), scoredTotal(), delta, kl);
    }

    /** What {@link #upper} would be after n samples whose scores have this mean: the objective of training. */
    public static double forecast(LossRange range, long n, int draws, double mean, double kl, double delta) {
        double unit = new Family(range, null).unit();
        double count = (double) n * draws;
        double scored = (double) n * step(range, null, count, count * mean / unit, 0, delta / 2);
        return unit * secondStep(range, null, (double) n, scored, kl, delta);
    }

    public void save(ByteBuffer out) {
        scores.save(out);
    }

    /** Replaces the sums by those that a certificate with the same range and draws saved. */
    public void load(ByteBuffer in) {
        scores.load(in);
        scoredTotalAt = -1;
        if (scores.n() < 0
                || scores.n() % draws != 0
                || !(scores.total() >= 0 && Double.isFinite(scores.total() + scores.squares()))) {
            throw new IllegalArgumentException("the saved sums are not those of " + draws + " scores per sample");
        }
    }

    private double scoredTotal() {
        if (exact) {
            return scores.total();
        }
        if (scoredTotalAt != scores.n()) {
            scoredTotal = (double) n() * step(range, ofScores, (double) scores.n(), scores.total(), 0, delta / 2);
            scoredTotalAt = scores.n();
        }
        return scoredTotal;
    }

    private static double secondStep(
            LossRange range, @Nullable Tangent tangent, double n, double total, double kl, double delta) {
        return step(
                range, tangent, n, total, range instanceof LossRange.Unbounded ? kl + Bets.LOG_COUNT : kl, delta / 2);
    }

    /** Without a tangent the bound is solved, and so is smooth enough to differentiate. */
    private static double step(
            LossRange range, @Nullable Tangent tangent, double n, double total, double kl, double delta) {
        if (range instanceof LossRange.Unbounded unbounded && unbounded.rmsLimit() != null) {
            return RiskBounds.secondMomentUpper(n, total, unbounded.rmsLimit(), delta, kl);
        }
        return tangent == null
                ? RiskBounds.bernoulliUpper(n, total, delta, kl)
                : tangent.bernoulliUpper(n, Math.min(n, total), delta, kl);
    }
}
