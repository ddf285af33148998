package dev.ville.input.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.Configurations;
import dev.ville.input.payload.PayloadDecoder;
import dev.ville.model.Feature;
import dev.ville.model.Sample;
import dev.ville.model.UnusableRecord;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SampleReaderTest {
    private static SampleReader reader(String defaults) {
        return new SampleReader(
                Configurations.of("defaults: {" + defaults + "}").defaults());
    }

    private static Row row(String json) {
        return JsonRow.of(new PayloadDecoder(JsonRow.MAPPER, null)
                        .decode(json.replace('\'', '"').getBytes(StandardCharsets.UTF_8), Map.of()))
                .get(0);
    }

    private static Sample read(String defaults, String json) {
        return reader(defaults).read(row(json), null);
    }

    @Test
    void rolesAreFoundByTheirUsualNamesAndTheRestAreFeatures() {
        Sample sample = read(
                "trainer: true",
                "{'Request_ID': 7, 'Y_TRUE': true, 'y_pred': '1.0', 'age': '41', 'zip': '007', 'u': {'v': [1, null]}}");
        assertThat(sample.id()).isEqualTo("7");
        assertThat(sample.label()).isEqualTo(sample.served().prediction()).isEqualTo("1");
        assertThat(sample.features())
                .isEqualTo(Map.of(
                        "age",
                        new Feature.Numeric(41),
                        "zip",
                        new Feature.Category("007"),
                        "u.v.0",
                        new Feature.Numeric(1)));
    }

    @Test
    void aLabelFoundByPointerNeverLeaksIntoTheFeatures() {
        Sample sample = read("trainer: true, fields: {label: /outcome/y}", "{'outcome': {'y': 'cat'}, 'x': 1}");
        assertThat(sample.label()).isEqualTo("cat");
        assertThat(sample.features()).containsOnlyKeys("x");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'probability': [0.25, 0.75]}",
                "{'probability': '[0.25, 0.75]'}",
                "{'probabilities': {'0.0': 0.25, 'true': 0.75}}",
                "{'y_pred_proba_0': 0.25, 'y_pred_proba_1': '0.75'}"
            })
    void probabilitiesMayComeByClass(String json) {
        assertThat(read("", json).served().probabilities()).isEqualTo(Map.of("0", 0.25, "1", 0.75));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "fields: {label: truth}"})
    void aRowThatIsSentReadsTheSameWithOrWithoutTheSendersNames(String monitorsFields) {
        Row row = row("{'truth': 1, 'label': 'a feature', 'y_pred': 0, 'x': 2}");
        SampleReader sender = reader("trainer: true, fields: {label: truth}");
        Sample received = read(
                "trainer: true, " + monitorsFields, sender.records().whole(row).toString());
        assertThat(received).isEqualTo(sender.read(row, null));
        assertThat(received.features()).containsOnlyKeys("label", "x");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'2026-03-13T12:00:00Z'",
                "'2026-03-13 12:00'",
                "'2026-03-13T14:00:00.000+02:00'",
                "'2026-03-13 07:00:00-05'",
                "'2026/03/13 12:00:00 UTC'",
                "'20260313T120000Z'",
                "'13.03.2026 12:00'",
                "'3/13/26 12:00 PM'",
                "'13/03/2026 12:00'",
                "'Fri, 13 Mar 2026 12:00:00 GMT'",
                "'March 13, 2026 12:00'",
                "'13-Mar-26 12:00'",
                "1773403200",
                "1773403200.0",
                "'1773403200000'",
                "1773403200000000",
                "1773403200000000000"
            })
    void timesHaveManySpellings(String time) {
        assertThat(read("", "{'time': " + time + "}").time()).isEqualTo(Instant.parse("2026-03-13T12:00:00Z"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'label': 1                        | MALFORMED     | not usable JSON
            {'label': 1} {}                    | MALFORMED     | goes on after its JSON value
            {'label': 1, 'label': 0}           | MALFORMED     | label
            [1, 2]                             | MALFORMED     | not a JSON object
            ""                                 | MALFORMED     | empty
            {'label': {'a': 1}}                | INVALID_VALUE | label is
            {'loss': NaN}                      | INVALID_VALUE | loss is 'NaN'
            {'loss': 1e999}                    | INVALID_VALUE | loss is 'Infinity'
            {'y_pred_proba': 'high'}           | INVALID_VALUE | y_pred_proba is 'high'
            {'features': 3}                    | INVALID_VALUE | an array or an object
            {'time': '2026-02-30'}             | INVALID_VALUE | time is '2026-02-30'
            {'time': 1e30}                     | INVALID_VALUE | time is
            {'time': '01/02/2026'}             | AMBIGUOUS     | --date-order
            {'target': 1, 'actual': 0}         | AMBIGUOUS     | --label
            """)
    void whatCannotBeReadIsRejectedWithItsCause(String json, UnusableRecord.Reason reason, String detail) {
        assertThatThrownBy(() -> read("trainer: true", json))
                .hasMessageContaining(detail)
                .extracting("reason")
                .isEqualTo(reason);
    }

    @Test
    void recordsPastALimitAreTooLarge() {
        for (String json : new String[] {
            "{'features': " + "[".repeat(100) + "]".repeat(100) + "}",
            "{'features': [" + "1,".repeat(10_000) + "1]}",
            "{'label': '" + "x".repeat(257) + "'}"
        }) {
            assertThatThrownBy(() -> read("trainer: true", json))
                    .extracting("reason")
                    .isEqualTo(UnusableRecord.Reason.TOO_LARGE);
        }
    }
}
