package dev.ville.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.Json;
import java.util.Random;

/**
 * A seeded stream whose true risk is known. Two standardised features are Gaussian; the label says on which side of a
 * line they lie, and is flipped with chance ε. The served model keeps the first line while the true one turns by an
 * angle θ, so its error rate is ε + (1 − 2ε) θ/π.
 */
public final class DemoStream {
    public static final long DRIFT_START = 10_000;
    static final long DRIFT_END = 35_000;

    private static final long CYCLE = 50_000;
    private static final double NOISE = 0.05;
    private static final double DRIFTED_ANGLE = Math.PI / 3;
    private static final String[] PLANS = {"basic", "plus", "team"};

    private final Random random;
    private long count;

    public DemoStream(long seed) {
        random = new Random(seed);
    }

    /** The served model's chance of an error on sample t, from 1. */
    public static double risk(long t) {
        return NOISE + (1 - 2 * NOISE) * angle(t) / Math.PI;
    }

    private static double angle(long t) {
        long phase = (t - 1) % CYCLE;
        return phase >= DRIFT_START && phase < DRIFT_END ? DRIFTED_ANGLE : 0;
    }

    public ObjectNode next() {
        double angle = angle(++count);
        double x = random.nextGaussian();
        double y = random.nextGaussian();
        boolean label = (x * Math.cos(angle) + y * Math.sin(angle) > 0) != (random.nextDouble() < NOISE);
        ObjectNode sample = Json.MAPPER.createObjectNode();
        sample.putObject("features")
                .put("idle_days", 30 + 7 * x)
                .put("monthly_bill", 4000 + 900 * y)
                .put("plan", PLANS[random.nextInt(PLANS.length)]);
        return sample.put("prediction", x > 0 ? 1 : 0).put("label", label ? 1 : 0);
    }
}
