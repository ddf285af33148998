package dev.ville.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.onnxruntime.OrtException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.Run;
import dev.ville.codec.Json;
import dev.ville.model.Feature;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.FeatureEncoder;
import dev.ville.model.posterior.FeatureEncoder.Column;
import dev.ville.model.posterior.FeatureEncoder.Scale;
import dev.ville.model.posterior.FeatureEncoder.Source;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Scaling;
import dev.ville.model.posterior.Scorer;
import dev.ville.model.posterior.Target;
import dev.ville.model.posterior.Weights;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** ONNX Runtime against Ville's own reader and scorer, with random weights so that every input counts. */
class OnnxModelTest {
    private static final String PLAIN = "trainer: true";
    private static final double IN_DOUBLES = 1e-12;
    private static final double IN_FLOATS = 1e-6;
    private static final Target TWO = new Target.Classes(List.of("0", "1"));
    private static final Target THREE = new Target.Classes(List.of("cat", "dog", "émeu"));
    private static final Scaling USUAL = new Scaling(0.3, 1.7);

    private final Random random = new Random(1);

    private Weights weights(Model model) {
        return new Weights.Dirac(random.doubles(model.weights(), -1, 1).toArray());
    }

    private static OnnxModel write(Model model, Weights weights, boolean doubles) {
        return new OnnxModel(
                model, weights, Json.MAPPER.createObjectNode(), new Metadata.About(true, ""), List.of(), doubles);
    }

    private static List<String> check(
            Model model, Weights weights, boolean doubles, String settings, List<ObjectNode> records)
            throws OrtException {
        var loss = model.target() instanceof Target.Classes
                ? LossSettings.named("zero-one")
                : new LossSettings("absolute", null, 1.0, null, 25, 0.5, null);
        try (var deployed = new Deployed(write(model, weights, doubles).bytes())) {
            deployed.assertAgrees(
                    new Scorer(model, weights, loss, 1, false, 0), settings, records, doubles ? IN_DOUBLES : IN_FLOATS);
            return deployed.predict(records);
        }
    }

    private static List<String> inputs(Model model) throws OrtException {
        try (var deployed = new Deployed(write(model, new Weights.Dirac(new double[model.weights()]), false)
                .bytes())) {
            return deployed.inputs();
        }
    }

    private static ObjectNode record(Object features) {
        return Json.MAPPER.createObjectNode().put("label", 1).set("features", Json.MAPPER.valueToTree(features));
    }

