package dev.ville.input.payload;

import static dev.ville.input.payload.Payload.Kind.IGNORED;
import static dev.ville.input.payload.Payload.Kind.ROWS;
import static dev.ville.input.payload.Payloads.DECODER;
import static dev.ville.input.payload.Payloads.MAPPER;
import static dev.ville.input.payload.Payloads.assertRows;
import static dev.ville.input.payload.Payloads.bytes;
import static dev.ville.input.payload.Payloads.decode;
import static dev.ville.input.payload.Payloads.gzip;
import static dev.ville.input.payload.Payloads.json;
import static dev.ville.input.payload.Payloads.quoted;
import static dev.ville.input.payload.Payloads.tree;
import static dev.ville.input.payload.StandInRegistry.avroBody;
import static dev.ville.input.payload.StandInRegistry.frame;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.config.Registry;
import dev.ville.input.payload.tree.Budget;
import dev.ville.model.UnusableRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Seeded random records. Each failure names the record that caused it. */
class PayloadPropertiesTest {
    private static final int TRIALS = 20_000;
    private static final String RESPONSE = "org.kubeflow.serving.inference.response";
    private static final List<Map<String, String>> HEADERS = List.of(
            Map.of(),
            Map.of(),
            Map.of("ce_type", "label", "ce_id", "e"),
            Map.of("ce_type", RESPONSE, "ce_id", "e"),
            Map.of("ce_type", "io.debezium.connector.mysql.DataChangeEvent", "ce_id", "e"));

    private static final List<JsonNode> SOUND = Stream.of(
                    "[{'monitor': 'm', 'id': 'a', 'features': [0.3, 1], 'label': {'int': 1}}, {'ts_ms': 1}]",
                    """
                    {'schema': {'fields': [{'field': 'after', 'fields': [
                      {'field': 'p', 'name': 'org.apache.kafka.connect.data.Decimal', 'parameters': {'scale': '2'}},
                      {'field': 'v', 'name': 'io.debezium.data.VariableScaleDecimal'},
                      {'field': 'd', 'name': 'io.debezium.time.Date'},
                      {'field': 'm', 'type': 'map', 'values': {'name': 'io.debezium.time.Timestamp'}}]}]},
                     'payload': {'op': 'c', 'source': {'connector': 'mysql', 'snapshot': 'false'}, 'before': null, 'after':
                      {'monitor': 'm', 'p': 'VQ==', 'v': {'scale': 1, 'value': 'VQ=='}, 'd': 3, 'm': [[1, 2]]}}}""",
                    """
                    {'captureData': {'endpointInput': {'data': 'a,b\\n1,2', 'encoding': 'CSV'},
                      'endpointOutput': {'data': '1,\\'[0.1, 0.9]\\'', 'encoding': 'CSV'}},
                     'groundTruthData': {'data': 'MQ==', 'encoding': 'BASE64'}, 'eventMetadata': {'eventId': 'e'}}""",
                    """
                    {'captureData': {'endpointInput': {'data': {'instances': [{'features': {'keys': [1], 'values': [2]}}]}},
                      'endpointOutput': {'data': [{'label': 'a', 'score': 0.6}, {'label': 'b', 'score': 0.4}]}}, 'eventMetadata': {}}""",
                    "{'SageMakerInferenceId': 'a', 'monitor': 'm', 'output': {'classes': ['a', 'b'], 'scores': [0, 1]}}",
                    "{'reqType': '" + RESPONSE + "', 'id': 'e', 'bytes': 'eyJyZXN1bHQiOjF9'}",
                    "{'specversion': '1.0', 'type': 't', 'id': 'e', 'iodebeziumop': 'u', 'data': {'after': {'v': {'scale': 1, 'value': 'VQ=='}}}}",
                    "{'before': null, 'after': {'monitor': 'm', 'label': 1}}",
                    "{'op': 'u', 'after': " + quoted("{'a': {'$numberLong': '7'}, 't': {'$date': 5}}") + "}",
                    "{'op': 'r', 'after': {'t.Value': {'v': {'VariableScaleDecimal': {'scale': 1, 'value': 'U'}}}}}",
                    "{'monitor': 'm', '__op': {'string': 'u'}, '__deleted': 'false'}",
                    "{'specversion': '1.0', 'type': 'org.kubeflow.serving.inference.request', 'id': 'e', 'data': {'inputs':"
                            + " [{'name': 'a', 'shape': [2, 1], 'data': [[1], [2]]}, {'name': 'b', 'shape': [2], 'data': [3, 4]}]}}",
                    "{'specversion': '1.0', 'type': 't', 'id': 'e', 'time': 5, 'data_base64': 'W3t9LHt9XQ=='}",
                    "{'outputs': [{'name': 'label', 'shape': [1], 'data': [1]}, {'name': 'proba', 'shape': [1, 2], 'data': [0, 1]}]}",
                    "{'topic': 't', 'partition': 0, 'offset': 1, 'ts': 5, 'key': '\\u0000\\u0000é', 'headers': ['ce_type', '"
                            + RESPONSE + "', 'ce_id', 'e'], 'payload': {'predictions': [1, [0, 1], {'monitor': 'm'}]}}")
            .map(Payloads::tree)
            .toList();
    private static final JsonNode ODD_VALUES = tree(
            "[null, true, 0, -1, 2147483647, -2147483648, 9223372036854775807,"
                    + " -9223372036854775808, 99999999999999999999, 1e308, NaN, '', 'd', '{', '[]', '=', [], [[]], {}, {'': 1}]");

