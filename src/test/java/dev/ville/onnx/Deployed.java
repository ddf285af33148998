package dev.ville.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import dev.ville.engine.Rig;
import dev.ville.model.Example;
import dev.ville.model.Served;
import dev.ville.model.posterior.Scorer;
import java.lang.reflect.Array;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** An ONNX file in ONNX Runtime, fed as the manual says from the JSON records that a monitor would get. */
public final class Deployed implements AutoCloseable {
    private static final OrtEnvironment RUNTIME = OrtEnvironment.getEnvironment();

    private final OrtSession session;

    public Deployed(byte[] file) throws OrtException {
        RUNTIME.setTelemetry(false);
        try (var options = new OrtSession.SessionOptions()) {
            options.setIntraOpNumThreads(1);
            session = RUNTIME.createSession(file, options);
        }
    }

    public String text(String key) throws OrtException {
        return session.getMetadata().getCustomMetadata().get("ville." + key);
    }

    public JsonNode json(String key) throws OrtException {
        return Run.parse(text(key));
    }

    /** Each as its name, type and width. */
    List<String> inputs() throws OrtException {
        return session.getInputInfo().values().stream()
                .map(input -> input.getName() + " " + tensor(input).type + " "
                        + tensor(input).getShape()[1])
                .toList();
    }

    private static TensorInfo tensor(NodeInfo input) {
        return (TensorInfo) input.getInfo();
    }

    /** The records as a monitor with these settings gives them to its trainer. */
    static List<Example> read(String settings, List<? extends JsonNode> records) {
        var rig = new Rig(settings);
        records.forEach(record -> rig.send(record.toString().replace("'", "\\u0027")));
        assertThat(rig.examples).hasSameSizeAs(records);
        return rig.examples;
    }

    /** The outputs for one batch, in their order. */
    private List<Object> run(List<? extends JsonNode> records) throws OrtException {
        Map<String, OnnxTensor> feed = new HashMap<>();
        JsonNode features = json("inputs");
        for (NodeInfo input : session.getInputInfo().values()) {
            feed.put(
                    input.getName(),
                    tensor(tensor(input), features.get(input.getName()).textValue(), records));
        }
        try (OrtSession.Result result = session.run(feed)) {
            Object predicted = result.get("prediction").orElseThrow().getValue();
            return result.size() == 1
                    ? List.of(predicted)
                    : List.of(
                            predicted, result.get("probabilities").orElseThrow().getValue());
        } finally {
            feed.values().forEach(OnnxTensor::close);
        }
    }

    public List<String> predict(List<? extends JsonNode> records) throws OrtException {
        Object predicted = run(records).get(0);
        return IntStream.range(0, records.size())
                .mapToObj(row -> Array.get(predicted, row).toString())
                .toList();
    }

    /** Checks the predictions and the probabilities against Ville's. */
    void assertAgrees(Scorer ville, String settings, List<? extends JsonNode> records, double tolerance)
            throws OrtException {
        List<Example> examples = read(settings, records);
        List<Object> outputs = run(records);
        for (int row = 0; row < records.size(); row++) {
            Served own = ville.output(examples.get(row).features());
            String record = records.get(row).toString();
            if (own.probabilities().isEmpty()) {
                double number = Double.parseDouble(own.prediction());
                assertThat(Array.getDouble(outputs.get(0), row))
                        .as(record)
                        .isCloseTo(number, within(tolerance * (1 + Math.abs(number))));
                continue;
            }
            assertThat(Array.get(outputs.get(0), row)).as(record).isEqualTo(own.prediction());
            int k = 0;
            for (double share : own.probabilities().values()) {
                assertThat(Array.getDouble(Array.get(outputs.get(1), row), k++))
                        .as(record)
                        .isCloseTo(share, within(tolerance));
            }
        }
    }

    private static OnnxTensor tensor(TensorInfo type, String feature, List<? extends JsonNode> records)
            throws OrtException {
        long[] shape = {records.size(), type.getShape()[1]};
        List<JsonNode> cells = new ArrayList<>();
        for (JsonNode record : records) {
            for (int place = 0; place < shape[1]; place++) {
                cells.add(feature == null ? record.path("features").path(place) : cell(record, feature));
            }
        }
        if (type.type == OnnxJavaType.STRING) {
            return OnnxTensor.createTensor(
                    RUNTIME, cells.stream().map(cell -> cell.asText("")).toArray(String[]::new), shape);
        }
        double[] numbers =
                cells.stream().mapToDouble(cell -> cell.asDouble(Double.NaN)).toArray();
        if (type.type == OnnxJavaType.DOUBLE) {
            return OnnxTensor.createTensor(RUNTIME, DoubleBuffer.wrap(numbers), shape);
        }
        var floats = FloatBuffer.allocate(numbers.length);
        for (double number : numbers) {
            floats.put((float) number);
        }
        return OnnxTensor.createTensor(RUNTIME, floats.flip(), shape);
    }

    private static JsonNode cell(JsonNode record, String feature) {
        return switch (feature) {
            case "served_prediction" -> record.path("prediction");
            case "served_probability" -> record.path("probability");
            default -> record.path("features").path(feature);
        };
    }

    @Override
    public void close() throws OrtException {
        session.close();
    }
}
