package dev.ville.plan;

import dev.ville.bounds.LossRange;
import dev.ville.bounds.RiskBounds;
import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.SeriesSettings;
import dev.ville.bounds.Shares;
import dev.ville.bounds.State;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Simulates a series on independent losses that are either 0 or the top loss. No loss in the range varies more, so
 * smoother ones need fewer samples.
 */
public final class Plan {
    /** The streams' steps in all, which keeps a plan within seconds. */
    private static final long STEPS = 10_000_000;

    private static final int MOST_STREAMS = 401;
    private static final int LEAST_STREAMS = 11;
    private static final int WINDOWS_WATCHED = 4;

    /** Each later start of the recent range has less of δ. This one comes after 200 windows. */
    private static final int LATE_START = 1000;

    /** The normal distribution's 99th percentile. */
    private static final double RARE_DEVIATION = 2.326;

    public static final int LARGEST_WINDOW = 2_000_000;

    /** Numbers of samples that half of the streams, and nine in ten, needed at most; null if more than were watched. */
    public record Delay(@Nullable Long median, @Nullable Long ninetieth) {
        static Delay of(long[] delays) {
            long[] sorted = LongStream.of(delays).sorted().toArray();
            return new Delay(finite(sorted[sorted.length / 2]), finite(sorted[sorted.length * 9 / 10]));
        }

        private static @Nullable Long finite(long delay) {
            return delay == Long.MAX_VALUE ? null : delay;
        }
    }

    public record Detection(Delay spike, Delay burn, Delay breach) {}

    private final SeriesSettings settings;
    private final double threshold;
    private final double risk;
    private final SplittableRandom random = new SplittableRandom(1);

    /** For losses that only a burn still waits for, so that the allowance changes no other figure. */
    private final SplittableRandom onward = new SplittableRandom(2);

    public Plan(SeriesSettings settings, double threshold, double risk) {
        this.settings = settings;
        this.threshold = threshold;
        this.risk = risk;
    }

    public int streams() {
        return (int) Math.max(LEAST_STREAMS, Math.min(MOST_STREAMS, STEPS / watched()));
    }

    public long watched() {
        return (long) WINDOWS_WATCHED * settings.window();
    }

    public Delay toCertify() {
        return Delay.of(LongStream.range(0, streams())
                .map(unused -> {
                    var series = new RiskSeries(settings);
                    while (series.n() < watched()) {
                        series.add(loss(risk, random));
                        if (series.state() == State.CERTIFIED) {
                            return series.n();
                        }
                    }
                    return Long.MAX_VALUE;
                })
                .toArray());
    }

    /** The rise comes once the window is full, anywhere within a block. */
    public Detection toSee(double risen) {
        long[] spikes = never();
        long[] burns = never();
        long[] breaches = never();
        for (int stream = 0; stream < spikes.length; stream++) {
            var series = new RiskSeries(settings);
            for (long left = settings.window() + random.nextLong(settings.block()); left > 0; left--) {
                series.add(loss(risk, random));
            }
            for (long n = 1; n <= watched(); n++) {
                boolean othersSeen = Math.max(spikes[stream], breaches[stream]) <= n;
                if (othersSeen && burns[stream] <= n) {
                    break;
                }
                series.add(loss(risen, othersSeen ? onward : random));
                spikes[stream] = series.spike() ? Math.min(n, spikes[stream]) : spikes[stream];
                burns[stream] = series.burn() ? Math.min(n, burns[stream]) : burns[stream];
                breaches[stream] = series.state() == State.BREACHED ? Math.min(n, breaches[stream]) : breaches[stream];
            }
        }
        return new Detection(Delay.of(spikes), Delay.of(burns), Delay.of(breaches));
    }

    private long[] never() {
        long[] delays = new long[streams()];
        Arrays.fill(delays, Long.MAX_VALUE);
        return delays;
    }

    /** The least window, in steps of a twentieth, that leaves a long-running monitor certified 99% of the time. */
    public OptionalLong steadyWindow() {
        double top = settings.range().max();
        double chance = risk / top;
        double delta = settings.delta() * Shares.share(LATE_START, 10) / 2;
        for (double n = 100; n <= 1e9; n *= 1.05) {
            double spread = n * chance * (1 - chance);
            double total = Math.min(n, n * chance + RARE_DEVIATION * Math.sqrt(spread));
            double upper = settings.range() instanceof LossRange.Binary
                    ? RiskBounds.bernoulliUpper(n, total, delta, 0)
                    : RiskBounds.bernsteinUpper(n, total, total * (1 - total / n), delta, 0);
            if (top * upper <= threshold) {
                return OptionalLong.of(new BigDecimal(n)
                        .round(new MathContext(2, RoundingMode.CEILING))
                        .longValue());
            }
        }
        return OptionalLong.empty();
    }

    private double loss(double mean, SplittableRandom source) {
        double top = settings.range().max();
        return source.nextDouble() * top < mean ? top : 0;
    }
}
