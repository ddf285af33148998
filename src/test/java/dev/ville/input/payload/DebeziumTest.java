package dev.ville.input.payload;

import static dev.ville.input.payload.Payload.Kind.IGNORED;
import static dev.ville.input.payload.Payload.Kind.ROWS;
import static dev.ville.input.payload.Payload.Kind.SNAPSHOT;
import static dev.ville.input.payload.Payload.Kind.UPDATE;
import static dev.ville.input.payload.Payloads.DECODER;
import static dev.ville.input.payload.Payloads.MAPPER;
import static dev.ville.input.payload.Payloads.assertRefused;
import static dev.ville.input.payload.Payloads.assertRows;
import static dev.ville.input.payload.Payloads.bytes;
import static dev.ville.input.payload.Payloads.decode;
import static dev.ville.input.payload.Payloads.json;
import static dev.ville.input.payload.Payloads.quoted;
import static dev.ville.input.payload.Payloads.tree;
import static dev.ville.model.UnusableRecord.Reason.INVALID_VALUE;
import static dev.ville.model.UnusableRecord.Reason.MISSING_FIELD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.config.Registry;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DebeziumTest {
    private static final String ROW = "{'id': 7, 'label': 1}";

    private static String change(String op, String snapshot, String before, String after) {
        return "{'before': " + before + ", 'after': " + after + ", 'source': {'connector': 'postgresql', 'snapshot': "
                + snapshot + "}, 'op': '" + op + "', 'ts_ms': 1772366400000, 'transaction': null}";
    }

    @ParameterizedTest
    @CsvSource({"c, ROWS", "u, UPDATE", "r, SNAPSHOT"})
    void aChangeGivesTheRowAfterItAndSaysWhetherItIsNew(String op, Payload.Kind kind) {
        assertRows(decode(change(op, "'false'", "{'id': 7, 'label': null}", ROW)), kind, ROW);
        assertRows(decode("{'op': '" + op + "', 'after': " + ROW + "}"), kind, ROW);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "true",
                "'true'",
                "'first'",
                "'last_in_data_collection'",
                "'last'",
                "'incremental'",
                "{'string': 'true'}"
            })
    void aSnapshotThatIsSentAsInsertsIsStillASnapshot(String mark) {
        assertRows(decode(change("c", mark, "null", ROW)), SNAPSHOT, ROW);
    }

    @Test
    void aDeleteIsNoSampleThoughItHoldsTheRow() {
        assertRows(decode(change("d", "'false'", ROW, "null")), IGNORED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'source': {'connector': 'postgresql'}, 'op': 't', 'ts_ms': 1}",
                "{'source': {'connector': 'postgresql'}, 'op': 'm', 'ts_ms': 1, 'message': {'prefix': 'a', 'content': 'YQ=='}}",
                "{'ts_ms': 1772366400000}",
                "{'source': {}, 'ts_ms': 1, 'databaseName': 'shop', 'ddl': 'DROP TABLE a', 'tableChanges': []}",
                "{'status': 'BEGIN', 'id': '571:53', 'ts_ms': 1, 'event_count': null, 'data_collections': null}"
            })
    void truncationsMessagesHeartbeatsAndOtherHousekeepingAreNoSamples(String event) {
        assertRows(decode(event), IGNORED);
    }

    @Test
    void theRowsDecimalsAreReadByTheEnvelopesSchema() {
        String schema = """
                {'type': 'struct', 'name': 'shop.public.scores.Envelope', 'fields': [
                  {'field': 'after', 'type': 'struct', 'optional': true, 'name': 'shop.public.scores.Value', 'fields': [
                    {'field': 'probability', 'type': 'bytes', 'name': 'org.apache.kafka.connect.data.Decimal',
                     'version': 1, 'parameters': {'scale': '2', 'connect.decimal.precision': '3'}}]}]}""";
        String event = change("c", "'false'", "null", "{'id': 7, 'probability': 'VQ=='}");
        assertRows(
                decode("{'schema': " + schema + ", 'payload': " + event + "}"), ROWS, "{'id': 7, 'probability': 0.85}");
    }

    @Test
    void aMongoDocumentIsTextInExtendedJson() {
        String document = "{'_id': {'$oid': '65f0'}, 'n': {'$numberLong': '9007199254740993'},"
                + " 'p': [{'$numberDecimal': '0.85'}], 'time': {'$date': 1772366400000}}";
        assertRows(
                decode(change("c", "'false'", "null", quoted(document))),
                ROWS,
                "{'_id': '65f0', 'n': 9007199254740993, 'p': [0.85], 'time': '2026-03-01T12:00:00Z'}");
    }

    @Test
    void aChangeWithNoRowOrAnUnknownOperationIsRefused() {
        assertRefused(() -> decode(change("u", "'false'", "null", "null")), MISSING_FIELD, "capture whole rows");
        assertRefused(() -> decode(change("x", "'false'", "null", ROW)), INVALID_VALUE, "op is 'x'");
    }

    @Test
    void aFlattenedChangeIsToldByItsMarks() {
        assertRows(decode("{'id': 7, 'label': 1, '__deleted': 'false'}"), ROWS, ROW);
        assertRows(decode("{'id': 7, 'label': 1, '__deleted': 'true'}"), IGNORED);
        assertRows(decode("{'id': 7, 'label': 1, '__op': 'd'}"), IGNORED);
        assertRows(decode("{'id': 7, 'label': 1, '__op': 'u', '__deleted': false}"), UPDATE, ROW);
        assertRows(decode("{'id': 7, 'label': 1, '__op': 'r'}"), SNAPSHOT, ROW);
        assertThat(decode("{'id': 7, '__deleted': 'false', '__source_snapshot': 'true'}")
                        .kind())
                .isEqualTo(SNAPSHOT);
    }

    @Test
    void anArrayOfChangesSkipsDeletesAndKeepsNewRowsApartFromOld() {
        String insert = change("c", "'false'", "null", ROW);
        assertRows(decode("[" + change("d", "'false'", ROW, "null") + "," + insert + "]"), ROWS, ROW);
        assertThat(decode("[" + change("r", "'true'", "null", ROW) + "," + insert + "]")
                        .kinds())
                .containsExactly(SNAPSHOT, ROWS);
    }

    @Test
    void aDecimalThatBringsItsScaleNeedsNoSchemaButOnlyInDebeziumsRows() {
        String fields = "'p': 'BOI=', 'label': [{'scale': 1, 'value': '/+w='}]";
        String read = "{'p': 'BOI=', 'label': [-2.0]}";
        assertThat(List.of(change("c", "'false'", "null", "{" + fields + "}"), "{" + fields + ", '__op': 'c'}"))
                .allSatisfy(event -> assertThat(decode(event).rows().get(0).toString())
                        .isEqualTo(tree(read).toString()));
        assertRows(decode("{" + fields + "}"), ROWS, "{" + fields + "}");
    }

    private static String cloudEvent(String attributes, String data) {
        return "{'specversion': '1.0', 'id': 'lsn:7', 'source': '/debezium/postgresql/shop',"
                + " 'type': 'io.debezium.connector.postgresql.DataChangeEvent', " + attributes + "'data': " + data
                + "}";
    }

    @ParameterizedTest
    @CsvSource({"c, false, ROWS", "u, false, UPDATE", "r, true, SNAPSHOT", "c, last, SNAPSHOT", "d, false, IGNORED"})
    void aCloudEventKeepsTheOperationInItsAttributesAndLendsNoId(String op, String snapshot, Payload.Kind kind) {
        String attributes = "'iodebeziumop': '" + op + "', 'iodebeziumsnapshot': '" + snapshot + "', ";
        String data = "{'before': null, 'after': {'label': 1}}";
        Map<String, String> headers =
                Map.of("ce_type", "t", "ce_id", "lsn:7", "ce_iodebeziumop", op, "ce_iodebeziumsnapshot", snapshot);
        String[] rows = kind == IGNORED ? new String[0] : new String[] {"{'label': 1}"};
        assertThat(List.of(
                        decode(cloudEvent(attributes, data)),
                        decode(cloudEvent(attributes, "{'schema': {'type': 'struct'}, 'payload': " + data + "}")),
                        DECODER.decode(bytes(data), headers)))
                .allSatisfy(payload -> assertRows(payload, kind, rows));
        assertThat(decode(cloudEvent(attributes, ROW)).kind()).isEqualTo(kind);
    }

    @Test
    void aCloudEventWithNoExtensionsIsToldByItsBeforeAndAfter() {
        assertRows(decode(cloudEvent("", "{'before': null, 'after': " + ROW + "}")), ROWS, ROW);
        assertRows(decode(cloudEvent("", "{'before': {'id': 7}, 'after': " + ROW + "}")), UPDATE, ROW);
        assertRows(decode(cloudEvent("", "{'before': " + ROW + ", 'after': null}")), IGNORED);
        assertRefused(() -> decode(cloudEvent("", "{'after': null}")), MISSING_FIELD, "capture whole rows");
    }

    @Test
    void aCloudEventsAvroDataIsInBase64() {
        String schema = json("{'type': 'record', 'name': 'Data', 'fields': [{'name': 'after', 'type':"
                + " {'type': 'record', 'name': 'Value', 'fields': [{'name': 'id', 'type': 'int'}]}}]}");
        try (var registry = new StandInRegistry()) {
            var decoder = new PayloadDecoder(MAPPER, new SchemaRegistry(new Registry(registry.url(), null)));
            String data = Base64.getEncoder().encodeToString(registry.avro(schema, json("{'after': {'id': 7}}")));
            String event = cloudEvent("'datacontenttype': 'application/avro', 'iodebeziumop': 'r', ", "'" + data + "'");
            assertRows(decoder.decode(bytes(event), Map.of()), SNAPSHOT, "{'id': 7}");
        }
    }
}
