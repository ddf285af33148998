package dev.ville.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes the files of {@code examples/}: the log of an invented model that predicts whether a delivery will be late.
 * {@link Random} and {@link StrictMath} are specified to the bit, so every JDK makes the same bytes.
 */
public final class Examples {
    private static final List<String> CITIES = List.of("Bern", "Graz", "Lyon", "Oslo");
    private static final String NOWHERE = "";
    private static final String INPUTS = "id,release,city,km,rain,prediction";
    private static final int WEEK = 1_500;

    private final Random random = new Random(1);
    private int lastId;

    private record Delivery(int id, String release, String city, int km, int rain, int prediction, int label) {
        String unlabelled() {
            return id + "," + release + "," + city + "," + km + "," + rain + "," + prediction;
        }
    }

    private Examples() {}

    /** Writes the files into the folder that is named. */
    public static void main(String[] args) throws IOException {
        for (var file : files().entrySet()) {
            Files.writeString(Path.of(args[0], file.getKey()), file.getValue());
        }
    }

    /** The text of each file, by name. */
    static Map<String, String> files() {
        var log = new Examples();
        Map<String, String> files = new LinkedHashMap<>();
        files.put("reference.csv", labelled(log.deliveries(3_000, "v1", NOWHERE, NOWHERE)));
        files.put(
                "predictions.csv",
                labelled(Stream.of(
                                log.deliveries(2_000, "v1", NOWHERE, NOWHERE),
                                log.deliveries(2_000, "v1", "Lyon", NOWHERE))
                        .flatMap(List::stream)
                        .toList()));
        List<Delivery> first = log.deliveries(WEEK, "v1", NOWHERE, NOWHERE);
        files.put("week1.csv", table(INPUTS, first, Delivery::unlabelled));
        files.put("week1-labels.csv", table("id,label", first, row -> row.id() + "," + row.label()));
        files.put("week2.csv", labelled(log.deliveries(WEEK, "v1", "Oslo", NOWHERE)));
        files.put("week3.csv", labelled(log.deliveries(WEEK - 100, "v1", "Oslo", NOWHERE)));
        files.put("week4.csv", labelled(log.deliveries(WEEK, "v2", "Oslo", "Oslo")));
        return files;
    }

    /** Road works slow down the city {@code slow}, and the model allows for road works in the city {@code known}. */
    private List<Delivery> deliveries(int count, String release, String slow, String known) {
        return IntStream.range(0, count)
                .mapToObj(unused -> {
                    String city = CITIES.get(random.nextInt(CITIES.size()));
                    int km = 1 + random.nextInt(12);
                    int rain = random.nextInt(4) == 0 ? 1 : 0;
                    double usualLogit = 1.5 * (km - 9.5 + 2 * rain);
                    double trueLogit = usualLogit + (city.equals(slow) ? 12 : 0);
                    double modelLogit = usualLogit + (city.equals(known) ? 12 : 0);
                    boolean late = random.nextDouble() < 1 / (1 + StrictMath.exp(-trueLogit));
                    return new Delivery(++lastId, release, city, km, rain, modelLogit > 0 ? 1 : 0, late ? 1 : 0);
                })
                .toList();
    }

    private static String labelled(List<Delivery> rows) {
        return table(INPUTS + ",label", rows, row -> row.unlabelled() + "," + row.label());
    }

    private static String table(String header, List<Delivery> rows, Function<Delivery, String> line) {
        return rows.stream().map(line).collect(Collectors.joining("\n", header + "\n", "\n"));
    }
}
