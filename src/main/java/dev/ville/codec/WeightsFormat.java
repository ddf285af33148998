package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.error.FormatException;
import dev.ville.model.posterior.GaussianWeights;
import dev.ville.model.posterior.VarianceGrid;
import dev.ville.model.posterior.Weights;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Base64;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The {@code weights} field of a posterior. Every vector reads back exactly. A short one is an array of numbers; a long
 * one, if single precision holds it, is a text: little-endian floats in base64.
 */
final class WeightsFormat {
    private static final int LONGEST_ARRAY = 8000;

    private WeightsFormat() {}

    static void write(JsonWriter out, Weights weights) {
        out.name("weights").beginObject();
        out.name("mean");
        writeVector(out, weights.size(), weights::mean);
        if (weights instanceof GaussianWeights gaussian) {
            out.name("type").value("gaussian");
            out.name("variance");
            writeVector(out, weights.size(), gaussian::variance);
            out.name("prior_mean");
            writeVector(out, weights.size(), gaussian::priorMean);
            out.name("prior_variance").value(gaussian.priorVariance());
            out.name("grid").value(gaussian.grid().label());
            out.name("grid_point").value(gaussian.gridPoint());
        } else if (weights instanceof Weights.Student student) {
            out.name("type").value("student");
            out.name("squared_scale").value(student.squaredScale());
            out.name("degrees").value(student.degrees());
        } else if (weights instanceof Weights.Sampled sampled) {
            out.name("type").value("gibbs");
            out.name("poincare").value(sampled.poincare());
            out.name("states").beginArray();
            for (Weights.Dirac state : sampled.states()) {
                writeVector(out, state.size(), state::mean);
            }
            out.endArray();
        } else {
            out.name("type").value("dirac");
        }
        out.endObject();
    }

    static Weights read(JsonNode parent) {
        JsonNode node = parent.path("weights");
        return switch (Json.text(node, "type")) {
            case "gaussian" ->
                new GaussianWeights(
                        readVector(node.path("mean")),
                        readVector(node.path("variance")),
                        readVector(node.path("prior_mean")),
                        node.has("grid")
                                ? Json.word(node, "grid", VarianceGrid.values(), VarianceGrid::label)
                                : VarianceGrid.PAPER,
                        Json.smallWhole(node, "grid_point"));
            case "dirac" -> new Weights.Dirac(readVector(node.path("mean")));
            case "student" ->
                new Weights.Student(
                        new Weights.Dirac(readVector(node.path("mean"))),
                        Json.number(node, "squared_scale"),
                        Json.number(node, "degrees"));
            case "gibbs" ->
                new Weights.Sampled(
                        Json.array(node, "states")
                                .valueStream()
                                .map(state -> new Weights.Dirac(readVector(state)))
                                .toList(),
                        node.path("poincare").asDouble(Double.NaN));
            default -> throw new FormatException("the weights' type is not gaussian, dirac, student or gibbs");
        };
    }

    private static void writeVector(JsonWriter out, int size, IntToDoubleFunction value) {
        double[] values = IntStream.range(0, size).mapToDouble(value).toArray();
        if (size <= LONGEST_ARRAY || IntStream.range(0, size).anyMatch(j -> (float) values[j] != values[j])) {
            out.beginArray();
            Arrays.stream(values).forEach(out::value);
            out.endArray();
            return;
        }
        var bytes = ByteBuffer.allocate(size * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (double each : values) {
            bytes.putFloat((float) each);
        }
        out.value(bytes.array());
    }

    private static double[] readVector(JsonNode vector) {
        if (vector.isTextual()) {
            var floats = ByteBuffer.wrap(Base64.getDecoder().decode(vector.textValue()))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asFloatBuffer();
            return IntStream.range(0, floats.limit()).mapToDouble(floats::get).toArray();
        }
        if (!vector.isArray()) {
            throw new FormatException("a vector of the weights is missing or has the wrong type");
        }
        return vector.valueStream()
                .mapToDouble(value -> value.isNumber() ? value.doubleValue() : Double.NaN)
                .toArray();
    }
}