    private Object oneOf(Object... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static Column number(String name) {
        return new Column(name, USUAL, List.of());
    }

    static Stream<Arguments> kinds() {
        return Stream.of(
                        TWO,
                        THREE,
                        new Target.Classes(List.of("0", "1"), 2),
                        new Target.Quantity(new Scaling(20.1, 3.3)))
                .flatMap(target -> Stream.of(Scale.values())
                        .flatMap(scale -> Stream.of(0, 2).map(depth -> Arguments.of(target, scale, depth))));
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void everyKindOfModelPredictsAsVilleDoes(Target target, Scale scale, int depth) throws OrtException {
        List<Column> columns = List.of(
                new Column("plan", null, List.of("basic", "pro", "team")),
                new Column("amount", new Scaling(0, 2.3), List.of("unknown")),
                new Column("x", new Scaling(0, 0.1), List.of()),
                number("y"));
        var model = new Model(new FeatureEncoder(columns, scale), target, depth == 0 ? 0 : 5, depth);
        List<ObjectNode> records =
                new ArrayList<>(List.of(record(Map.of()), record(Map.of("x", 0x1p-140)), record(Map.of("y", 0x1p120))));
        for (int row = 0; row < 60; row++) {
            Map<String, Object> features = new HashMap<>();
            features.put("plan", oneOf("basic", "pro", "team", "never seen", 3, null));
            features.put("amount", oneOf(random.nextGaussian(), "12.5", "unknown", "other", 0, null));
            features.put("x", oneOf(random.nextInt(64) / 64.0, -40, 0, "text", Double.POSITIVE_INFINITY, null));
            features.put("y", oneOf(random.nextInt(64) / 8.0, true, false, null));
            records.add(record(features));
        }
        Weights weights = weights(model);
        check(model, weights, true, PLAIN, records);
        check(model, weights, false, PLAIN, records);
    }

    @Test
    void aTextMeansWhatItMeansToVille() throws OrtException {
        String long255 = "x".repeat(255);
        List<String> texts = new ArrayList<>(List.of(
                "red",
                "Red",
                " red\t",
                "\u00a0red\u200b",
                "red\n",
                "red.",
                "r.d",
                "(a|b)*\\",
                "a b",
                "a  b",
                "it's",
                "caf\u00e9",
                "cafe\u0301",
                "\u212b",
                "\u00c5",
                "日本",
                "😀",
                "007",
                " 007 ",
                "7",
                "7.0",
                "+007",
                "-007",
                "00.5",
                "0.5",
                ".5",
                "5.",
                "1e2",
                "1E-2",
                "1e+0002",
                " 3 ",
                "3\u00a0",
                "1",
                "1.0",
                "0",
                "-0",
                "1,5",
                "1 2",
                "0x10",
                "1d",
                "-",
                "e",
                "٣",
                "true",
                "TRUE",
                " False",
                "t",
                "yes",
                "",
                " ",
                "NA",
                "null",
                "NaN",
                "n/a",
                "None",
                "inf",
                "Infinity",
                "1e250",
                "-12.5e-250",
                "9.9e307",
                "1e-320",
                "1e-9999",
                "1e999",
                "10E998",
                "12e4567",
                "1200e4565",
                "1.2E+4568",
                "12e45678",
                "9007199254740993",
                long255 + "y",
                long255 + "yz",
                long255,
                long255 + " ",
                long255 + " z",
                long255 + "😀",
                long255 + "😁",
                long255 + "𐀀",
                "e\u0301".repeat(200)));
        for (int each = 0; each < 1500; each++) {
            texts.add(String.join(
                    "",
                    Stream.generate(() -> oneOf("0", "1", "7", "+", "-", ".", "e", " ")
                                    .toString())
                            .limit(1 + random.nextInt(5))
                            .toList()));
        }
        List<ObjectNode> records =
                texts.stream().map(text -> record(Map.of("v", text))).toList();
        // Of the random texts only some are known, so that the others must be told from them.
        List<String> categories = Deployed.read(PLAIN, records.subList(0, 400)).stream()
                .flatMap(example -> example.features().values().stream())
                .flatMap(feature ->
                        feature instanceof Feature.Category category ? Stream.of(category.name()) : Stream.empty())
                .distinct()
                .toList();
        assertThat(categories).contains("007", "1.2E+4568", "None").hasSizeGreaterThan(128);
        var model = Model.linear(
                new FeatureEncoder(List.of(new Column("v", USUAL, categories)), Scale.NONE),
                new Target.Quantity(USUAL));
        check(model, weights(model), true, PLAIN, records);
    }

    @Test
    void ofEqualScoresTheFirstClassWins() throws OrtException {
        var encoder = new FeatureEncoder(List.of(new Column("x", new Scaling(0, 1), List.of())));
        List<ObjectNode> records =
                Stream.of(-1, 0, 1).map(x -> record(Map.of("x", x))).toList();
        assertThat(check(Model.linear(encoder, TWO), new Weights.Dirac(new double[] {0, 1}), false, PLAIN, records))
                .containsExactly("0", "0", "1");
        assertThat(check(
                        Model.linear(encoder, THREE),
                        new Weights.Dirac(new double[] {0, 0, 0, 0, 0.3, 0.3}),
                        false,
                        PLAIN,
                        records))
                .containsExactly("cat", "cat", "dog");
    }

    @Test
    void aFeatureMayHaveAnyNameAndKeepsItWhereOnnxAllows() throws OrtException {
        List<String> names = List.of(
                "prediction",
                "prediction_",
                "probabilities",
                "features",
                "",
                "ville/constant_1",
                "_ville/Concat_0",
                "N",
                "user.âge ",
                "a\0b");
        var model = Model.linear(
                new FeatureEncoder(names.stream().map(OnnxModelTest::number).toList()), TWO);
        Map<String, Object> features = new HashMap<>();
        names.forEach(name -> features.put(name, names.indexOf(name) / 4.0));
        check(model, weights(model), true, PLAIN, List.of(record(features)));
        assertThat(inputs(model))
                .map(input -> input.replace(" FLOAT 1", ""))
                .containsExactly(
                        "prediction__",
                        "prediction_",
                        "probabilities_",
                        "features",
                        "_",
                        "ville/constant_1",
                        "_ville/Concat_0",
                        "N",
                        "user.âge ",
                        "a_b");
        assertThat(write(model, weights(model), false).warnings())
                .hasSize(4)
                .first()
                .asString()
                .contains("'prediction' is called 'prediction__'");
    }

    @Test
    void anArrayIsOneInputWhoseUnusedPlacesAreIgnored() throws OrtException {
        List<ObjectNode> records = Stream.generate(() -> record(IntStream.range(0, 12)
                        .mapToObj(place -> oneOf(random.nextInt(9), "a", "b", null))
                        .toList()))
                .limit(30)
                .toList();
        var numbers = Model.linear(
                new FeatureEncoder(
                        List.of(number("0"), number("10"), number("2")), Scale.UNIT_NORM, new Source(12, false)),
                THREE);
        assertThat(inputs(numbers)).containsExactly("features FLOAT 12");
        check(numbers, weights(numbers), true, PLAIN, records);
        var mixed = Model.linear(
                new FeatureEncoder(
                        List.of(number("10"), new Column("3", null, List.of("a"))),
                        Scale.STANDARD,
                        new Source(12, false)),
                THREE);
        assertThat(inputs(mixed)).containsExactly("features STRING 12");
        check(mixed, weights(mixed), true, PLAIN, records);
    }

    @Test
    void categoriesAloneNeedNoNumbers() throws OrtException {
        var model = new Model(
                new FeatureEncoder(List.of(new Column("c", null, List.of("a", "b"))), Scale.UNIT_NORM), TWO, 1, 1);
        check(
                model,
                weights(model),
                true,
                PLAIN,
                Stream.of("a", "b", "c").map(c -> record(Map.of("c", c))).toList());
    }

    @Test
    void theServedOutputComesInAsAClassAndAsLogOdds() throws OrtException {
        List<Column> columns = List.of(
                new Column("served_prediction", null, List.of("-2.5", "0", "007", "1", "20", "cat")),
                new Column("served_probability", USUAL, List.of(), true),
                number("0"));
        var model = Model.linear(new FeatureEncoder(columns, Scale.STANDARD, new Source(1, true)), TWO);
        List<ObjectNode> records = new ArrayList<>();
        for (Object prediction : Arrays.asList(
                1, 1.0, "1.00", "+1", true, "True", "t", 0, "-0.0", "F", false, "007", 7, "2e1", 20.0, 2, "-2.50",
                " cat", "dog")) {
            for (Object probability : Arrays.asList(0, 0.2, 1, null)) {
                records.add(
                        record(List.of(0.5)).putPOJO("prediction", prediction).putPOJO("probability", probability));
            }
        }
        assertThat(inputs(model))
                .containsExactly("features FLOAT 1", "served_prediction STRING 1", "served_probability FLOAT 1");
        check(
                model,
                weights(model),
                true,
                "trainer: {use-served: true}",
                records.stream()
                        .map(each -> (ObjectNode) Run.parse(each.toString()))
                        .toList());
    }

    @Test
    void numbersThatAFloatCannotHoldGetAWarningAndAreRightAsDoubles() throws OrtException {
        List<Column> columns = List.of(
                new Column("time", new Scaling(1.77e9, 30), List.of()),
                new Column("huge", new Scaling(0, 1e60), List.of()),
                new Column("tiny", new Scaling(0, 1e-60), List.of()),
                new Column("year", new Scaling(2020, 3), List.of()));
        var model = Model.linear(new FeatureEncoder(columns), TWO);
        Weights weights = weights(model);
        List<ObjectNode> records = List.of(record(Map.of("time", 1_770_000_050, "huge", 2e60, "tiny", 1e-60)));
        assertThatThrownBy(() -> check(model, weights, false, PLAIN, records)).isInstanceOf(AssertionError.class);
        assertThat(write(model, weights, false).warnings())
                .singleElement()
                .asString()
                .contains("of 'time', 'huge', 'tiny' closely", "--double");
        check(model, weights, true, PLAIN, records);
        assertThat(write(model, weights, true).warnings()).isEmpty();
        var dates =
                Model.linear(new FeatureEncoder(List.of(number("x"))), new Target.Quantity(new Scaling(1.77e9, 30)));
        assertThat(write(dates, weights(dates), false).warnings())
                .singleElement()
                .asString()
                .contains("the predictions");
    }
}
