package dev.ville;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded samples as JSON. The label is the sign of x; the served model errs with the given chances. */
public final class Samples {
    private Samples() {}

    public static List<String> drifting(String monitor, int count, double before, int change, double after) {
        var random = new Random(monitor.hashCode());
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    double x = random.nextGaussian();
                    boolean wrong = random.nextDouble() < (i < change ? before : after);
                    return String.format(
                            Locale.ROOT,
                            "{\"monitor\":\"%s\",\"time\":%d,\"features\":{\"x\":%.4f},\"prediction\":%d,\"label\":%d}",
                            monitor,
                            1_772_366_400L + i,
                            x,
                            (x > 0) != wrong ? 1 : 0,
                            x > 0 ? 1 : 0);
                })
                .toList();
    }
}
