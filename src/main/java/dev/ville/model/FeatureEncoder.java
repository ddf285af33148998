package dev.ville.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns named features into a model's inputs: a constant 1, then for each column its standardised number and one
 * indicator per known category. Whatever is missing or unknown adds nothing, so every sample can be scored.
 */
public final class FeatureEncoder {
    /** Standardised numbers are held within this many deviations, so that one wild value cannot decide alone. */
    private static final double FARTHEST = 6;

    /** A column may hold both numbers and categories, such as amounts and {@code unknown}. */
    public record Column(String name, @Nullable Scaling scaling, List<String> categories) {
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
            places[size] = place;
            values[size++] = value;
        }
    }

    private record Placed(Column column, int start, Map<String, Integer> categoryPlaces) {}

    private final List<Column> columns;
    private final Placed[] placed;
    private final int width;

    public FeatureEncoder(List<Column> columns) {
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

    /** The number of inputs, the constant included. */
    public int width() {
        return width;
    }

    public Inputs encode(Map<String, Feature> features) {
        var inputs = new Inputs(placed.length + 1);
        inputs.add(0, 1);
        for (Placed each : placed) {
            Feature feature = features.get(each.column().name());
            Scaling scaling = each.column().scaling();
            if (feature instanceof Feature.Numeric number && scaling != null) {
                inputs.add(each.start(), Math.max(-FARTHEST, Math.min(FARTHEST, scaling.standardise(number.value()))));
            } else if (feature instanceof Feature.Category category) {
                Integer place = each.categoryPlaces().get(category.name());
                if (place != null) {
                    inputs.add(place, 1);
                }
            }
        }
        return inputs;
    }
}
