package dev.ville.input.payload;

import static dev.ville.input.payload.Payload.Kind.IGNORED;
import static dev.ville.input.payload.Payload.Kind.REQUESTS;
import static dev.ville.input.payload.Payload.Kind.RESPONSES;
import static dev.ville.input.payload.Payload.Kind.ROWS;
import static dev.ville.input.payload.Payload.Kind.UPDATE;
import static dev.ville.input.payload.Payloads.DECODER;
import static dev.ville.input.payload.Payloads.assertRefused;
import static dev.ville.input.payload.Payloads.assertRows;
import static dev.ville.input.payload.Payloads.bytes;
import static dev.ville.input.payload.Payloads.decode;
import static dev.ville.input.payload.Payloads.gzip;
import static dev.ville.input.payload.Payloads.quoted;
import static dev.ville.model.UnusableRecord.Reason.INVALID_VALUE;
import static dev.ville.model.UnusableRecord.Reason.MISSING_FIELD;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CloudEventsTest {
    private static final String TIME = "2026-03-01T12:00:00Z";
    private static final String LOGGER = "org.kubeflow.serving.inference.";

    private static Map<String, String> headers(String prefix, String type) {
        return Map.of(prefix + "specversion", "1.0", prefix + "type", type, prefix + "id", "e1", prefix + "time", TIME);
    }

    private static String structured(String type, String data) {
        return "{'specversion': '1.0', 'type': '" + type + "', 'source': '/iris', 'id': 'e1', 'time': '" + TIME
                + "', 'inferenceservicename': 'iris', " + data + "}";
    }

    private static Payload logged(String what, String body) {
        return DECODER.decode(bytes(body), headers("ce_", LOGGER + what));
    }

    private static String row(int number, String fields) {
        return "{'id': 'e1', 'row': " + number + ", " + fields + ", 'time': '" + TIME + "'}";
    }

    private static String tensor(String name, String shape, String data) {
        return "{'name': '" + name + "', 'shape': " + shape + ", 'datatype': 'FP32', 'data': " + data + "}";
    }

    private static Payload outputs(String... tensors) {
        return logged(
                "response", "{'model_name': 'iris', 'id': 'other', 'outputs': [" + String.join(",", tensors) + "]}");
    }

    @Test
    void everyModeOfAnEventGivesTheSameRows() {
        String type = LOGGER + "response";
        String body = "{'predictions': [1, 'cat']}";
        Base64.Encoder base64 = Base64.getEncoder();
        assertThat(List.of(
                        DECODER.decode(bytes(body), headers("ce_", type)),
                        DECODER.decode(bytes(body), headers("ce-", type)),
                        DECODER.decode(gzip(bytes(body)), headers("ce_", type)),
                        decode(structured(type, "'data': " + body)),
                        decode(structured(type, "'data': " + quoted(body))),
                        decode(structured(type, "'data_base64': '" + base64.encodeToString(bytes(body)) + "'")),
                        decode(structured(type, "'data_base64': '" + base64.encodeToString(gzip(bytes(body))) + "'")),
                        DECODER.decode(bytes(structured(type, "'data': " + body)), headers("ce_", type))))
                .allSatisfy(payload ->
                        assertRows(payload, RESPONSES, row(0, "'prediction': 1"), row(1, "'prediction': 'cat'")));
    }

    @Test
    void aV1RequestGivesTheFeaturesOfEachInstance() {
        assertRows(
                logged("request", "{'instances': [[6.8, 2.8], {'age': 31}, 5]}"),
                REQUESTS,
                row(0, "'features': [6.8, 2.8]"),
                row(1, "'features': {'age': 31}"),
                row(2, "'features': [5]"));
        assertRows(logged("request", "{'inputs': [[6.8, 2.8]]}"), REQUESTS, row(0, "'features': [6.8, 2.8]"));
    }

    @Test
    void aV1PredictionIsAValueAListOfProbabilitiesOrAnObjectThatCannotChangeTheId() {
        assertRows(
                logged("response", "{'predictions': [[1], [0.2, 0.8], {'id': 'x', 'y_pred': 0}]}"),
                RESPONSES,
                row(0, "'prediction': 1"),
                row(1, "'probability': [0.2, 0.8]"),
                row(2, "'y_pred': 0"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"[1, 2, 3, 4, 5, 6]", "[[1, 2, 3], [4, 5, 6]]"})
    void aV2TensorIsCutIntoRowsWhetherItsDataIsFlatOrNested(String data) {
        assertRows(
                logged("request", "{'inputs': [" + tensor("x", "[2, 3]", data) + "], 'outputs': [{'name': 'y'}]}"),
                REQUESTS,
                row(0, "'features': [1, 2, 3]"),
                row(1, "'features': [4, 5, 6]"));
    }

    @Test
    void severalV2InputsAreFeaturesByName() {
        String inputs = tensor("age", "[2]", "[31, 45]") + "," + tensor("city", "[2, 1]", "['Oulu', 'Pori']");
        assertRows(
                logged("request", "{'inputs': [" + inputs + "]}"),
                REQUESTS,
                row(0, "'features': {'age': 31, 'city': 'Oulu'}"),
                row(1, "'features': {'age': 45, 'city': 'Pori'}"));
    }

    @Test
    void aV2OutputWithNoTellingNameIsToldByItsWidth() {
        assertRows(
                outputs(tensor("output-0", "[2, 1]", "[1, 0]")),
                RESPONSES,
                row(0, "'prediction': 1"),
                row(1, "'prediction': 0"));
        assertRows(outputs(tensor("output-0", "[1, 2]", "[0.2, 0.8]")), RESPONSES, row(0, "'probability': [0.2, 0.8]"));
    }

    @Test
    void v2OutputsWithTellingNamesAreTakenAndTheRestLeft() {
        assertRows(
                outputs(
                        tensor("embedding", "[3]", "[1, 2, 3]"),
                        tensor("predict", "[1]", "[1]"),
                        tensor("predict_proba", "[1]", "[0.8]")),
                RESPONSES,
                row(0, "'prediction': 1, 'probability': 0.8"));
    }

    @Test
    void twoOutputsThatCouldBothBeThePredictionAreRefused() {
        assertRefused(
                () -> outputs(tensor("a", "[1]", "[1]"), tensor("b", "[1]", "[0]")), INVALID_VALUE, "'a' and 'b'");
    }

    @Test
    void tensorsThatContradictTheirShapeOrEachOtherAreRefused() {
        assertRefused(() -> outputs(tensor("y", "[2, 2]", "[1, 2, 3]")), INVALID_VALUE, "3 values", "[2,2]");
        assertRefused(() -> outputs(tensor("y", "[-1]", "[1]")), INVALID_VALUE, "dimension '-1'");
        assertRefused(() -> outputs(tensor("y", "[1, 4294967296, 4294967296]", "[]")), INVALID_VALUE, "do not fill");
        assertRefused(
                () -> outputs(tensor("label", "[1]", "[1]"), tensor("proba", "[2]", "[1, 0]")), INVALID_VALUE, "batch");
        assertRefused(() -> outputs(tensor("y", "[1]", "null")), MISSING_FIELD, "binary data");
    }

    @Test
    void anInferenceEventWithoutItsIdOrInAnotherProtocolIsRefused() {
        Map<String, String> noId = Map.of("ce_specversion", "1.0", "ce_type", LOGGER + "response");
        assertRefused(() -> DECODER.decode(bytes("{'predictions': [1]}"), noId), MISSING_FIELD, "ce_id");
        assertRefused(() -> logged("response", "{'choices': []}"), MISSING_FIELD, "v1 or v2");
    }

    @Test
    void anEventWithNoDataHoldsNoSampleAndAnEmptyAnswerARowWithNoOutput() {
        assertRows(decode("{'specversion': '1.0', 'type': 'ping', 'source': '/', 'id': 'e1'}"), IGNORED);
        String unanswered = "{'id': 'e1', 'row': 0, 'time': '2026-03-01T12:00:00Z'}";
        assertRows(logged("response", "{'predictions': []}"), RESPONSES, unanswered);
        assertRows(outputs(tensor("y", "[0, 2]", "[]")), RESPONSES, unanswered);
    }

    @Test
    void anyOtherEventLendsItsIdAndTimeOnlyToRowsThatLackThem() {
        assertRows(
                decode(structured("label", "'data': {'label': 1}")),
                ROWS,
                "{'label': 1, 'id': 'e1', '@source': '/iris', 'time': '" + TIME + "'}");
        String own = "{'Request-Id': 'a', 'timestamp': 5}";
        assertRows(DECODER.decode(bytes(own), headers("ce_", "label")), ROWS, own);
    }

    @Test
    void rowsThatBorrowOneIdAreNumbered() {
        assertThat(decode(structured("label", "'data': [{'label': 1}, {'label': 0}]"))
                        .rows())
                .map(row -> row.path("id").asText() + " " + row.path("row"))
                .containsExactly("e1 0", "e1 1");
    }

    @Test
    void anUpdateBorrowsNoIdSinceEachEventHasANewOne() {
        assertRows(
                decode(structured("changed", "'data': {'op': 'u', 'after': {'label': 1}}")),
                UPDATE,
                "{'label': 1, 'time': '" + TIME + "'}");
    }
}
