package dev.ville.model.posterior;

import dev.ville.model.Feature;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns named features into a model's inputs: a constant 1, then for each column its scaled number and one
 * indicator per known category. Whatever is missing or unknown adds nothing, so every sample can be scored.
 */
public final class FeatureEncoder {
    /** Standardised numbers are held within this many deviations, so that one wild value cannot decide alone. */
    public static final double FARTHEST = 6;

    /** Before its log-odds are taken, a probability is held this far from 0 and 1. */
    public static final double LEAST_PROBABILITY = 1e-4;

    /** What is done to the numbers. */
    public enum Scale {
        /** Each column is standardised, by figures that were learned from samples. */
        STANDARD,
        /** Each sample is divided by its own Euclidean norm. */
        UNIT_NORM,
        NONE;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        public static Scale labelled(String label) {
            return valueOf(label.toUpperCase(Locale.ROOT).replace('-', '_'));
        }
    }

    /**
     * Where the features come from.
     *
     * @param arrayWidth the length of their array, in which they are named by place from 0; 0 if they have names
     * @param served whether the {@link ServedInputs} are among them
     */
    public record Source(int arrayWidth, boolean served) {
        public static final Source NAMED = new Source(0, false);
    }

    /**
     * A column may hold both numbers and categories, such as amounts and {@code unknown}.
     *
     * @param logOdds whether a number is a probability, whose log-odds are what is scaled
     */
    public record Column(String name, @Nullable Scaling scaling, List<String> categories, boolean logOdds) {
        public Column(String name, @Nullable Scaling scaling, List<String> categories) {
            this(name, scaling, categories, false);
        }

        public int width() {
            return (scaling == null ? 0 : 1) + categories.size();
        }
    }

    /** The inputs of one sample that are not zero: {@code values[i]} at {@code places[i]}, for i under size. */
    public static final class Inputs {
        public final int[] places;
        public final double[] values;
        public int size;

        private Inputs(int capacity) {
            places = new int[capacity];
            values = new double[capacity];
        }

        private void add(int place, double value) {
            if (value != 0) {
                places[size] = place;
                values[size++] = value;
            }
        }

        /** Leaves the constant alone. Dividing by the largest value first keeps tiny ones from underflowing. */
        private void normalise() {
            double largest = 0;
            for (int i = 1; i < size; i++) {
                largest = Math.max(largest, Math.abs(values[i]));
            }
            double squares = 0;
            for (int i = 1; i < size; i++) {
                values[i] /= largest;
                squares += values[i] * values[i];
            }
            double norm = Math.sqrt(squares);
            for (int i = 1; i < size; i++) {
                values[i] /= norm;
            }
        }
    }

    private record Placed(Column column, int start, Map<String, Integer> categoryPlaces) {}

    private final List<Column> columns;
    private final Placed[] placed;
    private final int width;
    private final Scale scale;
    private final Source source;

    public FeatureEncoder(List<Column> columns) {
        this(columns, Scale.STANDARD, Source.NAMED);
    }

    public FeatureEncoder(List<Column> columns, Scale scale) {
        this(columns, scale, Source.NAMED);
    }

    public FeatureEncoder(List<Column> columns, Scale scale, Source source) {
        this.source = source;
        this.scale = scale;
        this.columns = List.copyOf(columns);
        this.placed = new Placed[columns.size()];
        int next = 1;
        for (int i = 0; i < placed.length; i++) {
            Column column = columns.get(i);
            placed[i] = new Placed(column, next, new HashMap<>());
            next += column.scaling() == null ? 0 : 1;
            for (String category : column.categories()) {
                placed[i].categoryPlaces().put(category, next++);
            }
        }
        this.width = next;
    }

    public List<Column> columns() {
        return columns;
    }

    public Source source() {
        return source;
    }

    public static double logOdds(double probability) {
        double held = Math.max(LEAST_PROBABILITY, Math.min(1 - LEAST_PROBABILITY, probability));
        return StrictMath.log(held / (1 - held));
    }

    public Scale scale() {
        return scale;
    }

    /** The largest norm that any sample's inputs can have, the constant included. */
    public double largestNorm() {
        return switch (scale) {
            case STANDARD ->
                Math.sqrt(1
                        + columns.stream()
                                .mapToDouble(column -> column.scaling() == null ? 1 : FARTHEST * FARTHEST)
                                .sum());
            case UNIT_NORM -> Math.sqrt(2);
            case NONE -> Double.POSITIVE_INFINITY;
        };
    }

    /** The number of inputs, the constant included. */
    public int width() {
        return width;
    }

    public Inputs encode(Map<String, Feature> features) {
        var inputs = new Inputs(placed.length + 1);
        inputs.add(0, 1);
        double farthest = scale == Scale.STANDARD ? FARTHEST : Double.POSITIVE_INFINITY;
        for (Placed each : placed) {
            Feature feature = features.get(each.column().name());
            Scaling scaling = each.column().scaling();
            if (feature instanceof Feature.Numeric number && scaling != null) {
                double value = each.column().logOdds() ? logOdds(number.value()) : number.value();
                inputs.add(each.start(), Math.max(-farthest, Math.min(farthest, scaling.standardise(value))));
            } else if (feature instanceof Feature.Category category) {
                Integer place = each.categoryPlaces().get(category.name());
                if (place != null) {
                    inputs.add(place, 1);
                }
            }
        }
        if (scale == Scale.UNIT_NORM) {
            inputs.normalise();
        }
        return inputs;
    }
}
