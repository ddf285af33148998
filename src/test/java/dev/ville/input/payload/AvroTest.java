package dev.ville.input.payload;

import static dev.ville.input.payload.Payload.Kind.IGNORED;
import static dev.ville.input.payload.Payload.Kind.ROWS;
import static dev.ville.input.payload.Payload.Kind.UPDATE;
import static dev.ville.input.payload.Payloads.MAPPER;
import static dev.ville.input.payload.Payloads.assertRefused;
import static dev.ville.input.payload.Payloads.assertRows;
import static dev.ville.input.payload.Payloads.gzip;
import static dev.ville.input.payload.Payloads.json;
import static dev.ville.input.payload.StandInRegistry.frame;
import static dev.ville.model.UnusableRecord.Reason.MALFORMED;
import static dev.ville.model.UnusableRecord.Reason.TOO_LARGE;

import dev.ville.config.Registry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Map;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroTest {
    private final StandInRegistry registry = new StandInRegistry();
    private final PayloadDecoder decoder =
            new PayloadDecoder(MAPPER, new SchemaRegistry(new Registry(registry.url(), null)));

    @AfterEach
    void stop() {
        registry.close();
    }

    private static String holding(String type) {
        return json("{'type': 'record', 'name': 'Row', 'fields': [{'name': 'x', 'type': " + type + "}]}");
    }

    private Payload read(String type, byte[] body) {
        return decoder.decode(frame(registry.register("AVRO", holding(type)), body), Map.of());
    }

    private Payload read(String type, String hex) {
        return read(type, HexFormat.of().parseHex(hex));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'boolean'                                            | true                | true
            'int'                                                | -2147483648         | -2147483648
            'long'                                               | 9007199254740993    | 9007199254740993
            'float'                                              | 0.1                 | 0.1
            'double'                                             | 0.30000000000000004 | 0.30000000000000004
            'string'                                             | 'naïve'             | 'naïve'
            'bytes'                                              | 'ÿþ'                | '//4='
            ['null', 'int']                                      | null                | null
            ['null', 'int']                                      | {'int': 1}          | 1
            {'type': 'enum', 'name': 'E', 'symbols': ['a', 'b']} | 'b'                 | 'b'
            {'type': 'array', 'items': 'double'}                 | [0.2, 0.8]          | [0.2, 0.8]
            {'type': 'map', 'values': 'int'}                     | {'age': 31}         | {'age': 31}
            ['null', 'Row']                                      | {'Row': {'x': null}} | {'x': null}
            {'type': 'int', 'logicalType': 'date'}               | 20513               | '2026-03-01'
            {'type': 'long', 'logicalType': 'timestamp-millis'}  | 1772366400250       | '2026-03-01T12:00:00.250Z'
            {'type': 'long', 'logicalType': 'local-timestamp-micros'} | 1              | '1970-01-01T00:00:00.000001Z'
            {'type': 'long', 'connect.name': 'io.debezium.time.MicroTimestamp'} | 1    | '1970-01-01T00:00:00.000001Z'
            {'type': 'bytes', 'logicalType': 'decimal', 'precision': 4, 'scale': 2} | 'û.' | -12.34
            {'type': 'fixed', 'name': 'F', 'size': 1, 'logicalType': 'decimal', 'precision': 2} | 'U' | 85
            {'type': 'string', 'logicalType': 'decimal'}         | '0.85'              | '0.85'
            """)
    void whatAvrosOwnWriterWritesIsReadBack(String type, String written, String read) {
        byte[] record = registry.avro(holding(type), json("{'x': " + written + "}"));
        assertRows(decoder.decode(record, Map.of()), ROWS, "{'x': " + read + "}");
    }

    @Test
    void aBigDecimalCarriesItsOwnScale() throws IOException {
        String type = json("{'type': 'bytes', 'logicalType': 'big-decimal'}");
        Schema schema = new Schema.Parser().parse(type);
        ByteBuffer number = new Conversions.BigDecimalConversion()
                .toBytes(new BigDecimal("-12.345"), schema, schema.getLogicalType());
        var body = new ByteArrayOutputStream();
        EncoderFactory.get().directBinaryEncoder(body, null).writeBytes(number);
        assertRows(read(type, body.toByteArray()), ROWS, "{'x': -12.345}");
    }

    @Test
    void aListMayComeInSeveralBlocksThatGiveTheirSize() {
        // Zig-zag: -2 items in 2 bytes, 3, 27; then 1 item, -1; then the end.
        assertRows(read("{'type': 'array', 'items': 'long'}", "03040636" + "0201" + "00"), ROWS, "{'x': [3, 27, -1]}");
    }

    @Test
    void aChangeEventInAvroIsAChangeEvent() {
        String schema = json("""
                {'type': 'record', 'name': 'Envelope', 'namespace': 'shop', 'fields': [
                  {'name': 'before', 'type': ['null', {'type': 'record', 'name': 'Value', 'fields': [
                    {'name': 'p', 'type': {'type': 'record', 'name': 'VariableScaleDecimal', 'namespace': 'io.debezium.data',
                      'fields': [{'name': 'scale', 'type': 'int'}, {'name': 'value', 'type': 'bytes'}]}}]}]},
                  {'name': 'after', 'type': ['null', 'Value']},
                  {'name': 'op', 'type': 'string'}]}""");
        String row = "{'shop.Value': {'p': {'scale': 2, 'value': 'U'}}}";
        byte[] update = registry.avro(schema, json("{'before': null, 'after': " + row + ", 'op': 'u'}"));
        byte[] delete = registry.avro(schema, json("{'before': " + row + ", 'after': null, 'op': 'd'}"));
        assertRows(decoder.decode(update, Map.of()), UPDATE, "{'p': 0.85}");
        assertRows(decoder.decode(gzip(delete), Map.of()), IGNORED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'double'        | 0000         | ends too soon
            'int'           | 0202         | goes on after
            'int'           | ffffffffffff | damaged
            'string'        | feffffff0f61 | claims 2147483647 bytes
            'bytes'         | 01           | claims -1 bytes
            ['null', 'int'] | 04           | choice 2
            """)
    void aBodyThatDoesNotFitItsSchemaIsRefused(String type, String hex, String cause) {
        assertRefused(() -> read(type, hex), MALFORMED, cause);
    }

    @Test
    void aFewBytesCannotStandForEndlessValuesOrDepth() {
        String nulls = "{'type': 'array', 'items': 'null'}";
        assertRefused(() -> read(nulls, "feffffffff0f00"), TOO_LARGE, "1000000");
        assertRefused(() -> read(nulls, "80897a".repeat(1000) + "00"), TOO_LARGE, "1000000");
        assertRefused(() -> read("'Row'", ""), TOO_LARGE, "64 levels");
    }
}
