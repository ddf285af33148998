package dev.ville.model.posterior;

import dev.ville.bounds.Claim;
import dev.ville.bounds.Guarantee;
import dev.ville.bounds.LossRange;
import dev.ville.bounds.RiskClaim;
import dev.ville.bounds.Shares;
import java.nio.ByteBuffer;

/**
 * The sums of a posterior's scores that its {@link Claim}, its flatness and its QSB ratio need. Err is a sample's loss
 * averaged over the posterior.
 */
public final class Evidence {
    /** {@link #save} writes this many bytes. */
    public static final int BYTES = 56;

    private final double unit;
    private final int block;
    private long n;
    private double errors;
    private double squaredErrors;
    private double squaredGradients;

    /** The same sums at the last multiple of the block. */
    private long markN;

    private double markErrors;
    private double markGradients;

    /** In a stream, a claim that is not anytime is looked at only every {@code block} samples. */
    public Evidence(LossRange range, int block) {
        this.unit = Claim.unit(range);
        this.block = block;
    }

    public void add(Scorer.Scores scores) {
        double sum = 0;
        double squares = 0;
        for (double loss : scores.losses) {
            sum += loss / unit;
            squares += (loss / unit) * (loss / unit);
        }
        double draws = scores.losses.length;
        n++;
        errors += sum / draws;
        // Products of different draws estimate Err² without the draws' own variance.
        squaredErrors += draws == 1 ? squares : Math.max(0, sum * sum - squares) / (draws * (draws - 1));
        squaredGradients += scores.squaredGradient;
        if (n % block == 0) {
            markN = n;
            markErrors = errors;
            markGradients = squaredGradients;
        }
    }

    public long n() {
        return n;
    }

    public double mean() {
        return unit * (errors / (double) n);
    }

    public double squaredGradient() {
        return squaredGradients / (double) n;
    }

    /** c_P · E‖∇ℓ‖², for the loss in units of its limit; NaN if the posterior has no Poincaré constant. */
    public double flatness(Weights weights) {
        return weights.poincare() * squaredGradient();
    }

    /** Σ Err² / Σ Err, in units of the loss's limit: the least C that the samples allow. It is 0 if no draw erred. */
    public double qsbRatio() {
        return errors > 0 ? squaredErrors / errors : 0;
    }

    /** The number of samples that {@link #streamUpper} is about. */
    public long streamN(RiskClaim claim) {
        return claim.inequality().guarantee() == Guarantee.ANYTIME ? n : markN;
    }

    /** The claim in a stream: now if it is anytime, else at the last whole block, with that block's share of δ. */
    public double streamUpper(RiskClaim claim, double delta) {
        if (streamN(claim) == 0) {
            return Double.NaN;
        }
        if (claim.inequality().guarantee() == Guarantee.ANYTIME) {
            return claim.upper(n, mean(), squaredGradient(), delta);
        }
        return claim.upper(
                markN,
                unit * (markErrors / (double) markN),
                markGradients / (double) markN,
                delta * Shares.share(markN / block, 10));
    }

    public void save(ByteBuffer out) {
        out.putLong(n).putDouble(errors).putDouble(squaredErrors).putDouble(squaredGradients);
        out.putLong(markN).putDouble(markErrors).putDouble(markGradients);
    }

    public void load(ByteBuffer in) {
        n = in.getLong();
        errors = sum(in);
        squaredErrors = sum(in);
        squaredGradients = sum(in);
        markN = in.getLong();
        markErrors = sum(in);
        markGradients = sum(in);
        if (n < 0 || markN != n - n % block) {
            throw new IllegalArgumentException("the saved sums are not those of blocks of " + block + " samples");
        }
    }

    private static double sum(ByteBuffer in) {
        double sum = in.getDouble();
        if (!(sum >= 0 && Double.isFinite(sum))) {
            throw new IllegalArgumentException("a saved sum is negative or not finite");
        }
        return sum;
    }
}
