package dev.ville.onnx;

import dev.ville.config.Names;
import dev.ville.model.UnusableRecord;
import dev.ville.model.posterior.FeatureEncoder;
import dev.ville.model.posterior.FeatureEncoder.Column;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Scaling;
import dev.ville.model.posterior.Target;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A model's inputs, by name and kind, and what a caller must know of them. */
final class Signature {
    static final String PREDICTION = "prediction";
    static final String PROBABILITIES = "probabilities";
    private static final String ARRAY = "features";

    /** Rounding to a float matters if it moves a value by this share of a deviation. */
    private static final double NEGLIGIBLE = 1e-4;

    /**
     * One input of shape [N, width].
     *
     * @param columns the features that the model reads from it
     */
    record Input(String name, boolean isArray, int width, List<Column> columns) {
        /** Categories need text, and an array has one type. */
        boolean isText() {
            return columns.stream().anyMatch(column -> !column.categories().isEmpty());
        }

        long place(Column column) {
            return isArray ? Long.parseLong(column.name()) : 0;
        }
    }

    private final Model model;
    private final List<Input> inputs = new ArrayList<>();

    Signature(Model model) {
        this.model = model;
        FeatureEncoder encoder = model.encoder();
        int width = encoder.source().arrayWidth();
        Set<String> taken = new HashSet<>(Set.of("", PREDICTION));
        if (model.target() instanceof Target.Classes) {
            taken.add(PROBABILITIES);
        }
        List<Column> placed = encoder.columns().stream()
                .filter(column -> isPlace(column.name(), width))
                .toList();
        if (width > 0) {
            inputs.add(new Input(ARRAY, true, width, placed));
            taken.add(ARRAY);
        }
        Set<String> wanted = encoder.columns().stream().map(Column::name).collect(Collectors.toSet());
        for (Column column : encoder.columns()) {
            if (!isPlace(column.name(), width)) {
                var name = new StringBuilder(writable(column.name()));
                while (taken.contains(name.toString())
                        || (!column.name().contentEquals(name) && wanted.contains(name.toString()))) {
                    name.append('_');
                }
                taken.add(name.toString());
                inputs.add(new Input(name.toString(), false, 1, List.of(column)));
            }
        }
    }

    private static boolean isPlace(String name, int width) {
        return name.matches("0|[1-9]\\d{0,8}") && Integer.parseInt(name) < width;
    }

    /** Runtimes take names as C does, in UTF-8. */
    private static String writable(String name) {
        return new String(name.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).replace('\0', '_');
    }

    List<Input> inputs() {
        return inputs;
    }

    List<String> warnings(boolean doubles) {
        List<String> warnings = new ArrayList<>();
        List<String> rounded = new ArrayList<>();
        for (Input input : inputs) {
            for (Column column : input.columns()) {
                if (!input.isArray() && !input.name().equals(column.name())) {
                    warnings.add("The input for the feature " + UnusableRecord.quote(column.name()) + " is called "
                            + UnusableRecord.quote(input.name()) + ", as ONNX does not allow its own name here.");
                }
                if (!input.isText()
                        && column.scaling() != null
                        && !column.logOdds()
                        && needsDoubles(column.scaling())) {
                    rounded.add(column.name());
                }
            }
        }
        String mend = ". Write the model with --double.";
        if (!doubles && !rounded.isEmpty()) {
            warnings.add("A float cannot hold the values of " + Names.listed(rounded) + " closely enough, so the model"
                    + " may not predict as Ville measured it" + mend);
        }
        if (!doubles && model.target() instanceof Target.Quantity quantity && needsDoubles(quantity.scaling())) {
            warnings.add("A float cannot hold the predictions closely enough, so they may be worse than Ville measured"
                    + mend);
        }
        return warnings;
    }

    /** Where a float overflows, its step is infinite. */
    private static boolean needsDoubles(Scaling scaling) {
        float farthest = (float) (Math.abs(scaling.centre()) + FeatureEncoder.FARTHEST * scaling.scale());
        return Math.ulp(farthest) / 2.0 > NEGLIGIBLE * scaling.scale();
    }
}
