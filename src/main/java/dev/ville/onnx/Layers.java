package dev.ville.onnx;

import dev.ville.model.posterior.FeatureEncoder;
import dev.ville.model.posterior.FeatureEncoder.Column;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Weights;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import onnx.Onnx.TensorProto.DataType;

/** A {@link Model}'s layers under its mean weights, as nodes of a graph in double precision. */
final class Layers {
    /** Stands for a missing or unknown category, whose weights are 0. */
    private static final int NO_INPUT = -1;

    private final Graph graph;
    private final Model model;
    private final Weights weights;

    Layers(Graph graph, Model model, Weights weights) {
        this.graph = graph;
        this.model = model;
        this.weights = weights;
    }

    /** [N, outputs]. */
    String outputs(Encoding encoding) {
        String values = graph.op("Add", first(encoding), rows(0, IntStream.of(0)));
        for (int layer = 1; layer <= model.depth(); layer++) {
            String units = graph.op("Max", values, graph.op("Mul", values, graph.number(Model.LEAK)));
            String projected = graph.op("Div", units, graph.op("Max", length(units), graph.number(1)));
            String product = graph.op("MatMul", projected, rows(layer, IntStream.range(1, model.inputs(layer))));
            values = graph.op("Add", product, rows(layer, IntStream.of(0)));
        }
        return values;
    }

    /** The first layer without its constant. It is linear, so dividing it by the inputs' norm divides them. */
    private String first(Encoding encoding) {
        Map<String, Integer> ends = new HashMap<>();
        int end = 1;
        for (Column column : model.encoder().columns()) {
            end += column.width();
            ends.put(column.name(), end);
        }
        List<String> terms = new ArrayList<>();
        List<String> inputs = new ArrayList<>(encoding.numbers());
        if (!encoding.numeric().isEmpty()) {
            IntStream places = encoding.numeric().stream()
                    .mapToInt(column -> ends.getOrDefault(column.name(), 0) - column.width());
            terms.add(graph.op("MatMul", graph.beside(encoding.numbers()), rows(0, places)));
        }
        boolean unitNorm = model.encoder().scale() == FeatureEncoder.Scale.UNIT_NORM;
        for (Encoding.Choice choice : encoding.choices()) {
            int last = ends.getOrDefault(choice.column().name(), 0);
            IntStream places =
                    IntStream.range(last - choice.column().categories().size(), last);
            terms.add(graph.op("Gather", rows(0, IntStream.concat(IntStream.of(NO_INPUT), places)), choice.tensor()));
            if (unitNorm) {
                String known = graph.cast(graph.cast(choice.tensor(), DataType.BOOL), DataType.DOUBLE);
                inputs.add(graph.op("Unsqueeze", known, graph.wholes(1)));
            }
        }
        String sum = terms.stream()
                .reduce((left, right) -> graph.op("Add", left, right))
                .orElseThrow();
        return unitNorm ? overNorm(sum, graph.beside(inputs)) : sum;
    }

    /** Dividing by the largest input first keeps tiny ones from underflowing. Where all are 0, so is the result. */
    private String overNorm(String sum, String inputs) {
        String largest =
                graph.op("Max", graph.reduce("ReduceMax", graph.op("Abs", inputs)), graph.number(Double.MIN_NORMAL));
        String rest = graph.op("Max", length(graph.op("Div", inputs, largest)), graph.number(Double.MIN_NORMAL));
        return graph.op("Div", graph.op("Div", sum, largest), rest);
    }

    private String length(String matrix) {
        return graph.op("Sqrt", graph.reduce("ReduceSum", graph.op("Mul", matrix, matrix)));
    }

    /** The weights from some of a layer's inputs, a row for each. */
    private String rows(int layer, IntStream inputs) {
        int outputs = model.outputs(layer);
        int offset = model.offset(layer);
        double[] values = inputs.boxed()
                .flatMapToDouble(input -> IntStream.range(0, outputs)
                        .mapToDouble(k -> input == NO_INPUT ? 0 : weights.mean(offset + input * outputs + k)))
                .toArray();
        return graph.numbers(values, values.length / outputs, outputs);
    }
}
