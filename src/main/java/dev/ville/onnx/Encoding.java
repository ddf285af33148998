package dev.ville.onnx;

import dev.ville.bounds.LossRange;
import dev.ville.model.posterior.FeatureEncoder;
import dev.ville.model.posterior.FeatureEncoder.Column;
import dev.ville.model.posterior.Scaling;
import dev.ville.model.posterior.ServedInputs;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import onnx.Onnx.TensorProto.DataType;

/**
 * A {@link FeatureEncoder} as nodes of a graph. In place of an indicator for each category, it gives each column's
 * category a number, so that the first layer can look its weights up.
 *
 * @param numbers [N, m]: the scaled numbers, with 0 for a missing one; empty if no column has any
 * @param numeric the m columns
 */
record Encoding(List<String> numbers, List<Column> numeric, List<Choice> choices) {
    /** A column's category in each row, as [N]: from 1 in their order, and 0 if it is missing or unknown. */
    record Choice(Column column, String tensor) {}

    static Encoding of(Graph graph, FeatureEncoder encoder, Signature signature, DataType numberType) {
        List<String> floats = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        List<Column> ofFloats = new ArrayList<>();
        List<Column> ofTexts = new ArrayList<>();
        List<Choice> choices = new ArrayList<>();
        for (Signature.Input input : signature.inputs()) {
            graph.input(input.name(), input.isText() ? DataType.STRING : numberType, input.width());
            List<Column> numeric = input.columns().stream()
                    .filter(column -> column.scaling() != null)
                    .toList();
            if (!numeric.isEmpty()) {
                (input.isText() ? texts : floats).add(read(graph, input, numeric));
                (input.isText() ? ofTexts : ofFloats).addAll(numeric);
            }
            for (Column column : input.columns()) {
                if (!column.categories().isEmpty()) {
                    boolean ofClasses = encoder.source().served() && ServedInputs.isPrediction(column.name());
                    choices.add(new Choice(
                            column, category(graph, read(graph, input, List.of(column)), column, ofClasses)));
                }
            }
        }
        List<String> numbers = new ArrayList<>();
        if (!floats.isEmpty()) {
            numbers.add(scaled(graph, graph.cast(graph.beside(floats), DataType.DOUBLE), ofFloats, encoder.scale()));
        }
        if (!texts.isEmpty()) {
            numbers.add(scaled(graph, parsed(graph, graph.beside(texts)), ofTexts, encoder.scale()));
        }
        ofFloats.addAll(ofTexts);
        return new Encoding(numbers, ofFloats, choices);
    }

    private static String read(Graph graph, Signature.Input input, List<Column> columns) {
        return input.isArray()
                ? graph.columns(
                        input.name(), columns.stream().mapToLong(input::place).toArray())
                : input.name();
    }

    /** NaN for a text that is no number. A cast would fail on it, so it never gets there. */
    private static String parsed(Graph graph, String texts) {
        String isNumber = graph.matches(texts, Spellings.NUMBER);
        String cast = graph.cast(graph.op("Where", isNumber, texts, graph.texts(List.of("0"))), DataType.DOUBLE);
        String isZero = graph.matches(texts, Spellings.ZERO);
        String word =
                graph.op("Where", graph.matches(texts, Spellings.TRUE), graph.number(1), graph.number(Double.NaN));
        return graph.op("Where", graph.op("Or", isNumber, isZero), cast, word);
    }

    private static String scaled(Graph graph, String raw, List<Column> columns, FeatureEncoder.Scale scale) {
        String isFinite = graph.op("LessOrEqual", graph.op("Abs", raw), graph.number(Double.MAX_VALUE));
        String values = raw;
        if (columns.stream().anyMatch(Column::logOdds)) {
            double least = FeatureEncoder.LEAST_PROBABILITY;
            String held = graph.op("Clip", raw, graph.number(least), graph.number(1 - least));
            String logOdds = graph.op("Log", graph.op("Div", held, graph.op("Sub", graph.number(1), held)));
            String which = graph.cast(
                    graph.wholes(columns.stream()
                            .mapToLong(column -> column.logOdds() ? 1 : 0)
                            .toArray()),
                    DataType.BOOL);
            values = graph.op("Where", which, logOdds, raw);
        }
        String standard = graph.op(
                "Div",
                graph.op("Sub", values, each(graph, columns, Scaling::centre)),
                each(graph, columns, Scaling::scale));
        double farthest = scale == FeatureEncoder.Scale.STANDARD ? FeatureEncoder.FARTHEST : LossRange.LARGEST_SCALE;
        String held = graph.op("Clip", standard, graph.number(-farthest), graph.number(farthest));
        return graph.op("Where", isFinite, held, graph.number(0));
    }

    private static String each(Graph graph, List<Column> columns, ToDoubleFunction<Scaling> figure) {
        return graph.vector(columns.stream()
                .map(column -> Objects.requireNonNull(column.scaling()))
                .mapToDouble(figure)
                .toArray());
    }

    /** One pattern for each binary digit of the category's number, so that 1,000 categories take ten matches. */
    private static String category(Graph graph, String texts, Column column, boolean ofClasses) {
        List<List<String>> spellings = column.categories().stream()
                .map(name -> ofClasses ? Spellings.ofClass(name) : Spellings.ofCategory(name))
                .toList();
        List<String> digits = new ArrayList<>();
        for (int worth = 1; worth <= spellings.size(); worth *= 2) {
            int digit = worth;
            String any = IntStream.rangeClosed(1, spellings.size())
                    .filter(number -> (number & digit) != 0)
                    .mapToObj(number -> spellings.get(number - 1))
                    .flatMap(List::stream)
                    .collect(Collectors.joining("|"));
            String isSet = graph.cast(
                    graph.matches(texts, any.isEmpty() ? Spellings.NOTHING : Spellings.padded(any)), DataType.INT64);
            digits.add(graph.op("Mul", isSet, graph.wholes(digit)));
        }
        String number = digits.stream()
                .reduce((left, right) -> graph.op("Add", left, right))
                .orElseThrow();
        return graph.op("Squeeze", number, graph.wholes(1));
    }
}
