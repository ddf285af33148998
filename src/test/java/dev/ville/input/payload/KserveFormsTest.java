package dev.ville.input.payload;

import static dev.ville.input.payload.Payload.Kind.IGNORED;
import static dev.ville.input.payload.Payload.Kind.REQUESTS;
import static dev.ville.input.payload.Payload.Kind.RESPONSES;
import static dev.ville.input.payload.Payloads.DECODER;
import static dev.ville.input.payload.Payloads.assertRefused;
import static dev.ville.input.payload.Payloads.assertRows;
import static dev.ville.input.payload.Payloads.bytes;
import static dev.ville.input.payload.Payloads.decode;
import static dev.ville.input.payload.Payloads.json;
import static dev.ville.model.UnusableRecord.Reason.MALFORMED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KserveFormsTest {
    private static final String LOGGER = "org.kubeflow.serving.inference.";

    private static Map<String, String> headers(String what, String component) {
        return Map.of("ce_type", LOGGER + what, "ce_id", "e1", "ce_component", component);
    }

    private static String stored(String what, String body) {
        return "{'url': {'Scheme': 's3'}, 'bytes': '" + Base64.getEncoder().encodeToString(bytes(body))
                + "', 'reqType': '" + LOGGER + what + "', 'id': 'e1', 'component': 'predictor'}";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'predictions': [0.9]}                    | 'prediction': 0.9
            {'predictions': [[0.9]]}                  | 'prediction': 0.9
            {'predictions': 0.9}                      | 'prediction': 0.9
            {'predictions': [[[-1.0, 2.2]]]}          | 'probability': [-1.0, 2.2]
            {'predictions': [{'label': 1, 'p': 0.9}]} | 'label': 1, 'p': 0.9
            {'predictions': [{'0': 0.1, '1': 0.9}]}   | '0': 0.1, '1': 0.9, 'probability': {'0': 0.1, '1': 0.9}
            {'outputs': {'y': [1], 'z': [[0.1, 0.9]]}} | 'y': 1, 'z': [0.1, 0.9]
            {'results': [3.5]}                        | 'prediction': 3.5
            {'result': [[['b', 0.9], ['a', 0.1]]]}    | 'probability': {'b': 0.9, 'a': 0.1}
            {'results': [[['', 0.1], ['', 0.9]]]}     | 'probability': [0.1, 0.9]
            {'outputs': [{'name': 'out', 'shape': [1, 1], 'data': [0.9]}]} | 'prediction': 0.9
            {'outputs': [{'name': 'hidden', 'shape': [1, 2], 'data': [5, 6]}, {'name': 'logits', 'shape': [1, 2], 'data': [-1, 2]}]} | 'probability': [-1, 2]
            """)
    void everyServersFormIsAResponse(String body, String fields) {
        assertRows(
                DECODER.decode(bytes(body), headers("response", "predictor")),
                RESPONSES,
                "{'id': 'e1', 'row': 0, " + fields + ", '@source': 'predictor'}");
    }

    @Test
    void aRequestInColumnsGivesARowForEachPlace() {
        assertRows(
                DECODER.decode(bytes("{'inputs': {'tag': ['a', 'b'], 'x': [1, 2]}}"), headers("request", "predictor")),
                REQUESTS,
                "{'id': 'e1', 'row': 0, 'features': {'tag': 'a', 'x': 1}}",
                "{'id': 'e1', 'row': 1, 'features': {'tag': 'b', 'x': 2}}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{'prompt': 'hello'}", "{'inputs': [{'shape': [1], 'datatype': 'FP32'}]}\0\1", "GIF89a", ""})
    void aRequestThatCannotBeReadIsStillARequest(String body) {
        assertThat(List.of(
                        DECODER.decode(bytes(body), headers("request", "predictor")), decode(stored("request", body))))
                .allSatisfy(payload -> {
                    assertThat(payload.kinds()).containsExactly(REQUESTS);
                    assertThat(payload.rows().get(0).path("features").asText()).startsWith("unreadable: ");
                });
    }

    @Test
    void aResponseThatCannotBeReadIsRefused() {
        assertRefused(() -> DECODER.decode(bytes("{"), headers("response", "predictor")), MALFORMED, "JSON");
        assertRefused(() -> decode(stored("response", "")), MALFORMED, "empty");
    }

    @ParameterizedTest
    @ValueSource(strings = {"request", "response"})
    void anExplainersEventsHoldNoSampleAndATransformersAreReadAsAPredictorsAre(String what) {
        byte[] body = bytes("{'instances': [[1]], 'predictions': [1]}");
        assertRows(DECODER.decode(body, headers(what, "explainer")), IGNORED);
        assertRows(decode(stored(what, "?").replace("predictor", "explainer")), IGNORED);
        assertThat(DECODER.decode(body, headers(what, "transformer")).toString().replace("transformer", "predictor"))
                .isEqualTo(DECODER.decode(body, headers(what, "predictor")).toString());
    }

    @Test
    void aBlobStoresBatchMayMixRequestsAndResponsesInEitherSpelling() {
        String old = Pattern.compile("'(bytes|reqType|id)'")
                .matcher(stored("response", "{'predictions': [{'monitor': 'm', 'label': 1}]}"))
                .replaceAll(name -> name.group().substring(0, 2).toUpperCase(Locale.ROOT)
                        + name.group().substring(2));
        Payload batch = decode("[" + stored("request", "{'instances': [[5]]}") + "," + old + "]");
        assertThat(batch.kinds()).containsExactly(REQUESTS, RESPONSES);
        assertThat(batch.rows())
                .map(JsonNode::toString)
                .containsExactly(
                        json("{'id':'e1','row':0,'features':[5]}"),
                        json("{'id':'e1','row':0,'monitor':'m','label':1,'@source':'predictor'}"));
        assertThat(Payloads.monitorOf(DECODER, bytes(old), Map.of())).isEqualTo("m");
    }
}
