package dev.ville.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.model.GaussianWeights;
import dev.ville.model.Weights;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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

    static void write(JsonGenerator out, Weights weights) throws IOException {
        out.writeObjectFieldStart("weights");
        out.writeFieldName("mean");
        writeVector(out, weights.size(), weights::mean);
        if (weights instanceof GaussianWeights gaussian) {
            out.writeStringField("type", "gaussian");
            out.writeFieldName("variance");
            writeVector(out, weights.size(), gaussian::variance);
            out.writeFieldName("prior_mean");
            writeVector(out, weights.size(), gaussian::priorMean);
            out.writeNumberField("prior_variance", GaussianWeights.gridVariance(gaussian.gridPoint()));
            out.writeNumberField("grid_point", gaussian.gridPoint());
        } else if (weights instanceof Weights.Student student) {
            out.writeStringField("type", "student");
            out.writeNumberField("squared_scale", student.squaredScale());
            out.writeNumberField("degrees", student.degrees());
        } else if (weights instanceof Weights.Sampled sampled) {
            out.writeStringField("type", "gibbs");
            Json.put(out, "poincare", sampled.poincare());
            out.writeArrayFieldStart("states");
            for (Weights.Dirac state : sampled.states()) {
                writeVector(out, state.size(), state::mean);
            }
            out.writeEndArray();
        } else {
            out.writeStringField("type", "dirac");
        }
        out.writeEndObject();
    }

    static Weights read(JsonNode parent) {
        JsonNode node = parent.path("weights");
        return switch (Json.text(node, "type")) {
            case "gaussian" ->
                new GaussianWeights(
                        readVector(node.path("mean")),
                        readVector(node.path("variance")),
                        readVector(node.path("prior_mean")),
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

    private static void writeVector(JsonGenerator out, int size, IntToDoubleFunction value) throws IOException {
        double[] values = IntStream.range(0, size).mapToDouble(value).toArray();
        if (size <= LONGEST_ARRAY || IntStream.range(0, size).anyMatch(j -> (float) values[j] != values[j])) {
            out.writeArray(values, 0, size);
            return;
        }
        var bytes = ByteBuffer.allocate(size * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (double each : values) {
            bytes.putFloat((float) each);
        }
        out.writeBinary(bytes.array());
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
