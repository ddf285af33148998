package dev.ville.input.payload;

import static dev.ville.input.payload.Payload.Kind.IGNORED;
import static dev.ville.input.payload.Payload.Kind.ROWS;
import static dev.ville.input.payload.Payloads.DECODER;
import static dev.ville.input.payload.Payloads.assertRefused;
import static dev.ville.input.payload.Payloads.assertRows;
import static dev.ville.input.payload.Payloads.decode;
import static dev.ville.input.payload.Payloads.quoted;
import static dev.ville.input.payload.Payloads.tree;
import static dev.ville.model.UnusableRecord.Reason.INVALID_VALUE;
import static dev.ville.model.UnusableRecord.Reason.TOO_LARGE;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectTest {
    private static Payload field(String schema, String value) {
        return decode("{'schema': {'type': 'struct', 'fields': [{'field': 'x', " + schema + "}]}, 'payload': {'x': "
                + value + "}}");
    }

    private static String decimal(int scale) {
        return "'type': 'bytes', 'name': 'org.apache.kafka.connect.data.Decimal', 'parameters': {'scale': '" + scale
                + "'}";
    }

    @ParameterizedTest
    @CsvSource(quoteCharacter = '`', textBlock = """
            'VQ==',         2,  0.85
            '+y4=',         2,  -12.34
            'AIA=',         1,  12.8
            'AQAAAAAAAAAB', 0,  18446744073709551617
            'Bw==',         -3, 7000
            0.85,           2,  0.85
            null,           2,  null
            """)
    void aDecimalIsTwosComplementInBase64WithItsScaleInTheSchema(String sent, int scale, String number) {
        assertRows(field(decimal(scale), sent), ROWS, "{'x': " + number + "}");
    }

    @Test
    void aDecimalMayCarryItsOwnScale() {
        assertRows(
                field("'name': 'io.debezium.data.VariableScaleDecimal'", "{'scale': 3, 'value': 'VQ=='}"),
                ROWS,
                "{'x': 0.085}");
    }

    @Test
    void aDecimalThatCannotBeReadIsRefusedRatherThanGuessed() {
        assertRefused(() -> field("'name': 'org.apache.kafka.connect.data.Decimal'", "'VQ=='"), INVALID_VALUE, "scale");
        assertRefused(() -> field(decimal(2), "'0.85'"), INVALID_VALUE, "0.85", "base64");
        assertRefused(() -> field(decimal(2), "''"), INVALID_VALUE, "no bytes");
        assertRefused(() -> field(decimal(Integer.MIN_VALUE), "'VQ=='"), TOO_LARGE, "400");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            org.apache.kafka.connect.data.Date,      20513,               2026-03-01
            io.debezium.time.Date,                   -1,                  1969-12-31
            org.apache.kafka.connect.data.Timestamp, 1772366400250,       2026-03-01T12:00:00.250Z
            io.debezium.time.Timestamp,              -1,                  1969-12-31T23:59:59.999Z
            io.debezium.time.MicroTimestamp,         1772366400000001,    2026-03-01T12:00:00.000001Z
            io.debezium.time.NanoTimestamp,          1772366400000000001, 2026-03-01T12:00:00.000000001Z
            """)
    void datesAndTimestampsAreReadInTheUnitThatTheSchemaNames(String type, String count, String time) {
        assertRows(field("'name': '" + type + "'", count), ROWS, "{'x': '" + time + "'}");
    }

    @Test
    void decimalsAreFoundInsideArraysAndMaps() {
        assertRows(field("'type': 'array', 'items': {" + decimal(2) + "}", "['VQ==']"), ROWS, "{'x': [0.85]}");
        assertRows(field("'type': 'map', 'values': {" + decimal(2) + "}", "{'a': 'VQ=='}"), ROWS, "{'x': {'a': 0.85}}");
    }

    @Test
    void aMapWithNumbersForKeysComesAsPairsAndReadsAsAnObject() {
        String map = "'type': 'map', 'keys': {'type': 'int32'}, 'values': {" + decimal(2) + "}";
        assertRows(field(map, "[[0, 'Dw=='], [1, 'VQ==']]"), ROWS, "{'x': {'0': 0.15, '1': 0.85}}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                "{}",
                "{'type': 'struct'}",
                "{'type': 'struct', 'fields': []}",
                "{'type': 'struct', 'fields': null}",
                "{'fields': [{'field': 'id'}, {'type': 'int32'}, 7]}"
            })
    void aSchemaThatSaysLittleLosesNoField(String schema) {
        String envelope = "{'schema': " + schema + ", 'payload': {'id': 'a', 'label': 1}}";
        assertRows(decode(envelope), ROWS, "{'id': 'a', 'label': 1}");
        assertRows(DECODER.unwrap(tree(envelope)), ROWS, "{'id': 'a', 'label': 1}");
    }

    @Test
    void aPayloadOfJsonTextIsParsed() {
        assertRows(
                decode("{'schema': {'type': 'string'}, 'payload': " + quoted("{'label': 1}") + "}"),
                ROWS,
                "{'label': 1}");
    }

    @Test
    void aNullPayloadIsATombstone() {
        assertRows(decode("{'schema': null, 'payload': null}"), IGNORED);
    }
}
