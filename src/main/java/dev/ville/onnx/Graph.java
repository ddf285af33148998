package dev.ville.onnx;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import onnx.Onnx.AttributeProto;
import onnx.Onnx.GraphProto;
import onnx.Onnx.NodeProto;
import onnx.Onnx.TensorProto;
import onnx.Onnx.TensorProto.DataType;
import onnx.Onnx.TensorShapeProto;
import onnx.Onnx.ValueInfoProto;
import org.nd4j.shade.protobuf.ByteString;

/** An ONNX graph while it is written. A tensor goes by its name, and each method that makes one returns that. */
final class Graph {
    private final GraphProto.Builder graph = GraphProto.newBuilder().setName("ville");
    private final String prefix;
    private int tensors;

    /** No tensor inside it gets the name of one of these inputs. */
    Graph(Collection<String> inputs) {
        var free = new StringBuilder("ville/");
        while (inputs.stream().anyMatch(name -> name.startsWith(free.toString()))) {
            free.insert(0, '_');
        }
        prefix = free.toString();
    }

    void input(String name, DataType type, long width) {
        graph.addInput(rows(name, type, width));
    }

    void output(String name, String tensor, DataType type, long... width) {
        graph.addNode(
                NodeProto.newBuilder().setOpType("Identity").addInput(tensor).addOutput(name));
        graph.addOutput(rows(name, type, width));
    }

    private static ValueInfoProto rows(String name, DataType type, long... width) {
        TensorShapeProto.Builder shape = TensorShapeProto.newBuilder();
        shape.addDimBuilder().setDimParam("N");
        Arrays.stream(width).forEach(size -> shape.addDimBuilder().setDimValue(size));
        ValueInfoProto.Builder info = ValueInfoProto.newBuilder().setName(name);
        info.getTypeBuilder()
                .getTensorTypeBuilder()
                .setElemType(type.getNumber())
                .setShape(shape);
        return info.build();
    }

    String op(String type, String... inputs) {
        return op(type, List.of(inputs));
    }

    String op(String type, List<String> inputs, AttributeProto... attributes) {
        String name = name(type);
        graph.addNode(NodeProto.newBuilder()
                .setName(name)
                .setOpType(type)
                .addAllInput(inputs)
                .addOutput(name)
                .addAllAttribute(List.of(attributes)));
        return name;
    }

    static AttributeProto attribute(String name, long value) {
        return AttributeProto.newBuilder()
                .setName(name)
                .setType(AttributeProto.AttributeType.INT)
                .setI(value)
                .build();
    }

    String cast(String tensor, DataType type) {
        return op("Cast", List.of(tensor), attribute("to", type.getNumber()));
    }

    /** Whether each text matches, whole, a pattern of RE2. */
    String matches(String texts, String pattern) {
        return op(
                "RegexFullMatch",
                List.of(texts),
                AttributeProto.newBuilder()
                        .setName("pattern")
                        .setType(AttributeProto.AttributeType.STRING)
                        .setS(ByteString.copyFromUtf8(pattern))
                        .build());
    }

    /** The matrices side by side. */
    String beside(List<String> matrices) {
        return matrices.size() == 1 ? matrices.get(0) : op("Concat", matrices, attribute("axis", 1));
    }

    /** Some of a matrix's columns, in this order. */
    String columns(String matrix, long... places) {
        return op("Gather", List.of(matrix, wholes(places)), attribute("axis", 1));
    }

    /** One number for each row, as a column. */
    String reduce(String type, String matrix) {
        return op(type, matrix, wholes(1));
    }

    String number(double value) {
        return numbers(new double[] {value});
    }

    String vector(double[] values) {
        return numbers(values, values.length);
    }

    /** Row after row. */
    String numbers(double[] values, long... shape) {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asDoubleBuffer().put(values);
        return constant(DataType.DOUBLE, TensorProto.newBuilder().setRawData(ByteString.copyFrom(bytes)), shape);
    }

    String wholes(long... values) {
        return constant(
                DataType.INT64,
                TensorProto.newBuilder()
                        .addAllInt64Data(Arrays.stream(values).boxed().toList()),
                values.length);
    }

    String texts(List<String> values) {
        return constant(
                DataType.STRING,
                TensorProto.newBuilder()
                        .addAllStringData(
                                values.stream().map(ByteString::copyFromUtf8).toList()),
                values.size());
    }

    private String constant(DataType type, TensorProto.Builder tensor, long... shape) {
        String name = name("constant");
        Arrays.stream(shape).forEach(tensor::addDims);
        graph.addInitializer(tensor.setName(name).setDataType(type.getNumber()));
        return name;
    }

    private String name(String kind) {
        return prefix + kind + "_" + tensors++;
    }

    GraphProto build() {
        return graph.build();
    }
}
