package dev.ville.input.payload;

import static dev.ville.input.payload.Payload.Kind.LABELS;
import static dev.ville.input.payload.Payload.Kind.REQUESTS;
import static dev.ville.input.payload.Payload.Kind.RESPONSES;
import static dev.ville.input.payload.Payload.Kind.ROWS;
import static dev.ville.input.payload.Payloads.DECODER;
import static dev.ville.input.payload.Payloads.assertRefused;
import static dev.ville.input.payload.Payloads.assertRows;
import static dev.ville.input.payload.Payloads.bytes;
import static dev.ville.input.payload.Payloads.decode;
import static dev.ville.input.payload.Payloads.json;
import static dev.ville.input.payload.Payloads.tree;
import static dev.ville.model.UnusableRecord.Reason.AMBIGUOUS;
import static dev.ville.model.UnusableRecord.Reason.MALFORMED;
import static dev.ville.model.UnusableRecord.Reason.MISSING_FIELD;
import static dev.ville.model.UnusableRecord.Reason.TOO_LARGE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SageMakerTest {
    private static final String TIME = "2026-03-01T10:00:00Z";
    private static final String METADATA =
            "'eventMetadata': {'eventId': 'e0', 'inferenceTime': '" + TIME + "'}, 'eventVersion': '0'";

    /** In the text, a semicolon ends a line and a tilde is Python's quote. */
    private static String body(String type, String encoding, String text) {
        String data = json(text).replace(';', '\n').replace('~', '\'');
        String stored = encoding.equals("BASE64") ? Base64.getEncoder().encodeToString(data.getBytes(UTF_8)) : data;
        return "{'observedContentType': '" + type + "', 'encoding': '" + encoding + "', 'data': "
                + TextNode.valueOf(stored).toString().replace("'", "\\u0027") + "}";
    }

    private static String csv(String text) {
        return body("text/csv; charset=utf-8", "CSV", text);
    }

    private static String inJson(String text) {
        return body("application/json", "JSON", text);
    }

    /** A request with so many rows; none was captured if that is 0. */
    private static String asking(int rows) {
        return rows == 0 ? "null" : csv("1.5,2;".repeat(rows));
    }

    private static String captured(String input, String output) {
        return "'captureData': {'endpointInput': " + input + ", 'endpointOutput': " + output + "}, " + METADATA;
    }

    private static Payload capture(String input, String output) {
        return decode("{" + captured(input, output) + "}");
    }

    private static String truth(String data) {
        return "'groundTruthData': " + csv(data);
    }

    private static Payload without(Payload payload, String... fields) {
        return payload.map(row -> row.deepCopy()
                .remove(List.of("captureData", "groundTruthData", "eventMetadata", "eventVersion"))
                .remove(List.of(fields)));
    }

    private static void assertAnswers(Payload payload, String answers) {
        assertRows(without(payload, "id", "row", "time", "features"), RESPONSES, answers.split(";"));
    }

    @Test
    void aCaptureGivesARowForEachLineWithItsFeaturesAndTime() {
        assertRows(
                without(capture(csv("1.5,007;'Oulu, FI',2;"), csv("0.9;0.2;"))),
                RESPONSES,
                "{'id': 'e0', 'row': 0, 'prediction': 0.9, 'features': [1.5, '007'], 'time': '" + TIME + "'}",
                "{'id': 'e0', 'row': 1, 'prediction': 0.2, 'features': ['Oulu, FI', 2], 'time': '" + TIME + "'}");
    }

    @Test
    void theCallersInferenceIdWinsOverTheEventsId() {
        String event =
                "{" + captured(asking(1), csv("1")).replace("'eventId'", "'inferenceId': 'mine', 'eventId'") + "}";
        assertThat(decode(event).rows().get(0).path("id").asText()).isEqualTo("mine");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            0 | 0.0254                  | {'prediction': 0.0254}
            0 | 1;0                     | {'prediction': 1};{'prediction': 0}
            3 | 1;;0                    | {'prediction': 1};{'prediction': ''};{'prediction': 0}
            2 | 0.1,0.9                 | {'prediction': 0.1};{'prediction': 0.9}
            2 | 1,0.9                   | {'prediction': 1};{'prediction': 0.9}
            1 | 0.1,0.9                 | {'probability': [0.1, 0.9]}
            1 | 1,0.9                   | {'prediction': 1, 'probability': 0.9}
            1 | 0,1.0                   | {'prediction': 0, 'probability': 1.0}
            1 | 1.0,0.0                 | {'probability': [1.0, 0.0]}
            1 | 0.0,0.7,0.3             | {'probability': [0.0, 0.7, 0.3]}
            1 | -1.5,2.2                | {'probability': [-1.5, 2.2]}
            0 | yes,0.9                 | {'prediction': 'yes', 'probability': 0.9}
            0 | 1,0.9;0.0,0.2           | {'prediction': 1, 'probability': 0.9};{'prediction': 0.0, 'probability': 0.2}
            2 | [0.2, 0.8],[0.6, 0.4]   | {'probability': [0.2, 0.8]};{'probability': [0.6, 0.4]}
            2 | [0.2, 0.8];[0.6, 0.4]   | {'probability': [0.2, 0.8]};{'probability': [0.6, 0.4]}
            1 | pred,p;cat,0.9          | {'pred': 'cat', 'p': 0.9}
            1 | 1,'[0.1, 0.9]'          | {'prediction': 1, 'probability': [0.1, 0.9]}
            1 | no,'[0.9, 0.1]'         | {'prediction': 'no'}
            1 | '[1, 0]','[0.9, 0.1]'   | {'probability': {'1': 0.9, '0': 0.1}}
            0 | no,1.0,'[1.0, 0.0]','[~no~, ~yes~]' | {'prediction': 'no', 'probability': {'no': 1.0, 'yes': 0.0}}
            """)
    void aCsvResponseIsReadByItsValuesAndTheSizeOfItsRequest(int asked, String response, String answers) {
        assertAnswers(capture(asking(asked), csv(response)), answers);
        assertAnswers(capture(asking(asked), body("text/csv", "BASE64", response)), answers);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            0 | 0.1,0.9                     | capture the input too
            0 | 1,0.9                       | capture the input too
            0 | [0.1, 0.9]                  | capture the input too
            0 | {'predictions': [0.1, 0.9]} | capture the input too
            0 | [{'label': 'a', 'score': 0.6}, {'label': 'b', 'score': 0.4}] | capture the input too
            3 | 0.1,0.9                     | 2 answers and its request 3 rows
            1 | 0.1;0.9                     | 2 answers and its request 1 row
            2 | 1                           | its request 2 rows
            1 | 0.0,1.0                     | which value is a class
            1 | 0.9,1                       | which value is a class
            1 | 1,0.2,0.8                   | which value is a class
            1 | 0,0.8,0.2                   | which value is a class
            1 | '[0.1, 0.9]','[0.3, 0.7]'   | which value is a class
            """)
    void aResponseThatCanBeReadInTwoWaysIsRefused(int asked, String response, String cause) {
        assertRefused(() -> capture(asking(asked), csv(response)), AMBIGUOUS, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 | {'predictions': [{'score': 0.4, 'predicted_label': 0}]} | {'score': 0.4, 'predicted_label': 0}
            2 | {'score': 0.4};{'score': 0.7};       | {'score': 0.4};{'score': 0.7}
            0 | {'predictions': [[0.9], [0.2]]}      | {'prediction': 0.9};{'prediction': 0.2}
            0 | {'predictions': [1, 0]}              | {'prediction': 1};{'prediction': 0}
            1 | {'predictions': [0.1, 0.9]}          | {'probability': [0.1, 0.9]}
            1 | {'predictions': [1], 'probabilities': [0.85]} | {'prediction': 1, 'probabilities': 0.85}
            1 | {'scores': [{'score': 2.5}]}         | {'score': 2.5}
            1 | {'fraud': 1, 'result': ['a', 'b']}   | {'fraud': 1, 'result': ['a', 'b']}
            2 | [0.1, 0.9]                           | {'prediction': 0.1};{'prediction': 0.9}
            1 | [0.1, 0.9]                           | {'probability': [0.1, 0.9]}
            1 | [0, 1]                               | {'probability': [0, 1]}
            1 | [1, 0.9]                             | {'prediction': 1, 'probability': 0.9}
            1 | 'cat'                                | {'prediction': 'cat'}
            1 | '{\\'y_pred\\': 1}'                  | {'y_pred': 1}
            0 | [{'label': 'a', 'score': 0.6}]       | {'label': 'a', 'score': 0.6}
            1 | [{'label': 'b', 'score': 0.6}, {'label': 'a', 'score': 0.4}]   | {'probability': {'b': 0.6, 'a': 0.4}}
            0 | [[{'label': 'b', 'score': 0.6}, {'label': 'a', 'score': 0.4}]] | {'probability': {'b': 0.6, 'a': 0.4}}
            2 | [{'label': 'b', 'score': 0.6}, {'label': 'a', 'score': 0.7}]   | {'label': 'b', 'score': 0.6};{'label': 'a', 'score': 0.7}
            1 | [{'label': ['b', 'a'], 'prob': [0.6, 0.4]}] | {'label': ['b', 'a'], 'prob': [0.6, 0.4], 'probability': {'b': 0.6, 'a': 0.4}, 'prediction': 'b'}
            1 | {'labels': [1, 0], 'scores': [0.6, 0.4]}    | {'labels': [1, 0], 'scores': [0.6, 0.4], 'probability': {'1': 0.6, '0': 0.4}}
            """)
    void aJsonResponseKeepsItsFieldsAndIsCutIntoTheRequestsRows(int asked, String response, String answers) {
        assertAnswers(capture(asking(asked), inJson(response)), answers);
        assertAnswers(capture(asking(asked), body("application/jsonlines", "BASE64", response)), answers);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'instances': [{'features': [1, 2]}]}                                | [1, 2]
            {'instances': [{'data': {'features': {'values': [1, 2]}}}]}          | [1, 2]
            {'data': {'features': {'keys': [26], 'shape': [99], 'values': [4]}}} | {'26': 4}
            {'inputs': 'I like it', 'parameters': {}}                            | ['I like it']
            {'age': 31}                                                          | {'age': 31}
            [[1, 2]]                                                             | [1, 2]
            """)
    void aJsonRequestGivesTheFeatures(String request, String features) {
        assertThat(capture(inJson(request), csv("0.1,0.9")).rows())
                .singleElement()
                .satisfies(row -> assertThat(row.path("features")).isEqualTo(tree(features)));
    }

    @Test
    void aRequestsHeaderNamesItsFeaturesAndIsNoRow() {
        assertRows(
                without(capture(csv("age,city;31,Oulu"), csv("0.1,0.9")), "id", "row", "time"),
                RESPONSES,
                "{'probability': [0.1, 0.9], 'features': {'age': 31, 'city': 'Oulu'}}");
    }

    @Test
    void aRequestThatCannotBeReadCostsOnlyTheFeatures() {
        assertThat(List.of(
                        body("application/x-image", "BASE64", "\0\1"),
                        body("application/x-npy", "BASE64", "\0\1"),
                        body("text/libsvm", "BASE64", "1:0.5 7:1"),
                        inJson("{'instances': ["),
                        csv("'open")))
                .allSatisfy(input -> assertRows(
                        without(capture(input, csv("1")), "id", "row", "time"),
                        RESPONSES,
                        "{'prediction': 1, 'features': null}"));
        assertAnswers(capture(body("image/png", "BASE64", "\0"), inJson("[0.1, 0.9]")), "{'probability': [0.1, 0.9]}");
    }

    @Test
    void aCaptureOfInputAloneIsARequestEvenIfItCannotBeRead() {
        assertRows(
                without(capture(asking(1), "null"), "time"), REQUESTS, "{'id': 'e0', 'row': 0, 'features': [1.5, 2]}");
        assertThat(capture(inJson("{"), "null").kinds()).containsExactly(REQUESTS);
    }

    @Test
    void aResponseThatIsEmptyOrBinaryIsRefused() {
        assertRefused(() -> capture(asking(1), csv("")), MISSING_FIELD, "no prediction");
        assertRefused(() -> capture(asking(1), inJson("{'predictions': []}")), MISSING_FIELD, "no prediction");
        assertRefused(
                () -> capture(asking(1), body("application/x-recordio-protobuf", "BASE64", "\0\1")),
                MALFORMED,
                "binary",
                "x-recordio-protobuf");
        assertRefused(() -> capture(asking(0), csv("1;".repeat(10_001))), TOO_LARGE, "10000 rows");
    }

    @Test
    void groundTruthIsALabelForEachLine() {
        assertRows(without(decode("{" + truth("007") + ", " + METADATA + "}")), LABELS, "{'id': 'e0', 'label': '007'}");
        assertRows(decode("{" + truth("1,0") + ", " + METADATA + "}"), LABELS, "{'id': 'e0', 'label': [1, 0]}");
        assertRows(
                decode("{" + truth("cat;dog;") + ", " + METADATA + "}"),
                LABELS,
                "{'id': 'e0', 'row': 0, 'label': 'cat'}",
                "{'id': 'e0', 'row': 1, 'label': 'dog'}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'groundTruthData': {'data': '0', 'encoding': 'CSV'}", "'label': 0"})
    void aMergedRecordKeepsTheTruthApartFromTheResponsesOwnLabel(String truth) {
        Payload merged = decode("{" + captured(asking(1), inJson("{'label': 1}")) + ", " + truth + "}");
        assertThat(merged.kinds()).containsExactly(RESPONSES, LABELS);
        assertThat(merged.rows()).map(row -> row.path("label").asText()).containsExactly("1", "0");
        assertThat(decode("{" + captured(asking(1), csv("1")) + ", " + truth + "}")
                        .rows())
                .map(row -> row.has("label"))
                .containsExactly(false, true);
    }

    @Test
    void aBatchTransformsLineHoldsTheTruthOnlyIfItWasJoinedToItsInput() {
        String marks = "'SageMakerInferenceId': 'b1', 'SageMakerInferenceTime': '" + TIME + "'";
        String lent = "'id': 'b1', 'time': '" + TIME + "'";
        assertRows(
                decode("{'output': 0, " + marks + "}"),
                RESPONSES,
                "{'output': 0, " + marks + ", 'prediction': 0, " + lent + "}");
        String joined = "'label': 0, 'SageMakerOutput': {'label': 1}, " + marks;
        assertRows(decode("{" + joined + "}"), ROWS, "{" + joined + ", 'prediction': 1, " + lent + "}");
    }

    @Test
    void aMonitorIsFoundBesideTheCaptureAndInsideItsResponse() {
        assertThat(List.of(
                        "{'monitor': 'churn', " + captured(asking(1), csv("1")) + "}",
                        "{" + captured(asking(1), inJson("{'monitor': 'churn'}")) + "}"))
                .map(event -> Payloads.monitorOf(DECODER, bytes(event), Map.of()))
                .containsOnly("churn");
    }
}
