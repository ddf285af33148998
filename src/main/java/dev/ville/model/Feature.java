package dev.ville.model;

import org.jspecify.annotations.Nullable;

/** One input of a model. A sample's features are a map from names to these; a missing one is left out. */
public sealed interface Feature {
    /** A finite number. */
    record Numeric(double value) implements Feature {}

    record Category(String name) implements Feature {}

    /** Reads a cell. Null if it is missing. */
    static @Nullable Feature parse(String text) {
        double number = Values.number(text);
        if (Double.isFinite(number) && !Values.isZeroPadded(text)) {
            return new Numeric(number);
        }
        String name = Values.canonical(text);
        if (name == null) {
            return null;
        }
        boolean flag = name.equals("0") || name.equals("1");
        return flag ? new Numeric(Double.parseDouble(name)) : new Category(name);
    }
}
