package dev.ville.bench;

import dev.ville.engine.Rig;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The bytes that one record puts into the store of states, beside all that its monitor has there. */
final class StateSizes {
    private static final int BEFORE = 6000;
    private static final int MEASURED = 1000;

    private StateSizes() {}

    static void run() {
        var random = new SplittableRandom(1);
        Supplier<String> output = () -> random.nextInt(10) == 0 ? "0" : "1";
        IntFunction<String> models = challengers -> "{'label': 1, 'prediction': " + output.get() + ", 'predictions': {"
                + IntStream.range(0, challengers)
                        .mapToObj(i -> "'v" + i + "': " + output.get())
                        .collect(Collectors.joining(", "))
                + "}}";
        Supplier<String> segmented =
                () -> "{'label': 1, 'prediction': " + output.get() + ", 's': " + random.nextInt(100) + "}";
        measure("one model", "", () -> models.apply(0), () -> models.apply(0));
        measure("one of 100 segments", "segment-by: s", segmented, segmented);
        measure("all of 16 models", "", () -> models.apply(15), () -> models.apply(15));
        measure("2 of 16 models", "", () -> models.apply(15), () -> models.apply(1));
        measure(
                "a prediction that waits, beside 16 models",
                "",
                () -> models.apply(15),
                () -> "{'id': " + random.nextLong() + ", 'prediction': 1}");
    }

    private static void measure(String what, String settings, Supplier<String> earlier, Supplier<String> record) {
        var rig = new Rig("threshold: 0.15, " + settings);
        Stream.generate(earlier)
                .limit(BEFORE)
                .forEach(each -> rig.send(each).bounds.clear());
        long written = 0;
        for (int i = 0; i < MEASURED; i++) {
            Map<String, byte[]> before = new HashMap<>(rig.states);
            rig.send(record.get());
            written += rig.states.entrySet().stream()
                    .filter(entry -> entry.getValue() != before.get(entry.getKey()))
                    .mapToInt(entry -> entry.getValue().length)
                    .sum();
        }
        Benchmarks.print(
                "Bytes of state written for " + what,
                (double) written / MEASURED,
                "the monitor's whole state",
                rig.states.values().stream().mapToInt(bytes -> bytes.length).sum());
    }
}
