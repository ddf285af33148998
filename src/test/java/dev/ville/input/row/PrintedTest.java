package dev.ville.input.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.Configurations;
import dev.ville.input.payload.Payload;
import dev.ville.model.Feature;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrintedTest {
    private static Sample read(String settings, String field, String cell) {
        ObjectNode row = JsonRow.MAPPER.createObjectNode().put(field, cell);
        var reader = new SampleReader(
                Configurations.of("defaults: {" + settings + "}").defaults());
        return reader.read(
                JsonRow.of(new Payload(Payload.Kind.ROWS, List.of(row))).get(0), null);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[1]",
                "[[1.]]",
                "(1,)",
                "{1}",
                "['1']",
                "[ True]",
                "np.int64(1)",
                "np.float32(1.0)",
                "np.True_",
                "array(1)",
                "array([1], dtype=int32)",
                "tensor(1)",
                "tensor([1.], device='cuda:0', grad_fn=<ViewBackward0>)",
                "tf.Tensor(1, shape=(), dtype=int64)",
                "<tf.Tensor: shape=(1,), dtype=int32, numpy=array([1], dtype=int32)>",
                "Decimal('1.00')",
                "b'1'",
                "[0, 1, 0]",
                "[0. 1.]"
            })
    void theseAreAllTheClassOne(String cell) {
        assertThat(read("", "label", cell).label()).isEqualTo("1");
        assertThat(read("", "prediction", cell).served().prediction()).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[UNK]",
                "(0, 10]",
                "[0, 10)",
                "(1.5)",
                "dog (small)",
                "it's'",
                "'quoted'",
                "class_",
                "<b>",
                "['a', 'b']",
                "None"
            })
    void theseStayAsTheyAre(String cell) {
        assertThat(read("", "label", cell).label()).isEqualTo(cell);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(null)", "[NULL]", "<nil>", "#DIV/0!", "[None]", "[nan]", "NA_character_", "\\N"})
    void theseAreNoLabel(String cell) {
        assertThat(read("", "label", cell).label()).isNull();
    }

    @Test
    void whereOnlyNumbersFitNoneIsNoValue() {
        assertThat(read("loss: absolute", "label", "None").label()).isNull();
        assertThat(read("", "probability", "None").served()).isEqualTo(Served.NOTHING);
        assertThat(read("", "id", "None").id()).isNull();
        assertThat(read("", "time", "None").time()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[0.25 0.75]",
                "[2.5e-01\n 7.5e-01]",
                "[[0.25 0.75]]",
                "(0.25, 0.75)",
                "{0.25,0.75}",
                "c(0.25, 0.75)",
                "{0: 0.25, 1: 0.75}",
                "[np.float64(0.25), np.float64(0.75)]",
                "array([0.25, 0.75], dtype=float32)",
                "tensor([[0.2500, 0.7500]], grad_fn=<SoftmaxBackward0>)",
                "DenseVector([0.25, 0.75])",
                "(2,[0,1],[0.25,0.75])",
                "SparseVector(2, {0: 0.25, 1: 0.75})",
                "{\"type\":1,\"values\":[0.25,0.75]}",
                "{\"type\":0,\"size\":2,\"indices\":[1,0],\"values\":[0.75,0.25]}"
            })
    void theseAreAllOneVector(String cell) {
        assertThat(read("", "probability", cell).served().probabilities()).isEqualTo(Map.of("0", 0.25, "1", 0.75));
        assertThat(read("trainer: true", "features", cell).features().values())
                .containsExactly(new Feature.Numeric(0.25), new Feature.Numeric(0.75));
    }

    @Test
    void aSparseVectorHasZerosAndNeitherSizeNorType() {
        assertThat(read("trainer: true", "x", "(3,[1],[2.0])").features())
                .isEqualTo(Map.of(
                        "x.0", new Feature.Numeric(0), "x.1", new Feature.Numeric(2), "x.2", new Feature.Numeric(0)));
        assertThatThrownBy(() -> read("trainer: true", "features", "(3,[3],[2.0])"))
                .hasMessageContaining("index");
        assertThatThrownBy(() -> read("trainer: true", "features", "(2000000000,[3],[2.0])"))
                .hasMessageContaining("more than 10000");
    }

    @Test
    void aVectorThatWasCutShortIsRefusedOnlyIfSomethingReadsIt() {
        assertThatThrownBy(() -> read("", "probability", "[0.1 0.2 ... 0.1]")).hasMessageContaining("left out");
        assertThat(read("", "features", "[0.1 0.2 ... 0.1]").features()).isEmpty();
    }

    @Test
    void aVectorWithNanIsUnusable() {
        assertThat(read("", "probability", "[nan 0.4]").served().fault()).isNotNull();
        assertThat(read("", "prediction", "tensor(nan)").served().fault()).isNotNull();
    }

    @Test
    void scoresInThePredictionAreReadAsScores() {
        assertThat(read("", "prediction", "[0.2 0.8]").served().predictedClass())
                .isEqualTo("1");
    }
}
