package dev.ville.onnx;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.CertifiedFormat;
import dev.ville.codec.ExportFormat;
import dev.ville.engine.training.Candidate;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Target;
import dev.ville.model.posterior.Weights;
import dev.ville.report.PosteriorReport;
import dev.ville.report.result.Certified;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import onnx.Onnx.ModelProto;
import onnx.Onnx.TensorProto.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A posterior's mean weights as an ONNX model that predicts as Ville does, from the features as a user has them. It
 * uses standard operators alone, and works in double precision whatever its inputs are.
 */
public final class OnnxModel {
    /** The first set of operators with regular expressions, and the file format that came with it. */
    private static final int OPSET = 20;

    private static final int IR_VERSION = 9;

    private final ModelProto proto;
    private final List<String> warnings;

    /**
     * A monitor's posterior.
     *
     * @param live null for a posterior that is no longer active
     * @param doubles whether numbers come in and go out as doubles, and not as floats
     */
    public static OnnxModel of(Candidate candidate, @Nullable PosteriorReport live, boolean doubles) {
        return new OnnxModel(
                candidate.posterior().model(),
                candidate.posterior().weights(),
                ExportFormat.tree(candidate, live),
                Metadata.about(candidate.posterior().weights(), live),
                List.of(),
                doubles);
    }

    /** What {@code certify} trained, with the sentence that states its bound, and warnings about how its file was read. */
    public static OnnxModel of(Certified result, String sentence, List<String> ofReading, boolean doubles) {
        return new OnnxModel(
                result.model(),
                result.weights(),
                CertifiedFormat.tree(result, sentence),
                Metadata.about(result, sentence),
                ofReading,
                doubles);
    }

    OnnxModel(
            Model model,
            Weights weights,
            ObjectNode record,
            Metadata.About about,
            List<String> ofReading,
            boolean doubles) {
        DataType numberType = doubles ? DataType.DOUBLE : DataType.FLOAT;
        var signature = new Signature(model);
        warnings = Stream.concat(ofReading.stream(), signature.warnings(doubles).stream())
                .toList();
        var graph =
                new Graph(signature.inputs().stream().map(Signature.Input::name).toList());
        String outputs =
                new Layers(graph, model, weights).outputs(Encoding.of(graph, model.encoder(), signature, numberType));
        if (model.target() instanceof Target.Classes classes) {
            classify(graph, outputs, classes, numberType);
        } else if (model.target() instanceof Target.Quantity quantity) {
            String scaled =
                    graph.op("Mul", outputs, graph.number(quantity.scaling().scale()));
            String value =
                    graph.op("Add", scaled, graph.number(quantity.scaling().centre()));
            graph.output(
                    Signature.PREDICTION,
                    graph.cast(graph.op("Squeeze", value, graph.wholes(1)), numberType),
                    numberType);
        }
        ModelProto.Builder file = ModelProto.newBuilder()
                .setIrVersion(IR_VERSION)
                .setProducerName("Ville")
                .setProducerVersion(Objects.toString(getClass().getPackage().getImplementationVersion(), "unpackaged"))
                .setDocString(about.sentences())
                .setGraph(graph.build());
        file.addOpsetImportBuilder().setDomain("").setVersion(OPSET);
        Metadata.of(record, about, signature, warnings)
                .forEach((key, value) ->
                        file.addMetadataPropsBuilder().setKey(key).setValue(value));
        proto = file.build();
    }

    /** Of equal scores the first wins, in Ville and in ArgMax. */
    private static void classify(Graph graph, String outputs, Target.Classes classes, DataType numberType) {
        String scores =
                classes.outputs() == classes.scores() ? outputs : graph.op("Pad", outputs, graph.wholes(0, 1, 0, 0));
        String best = graph.op("ArgMax", List.of(scores), Graph.attribute("axis", 1), Graph.attribute("keepdims", 0));
        graph.output(Signature.PREDICTION, graph.op("Gather", graph.texts(classes.names()), best), DataType.STRING);
        graph.output(
                Signature.PROBABILITIES,
                graph.cast(graph.op("Softmax", scores), numberType),
                numberType,
                classes.scores());
    }

    public byte[] bytes() {
        return proto.toByteArray();
    }

    /** Where it differs from what its user would expect. */
    public List<String> warnings() {
        return warnings;
    }
}