    private static final String AVRO = json("""
            {'type': 'record', 'name': 'S', 'fields': [
              {'name': 'monitor', 'type': 'string'},
              {'name': 'features', 'type': {'type': 'map', 'values': {'type': 'array', 'items': ['null', 'float']}}},
              {'name': 'label', 'type': {'type': 'enum', 'name': 'E', 'symbols': ['a', 'b']}},
              {'name': 'time', 'type': {'type': 'long', 'logicalType': 'timestamp-millis'}},
              {'name': 'p', 'type': {'type': 'bytes', 'logicalType': 'big-decimal'}},
              {'name': 'next', 'type': ['null', 'S']}]}""");
    private static final String AVRO_VALUE =
            json("{'monitor': 'm', 'features': {'a': [null, {'float': 0.5}]}, 'label': 'b',"
                    + " 'time': 1772366400000, 'p': '\\u0002U\\u0004', 'next': null}");

    private final Random random = new Random(20_260_301);
    private int accepted;
    private int refused;

    @Test
    void envelopesWithTheirPartsSwappedGiveRowsOrARefusal() {
        List<JsonNode> parts = new ArrayList<>();
        SOUND.forEach(sound -> collect(sound, parts));
        for (int trial = 0; trial < TRIALS; trial++) {
            JsonNode value = pick(SOUND).deepCopy();
            for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
                change(
                        value,
                        random.nextBoolean()
                                ? pick(parts).deepCopy()
                                : ODD_VALUES
                                        .get(random.nextInt(ODD_VALUES.size()))
                                        .deepCopy());
            }
            check(DECODER, value.toString().getBytes(UTF_8), pick(HEADERS));
        }
        assertBothOutcomesWereCommon();
    }

    @Test
    void damagedJsonAndGzipGiveRowsOrARefusal() {
        for (int trial = 0; trial < TRIALS; trial++) {
            byte[] sound = pick(SOUND).toString().getBytes(UTF_8);
            check(DECODER, damage(random.nextBoolean() ? sound : gzip(sound)), pick(HEADERS));
        }
        assertBothOutcomesWereCommon();
    }

    @Test
    void damagedAvroGivesRowsOrARefusal() {
        try (var registry = new StandInRegistry()) {
            var decoder = new PayloadDecoder(MAPPER, new SchemaRegistry(new Registry(registry.url(), null)));
            int id = registry.register("AVRO", AVRO);
            byte[] sound = avroBody(AVRO, AVRO_VALUE);
            for (int trial = 0; trial < TRIALS; trial++) {
                check(decoder, frame(id, damage(sound)), Map.of());
            }
        }
        assertBothOutcomesWereCommon();
    }

    @Test
    void aRowSurvivesAnyStackOfEnvelopes() {
        for (int trial = 0; trial < 1_000; trial++) {
            String row = "{'id': " + random.nextLong() + ", 'time': 5, 'features': [" + random.nextDouble() + "]}";
            String text = random.nextBoolean() ? row : "{'op': 'c', 'before': null, 'after': " + row + "}";
            boolean dumped = false;
            for (int envelopes = random.nextInt(4); envelopes > 0; envelopes--) {
                text = wrap(text);
                dumped |= text.startsWith("{'topic'");
            }
            String read = dumped ? row.replaceFirst("}$", ", '@key': null}") : row;
            assertRows(decode(random.nextBoolean() ? gzip(bytes(text)) : frame(1, bytes(text))), ROWS, read);
            assertRows(DECODER.unwrap(tree(text)), ROWS, read);
        }
    }

    private String wrap(String text) {
        String event = "{'specversion': '1.0', 'type': 't', 'id': 'e', ";
        return switch (random.nextInt(5)) {
            case 4 -> quoted(text);
            case 0 -> "{'schema': {'type': 'struct'}, 'payload': " + text + "}";
            case 1 -> "{'topic': 't', 'partition': 0, 'offset': 1, 'ts': 9, 'payload': " + quoted(text) + "}";
            case 2 -> event + "'data': " + text + "}";
            default -> event + "'data_base64': '" + Base64.getEncoder().encodeToString(gzip(bytes(text))) + "'}";
        };
    }

    /** Also checks that the quick search for the monitor agrees with the rows, since records are routed by it. */
    private void check(PayloadDecoder decoder, byte[] record, Map<String, String> headers) {
        try {
            long before = PayloadLimitsTest.allocated();
            String monitor = Payloads.monitorOf(decoder, record, headers);
            try {
                Payload payload = decoder.decode(record, headers);
                assertThat(payload.rows().isEmpty()).isEqualTo(payload.kind() == IGNORED);
                if ("".equals(decoder.evidentMonitor(record, headers))
                        && !payload.rows().isEmpty()) {
                    assertThat(payload.rows().get(0).path("monitor").asText("").strip())
                            .isEmpty();
                }
                assertThat(Payloads.monitorOf(decoder, gzip(record), headers)).isEqualTo(monitor);
                accepted++;
            } catch (UnusableRecord e) {
                assertThat(e.detail()).hasSizeBetween(10, 400).doesNotContain("\n", "Exception");
                refused++;
            }
            // The first records also pay for loading classes.
            if (accepted + refused > 100) {
                assertThat(PayloadLimitsTest.allocated() - before).isLessThan(Budget.MOST_BYTES);
            }
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(headers + " " + Base64.getEncoder().encodeToString(record), e);
        }
    }

    /** Otherwise the records were too sound or too broken to reach much of the decoder. */
    private void assertBothOutcomesWereCommon() {
        assertThat(accepted).isGreaterThan(TRIALS / 100);
        assertThat(refused).isGreaterThan(TRIALS / 100);
    }

    private void change(JsonNode value, JsonNode replacement) {
        List<JsonNode> parts = new ArrayList<>();
        collect(value, parts);
        parts.removeIf(JsonNode::isEmpty);
        JsonNode container = parts.isEmpty() ? value : pick(parts);
        if (container instanceof ArrayNode list && !list.isEmpty()) {
            list.set(random.nextInt(list.size()), replacement);
        } else if (container instanceof ObjectNode object && !object.isEmpty()) {
            String name = pick(List.copyOf(object.properties())).getKey();
            if (random.nextInt(4) == 0) {
                object.remove(name);
            } else {
                object.set(name, replacement);
            }
        }
    }

    private byte[] damage(byte[] sound) {
        byte[] damaged =
                Arrays.copyOf(sound, random.nextInt(4) == 0 ? 1 + random.nextInt(sound.length + 8) : sound.length);
        int start = random.nextInt(damaged.length);
        int end = Math.min(damaged.length, start + 1 + random.nextInt(2) * random.nextInt(10));
        for (int i = start; i < end; i++) {
            damaged[i] = (byte) (random.nextInt(4) == 0 ? 0 : random.nextInt(256));
        }
        return damaged;
    }

    private static void collect(JsonNode value, List<JsonNode> into) {
        into.add(value);
        value.forEach(member -> collect(member, into));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
