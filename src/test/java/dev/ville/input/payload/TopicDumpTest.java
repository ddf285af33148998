package dev.ville.input.payload;

import static dev.ville.input.payload.Payload.Kind.IGNORED;
import static dev.ville.input.payload.Payload.Kind.RESPONSES;
import static dev.ville.input.payload.Payload.Kind.ROWS;
import static dev.ville.input.payload.Payload.Kind.SNAPSHOT;
import static dev.ville.input.payload.Payloads.DECODER;
import static dev.ville.input.payload.Payloads.assertRefused;
import static dev.ville.input.payload.Payloads.assertRows;
import static dev.ville.input.payload.Payloads.decode;
import static dev.ville.input.payload.Payloads.quoted;
import static dev.ville.input.payload.Payloads.tree;
import static dev.ville.model.UnusableRecord.Reason.MALFORMED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.config.Fields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopicDumpTest {
    private static Payload kcat(String fields) {
        return DECODER.unwrap(
                tree("{'topic': 'scores', 'partition': 0, 'offset': 12, 'broker': 1, 'key': 'k', " + fields + "}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id': 'a', 'label': 1}",
                "[{'label': 1}, {'label': 0}]",
                "null",
                "{'schema': {'type': 'struct'}, 'payload': {'op': 'r', 'before': null, 'after': {'label': 1}}}",
                "{'op': 'd', 'before': {'label': 1}, 'after': null}",
                "{'id': 7, '__op': 'u'}",
                "{'specversion': '1.0', 'type': 'org.kubeflow.serving.inference.request', 'id': 'a', 'data': {'instances': [[1]]}}"
            })
    void aDumpedRecordReadsAsItDoesOnTheTopicAndIsLeftUnchanged(String value) {
        JsonNode line = tree(value);
        assertThat(DECODER.unwrap(line)).isEqualTo(decode(value));
        assertThat(line).isEqualTo(tree(value));
        assertThat(kcat("'payload': " + quoted(value))).isEqualTo(decode(value).map(row -> row.put(Fields.KEY, "k")));
    }

    @Test
    void kcatsTimestampIsTheTimeOfARowThatHasNone() {
        String stamp = "'tstype': 'create', 'ts': 1772366400000, 'payload': ";
        assertRows(
                kcat(stamp + quoted("{'label': 1}")),
                ROWS,
                "{'label': 1, 'time': '2026-03-01T12:00:00Z', '@key': 'k'}");
        assertRows(kcat(stamp + quoted("{'Time': 5}")), ROWS, "{'Time': 5, '@key': 'k'}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "['ce_type', 'org.kubeflow.serving.inference.response', 'trace', null, 'ce_id', 'old', 'Ce_Id', 'e1']",
                "{'ce_type': ['org.kubeflow.serving.inference.response'], 'ce_id': ['old', 'e1']}"
            })
    void kcatsHeadersMakeABinaryEvent(String headers) {
        assertRows(
                kcat("'headers': " + headers + ", 'payload': " + quoted("{'predictions': [1]}")),
                RESPONSES,
                "{'id': 'e1', 'row': 0, 'prediction': 1, '@key': 'k'}");
    }

    @Test
    void aDumpedTombstoneHoldsNoSample() {
        assertRows(kcat("'payload': null"), IGNORED);
    }

    @Test
    void aDumpOfAvroLosesTheWrappersOfItsOptionalFields() {
        String dumped = "{'id': 'a', 'label': {'int': 1}, 'note': null, 'scores': {'array': [{'double': 0.5}]},"
                + " 'user': {'shop.User': {'city': {'string': 'Oulu'}}}, 'features': {'user.age': 31}}";
        String row =
                "{'id': 'a', 'label': 1, 'note': null, 'scores': [0.5], 'user': {'city': 'Oulu'}, 'features': {'user.age': 31}}";
        assertRows(DECODER.unwrap(tree(dumped)), ROWS, row);
        assertRows(
                kcat("'payload': " + dumped + ", 'value_schema_id': 3"),
                ROWS,
                row.replaceFirst("}$", ", '@key': 'k'}"));
    }

    @Test
    void aDumpOfDebeziumsAvroGivesTheRow() {
        String event = "{'before': null, 'after': {'shop.scores.Value': {'id': 7, 'label': {'string': 'cat'}, 'p':"
                + " {'io.debezium.data.VariableScaleDecimal': {'scale': 2, 'value': 'U'}}}}, 'source': {}, 'op': 'c'}";
        assertRows(DECODER.unwrap(tree(event)), ROWS, "{'id': 7, 'label': 'cat', 'p': 0.85}");
        assertRows(DECODER.unwrap(tree("{'id': {'int': 7}, '__op': {'string': 'r'}}")), SNAPSHOT, "{'id': 7}");
    }

    @Test
    void aRecordThatKcatDidNotDecodeIsRefusedWithTheMend() {
        assertRefused(() -> kcat("'payload': '\\u0000\\u0000\\u0000\\u0000\\u0001a'"), MALFORMED, "-s value=avro");
        assertRefused(() -> kcat("'payload': null, 'payload_error': 'no such schema'"), MALFORMED, "no such schema");
    }
}
