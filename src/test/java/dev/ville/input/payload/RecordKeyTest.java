package dev.ville.input.payload;

import static dev.ville.input.payload.Payloads.DECODER;
import static dev.ville.input.payload.Payloads.MAPPER;
import static dev.ville.input.payload.Payloads.assertRefused;
import static dev.ville.input.payload.Payloads.bytes;
import static dev.ville.input.payload.Payloads.json;
import static dev.ville.input.payload.Payloads.tree;
import static dev.ville.model.UnusableRecord.Reason.MALFORMED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.ville.config.Fields;
import dev.ville.config.Registry;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordKeyTest {
    private static final String SCHEMA =
            json("{'type': 'record', 'name': 'Key', 'fields': [{'name': 'id', 'type': 'long'}]}");

    private static byte[] ofLong(long number) {
        return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
    }

    /** As yajl writes the key, and as a file's reader then decodes it. */
    private static JsonNode dumped(PayloadDecoder decoder, byte[] key) {
        var text = new StringBuilder();
        CharsetDecoder utf8 = UTF_8.newDecoder();
        var in = ByteBuffer.wrap(key);
        while (in.hasRemaining()) {
            var out = CharBuffer.allocate(key.length);
            boolean failed = utf8.reset().decode(in, out, true).isError();
            text.append(out.flip()).append(failed ? String.valueOf(DumpedBytes.standIn(in.get())) : "");
        }
        return dumped(
                decoder,
                "'key': " + TextNode.valueOf(text.toString()).toString().replace("'", "\\u0027"));
    }

    private static JsonNode dumped(PayloadDecoder decoder, String fields) {
        return decoder.unwrap(tree("{'topic': 't', 'partition': 0, 'offset': 1, 'payload': '{}', " + fields + "}"))
                .rows()
                .get(0)
                .get(Fields.KEY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            007                                              | '007'
            1e5                                              | '1e5'
            true                                             | 'true'
            order-17                                         | 'order-17'
            0123456789abcdef                                 | '0123456789abcdef'
            Jyväskylä                                        | 'Jyväskylä'
            {6f1c}                                           | '{6f1c}'
            'a1'                                             | 'a1'
            {'id': 17}                                       | 17
            {'id': {'long': 17}}                             | 17
            {'id': {'scale': 0, 'value': 'EQ=='}}            | 17
            {'id': '{\\'$oid\\': \\'65f0\\'}'}               | '65f0'
            Struct{id=17}                                    | '17'
            {'shop': 'a', 'id': 17}                          | {'shop': 'a', 'id': 17}
            {'schema': {'type': 'string'}, 'payload': '007'} | '007'
            {'schema': null, 'payload': {'id': 17}}          | 17
            """)
    void aKeyInTextGivesTheSameIdOnKafkaAndInADump(String key, String id) {
        assertThat(List.of(DECODER.key(bytes(key)), dumped(DECODER, bytes(key))))
                .map(JsonNode::toString)
                .containsOnly(tree(id).toString());
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 10, 200, 1 << 24, 1_772_366_400_000L, 1_900_000_000_000_000_001L, -1, Long.MIN_VALUE})
    void eightBytesThatAreNoTextAreALong(long number) {
        assertThat(DECODER.key(ofLong(number)).asText()).isEqualTo(Long.toString(number));
    }

    @Test
    void fourBytesAreAnIntAndSixteenAUuid() {
        assertThat(DECODER.key(new byte[] {0, 0, 1, 2}).asText()).isEqualTo("258");
        assertThat(List.of(
                        "1f1d57b1-2e6f-488c-8c30-db4e6d757861",
                        "001d57b1-2e6f-488c-8c30-db4e6d757861",
                        "00000000-0000-0000-0000-000000000001"))
                .allSatisfy(uuid -> assertThat(DECODER.key(HexFormat.of().parseHex(uuid.replace("-", "")))
                                .asText())
                        .isEqualTo(uuid));
    }

    @Test
    void aFramedKeyIsReadByItsSchemaAndALongThatDoesNotFitItStaysALong() {
        try (var registry = new StandInRegistry()) {
            var decoder = new PayloadDecoder(MAPPER, new SchemaRegistry(new Registry(registry.url(), null)));
            assertThat(decoder.key(ofLong(17)).asText()).isEqualTo("17");
            assertThat(registry.requests()).isZero();
            int id = registry.register("AVRO", SCHEMA);
            for (long number : new long[] {17, 100_000, 1L << 40}) {
                byte[] key =
                        StandInRegistry.frame(id, StandInRegistry.avroBody(SCHEMA, json("{'id': " + number + "}")));
                assertThat(decoder.key(key).asLong()).isEqualTo(number);
                assertThat(dumped(decoder, key).asLong()).isEqualTo(number);
            }
            long misfit = ((long) id << 24) + 5;
            assertThat(decoder.key(ofLong(misfit)).asLong()).isEqualTo(misfit);
            registry.fail(503, "");
            assertThatThrownBy(() -> decoder.key(ofLong(99L << 24))).isInstanceOf(RegistryUnavailable.class);
        }
    }

    @Test
    void aKeyThatCannotBeReadIsRefusedOnKafkaAndNullInADump() {
        assertThat(DECODER.key(StandInRegistry.frame(1, bytes("{'id': 'a1'}"))).asText())
                .isEqualTo("a1");
        assertThat(DECODER.key(StandInRegistry.frame(1, bytes("'a1'"))).asText())
                .isEqualTo("a1");
        byte[] avro = StandInRegistry.frame(1, new byte[] {2});
        assertRefused(() -> DECODER.key(avro), MALFORMED, "the key", "schema-registry");
        assertRefused(() -> DECODER.key(new byte[] {-1, -2, -3}), MALFORMED, "3 bytes");
        assertThat(List.of(
                        dumped(DECODER, avro),
                        dumped(DECODER, "'key': 'a\\ufffd'"),
                        dumped(DECODER, "'key': null, 'key_error': 'no such schema'")))
                .allMatch(JsonNode::isNull);
    }

    @Test
    void aKeyThatKcatDecodedIsTakenAsItIs() {
        assertThat(dumped(DECODER, "'key': {'id': {'int': 7}}, 'key_schema_id': 3")
                        .asText())
                .isEqualTo("7");
        assertThat(dumped(DECODER, "'key': '\\'a', 'key_schema_id': 3").asText())
                .isEqualTo("\"a");
    }

    @Test
    void aDumpedLongIsItself() {
        for (long number = 0; number < 70_000; number++) {
            for (long key : new long[] {number, 1_798_219_513_674L + 4099 * number}) {
                assertThat(dumped(DECODER, ofLong(key)).asText()).isEqualTo(Long.toString(key));
            }
        }
        assertThat(dumped(DECODER, ofLong(0xc3a9e9)).asLong()).isEqualTo(0xc3a9e9);
    }

    @Test
    void noDumpedAvroKeyPassesForAnother() {
        var random = new Random(20_260_302);
        for (int trial = 0; trial < 20_000; trial++) {
            byte[] body = {
                (byte) (128 | random.nextInt()), (byte) (128 | random.nextInt()), (byte) (128 | random.nextInt()), 1
            };
            assertThat(dumped(DECODER, StandInRegistry.frame(1, body)).isNull()).isTrue();
        }
    }
}
