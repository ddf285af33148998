package dev.ville.input.payload;

import static dev.ville.input.payload.Payload.Kind.ROWS;
import static dev.ville.input.payload.Payloads.MAPPER;
import static dev.ville.input.payload.Payloads.assertRefused;
import static dev.ville.input.payload.Payloads.assertRows;
import static dev.ville.input.payload.Payloads.bytes;
import static dev.ville.input.payload.Payloads.decode;
import static dev.ville.input.payload.Payloads.json;
import static dev.ville.input.payload.Payloads.repeat;
import static dev.ville.input.payload.StandInRegistry.avroBody;
import static dev.ville.input.payload.StandInRegistry.frame;
import static dev.ville.model.UnusableRecord.Reason.MALFORMED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.config.Registry;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaRegistryTest {
    private static final String SCHEMA =
            json("{'type': 'record', 'name': 'S', 'fields': [{'name': 'monitor', 'type': 'string'}]}");
    private static final String ROW = json("{'monitor': 'churn'}");

    private final StandInRegistry registry = new StandInRegistry();
    private final PayloadDecoder decoder = decoder(registry.url(), null);
    private final byte[] record = registry.avro(SCHEMA, ROW);

    @AfterEach
    void stop() {
        registry.close();
    }

    private static PayloadDecoder decoder(URI url, String userInfo) {
        return new PayloadDecoder(MAPPER, new SchemaRegistry(new Registry(url, userInfo)));
    }

    private Payload read(byte[] value) {
        return decoder.decode(value, Map.of());
    }

    @Test
    void aSchemaIsFetchedOnceAndOutlastsAnOutage() {
        assertThat(registry.requests()).isZero();
        assertThat(Payloads.monitorOf(decoder, record, Map.of())).isEqualTo("churn");
        registry.fail(503, "down");
        assertRows(read(record), ROWS, ROW);
        assertThat(registry.requests()).isOne();
    }

    @Test
    void aRecordIsDecodedForItsRouteOnlyIfItCouldNameAMonitor() {
        String schema = json(
                "{'type': 'record', 'name': 'S', 'fields': [{'name': 'payload', 'type': 'string'}, {'name': 'schema', 'type': 'null'}]}");
        Function<String, byte[]> avro =
                row -> registry.avro(schema, "{\"schema\": null, \"payload\": " + Payloads.quoted(row) + "}");
        Function<String, byte[]> connect = row -> Payloads.bytes("{'schema': null, 'payload': " + row + "}");
        for (Function<String, byte[]> form : List.of(avro, connect, connect.andThen(Payloads::gzip))) {
            assertThat(decoder.evidentMonitor(PayloadDecoder.inflated(form.apply("{'label': 1}")), Map.of()))
                    .isEmpty();
            for (String name : List.of("monitor", "MONITOR", "\\u006donitor", "mon\u0131tor")) {
                assertThat(Payloads.monitorOf(decoder, form.apply("{'" + name + "': 'churn'}"), Map.of()))
                        .isEqualTo("churn");
            }
        }
    }

    @Test
    void eachRecordIsReadByTheSchemaThatWroteIt() {
        String later = json("{'type': 'record', 'name': 'S', 'fields': [{'name': 'label', 'type': 'int'}]}");
        assertRows(read(registry.avro(later, json("{'label': 1}"))), ROWS, "{'label': 1}");
        assertRows(read(record), ROWS, ROW);
    }

    @Test
    void aSchemaMayReferToOthersThatShareAThird() {
        String pair =
                "{'type': 'record', 'name': '%s', 'fields': [{'name': 'a', 'type': '%s'}, {'name': 'b', 'type': 'S'}]}";
        registry.subject("the sample", SCHEMA);
        registry.subject("pair", json(pair.formatted("Pair", "S")), "the sample");
        int id = registry.register("AVRO", json(pair.formatted("Top", "Pair")), "pair", "the sample");
        assertRows(
                read(frame(id, repeat(avroBody(SCHEMA, ROW), 3))),
                ROWS,
                "{'a': {'a': " + ROW + ", 'b': " + ROW + "}, 'b': " + ROW + "}");
    }

    @Test
    void aChainOfReferencesIsFollowedOnlySoFar() {
        for (int link = 0; link < 200; link++) {
            registry.subject("s" + link, SCHEMA, "s" + (link + 1));
        }
        assertRefused(
                () -> read(frame(registry.register("AVRO", SCHEMA, "s0"), new byte[1])), MALFORMED, "more than 100");
        assertThat(registry.requests()).isEqualTo(101);
    }

    @Test
    void framedJsonHasItsLogicalTypesReadAndIsNotValidated() {
        int id = registry.register("JSON", json("""
                {'type': 'object', 'required': ['absent'], 'properties': {
                  'p': {'oneOf': [{'type': 'null'}, {'$ref': '#/definitions/decimal'}]},
                  'times': {'type': 'array', 'items': {'title': 'org.apache.kafka.connect.data.Timestamp'}},
                  'n': {'title': 'date'}, 'ring': {'$ref': '#/properties/ring'}},
                 'definitions': {'decimal':
                  {'title': 'org.apache.kafka.connect.data.Decimal', 'connect.parameters': {'scale': '2'}}}}"""));
        assertRows(
                read(frame(id, bytes("{'p': 'VQ==', 'times': [0], 'n': 3, 'ring': 1}"))),
                ROWS,
                "{'p': 0.85, 'times': ['1970-01-01T00:00:00Z'], 'n': 3, 'ring': 1}");
    }

    @Test
    void withNoRegistryFramedJsonIsReadAndAvroNamesTheSettingToAdd() {
        assertRows(decode(frame(1, bytes(ROW))), ROWS, ROW);
        assertRefused(() -> decode(record), MALFORMED, "schema 301", "schema-registry: {url");
    }

    @Test
    void aSchemaThatIsNamedInAHeaderIsRefusedUnlessTheBodyIsJson() {
        Map<String, String> headers = Map.of("__value_schema_id", "?");
        assertRefused(() -> decoder.decode(avroBody(SCHEMA, ROW), headers), MALFORMED, "in a header");
        assertRows(decoder.decode(bytes(ROW), headers), ROWS, ROW);
    }

    @Test
    void aRunOfRecordsWithAnUnknownIdIsRefusedOnOneRequest() {
        for (int i = 0; i < 3; i++) {
            assertRefused(() -> read(frame(9, bytes(ROW))), MALFORMED, "has no schema 9");
        }
        assertThat(registry.requests()).isOne();
    }

    @Test
    void aSchemaThatCannotBeUsedRefusesItsRecords() {
        assertRefused(
                () -> read(frame(registry.register("PROTOBUF", "message S {}"), new byte[1])), MALFORMED, "Protobuf");
        assertRefused(() -> read(frame(registry.register("AVRO", "{"), new byte[1])), MALFORMED, "cannot be parsed");
        assertRefused(
                () -> read(frame(registry.register("AVRO", json("'Unknown'")), new byte[1])),
                MALFORMED,
                "cannot be parsed");
        assertRefused(() -> read(frame(registry.register("AVRO", SCHEMA, "gone"), new byte[1])), MALFORMED, "'gone'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            500 | {"error_code": 50001} | HTTP 500
            404 | no route              | HTTP 404
            404 | {"error_code": 404}   | HTTP 404
            200 | <html>                | does not answer in JSON
            200 | {}                    | without a schema
            """)
    void anOutageBlamesNoRecordAndIsNotRemembered(int status, String body, String cause) {
        registry.fail(status, body);
        assertThatThrownBy(() -> read(record))
                .isInstanceOf(RegistryUnavailable.class)
                .hasMessageContaining(cause);
        assertThat(registry.requests()).isEqualTo(3);
        registry.recover();
        assertRows(read(record), ROWS, ROW);
    }

    @Test
    void aRegistryThatHasStoppedIsAnOutageAlsoWhenOnlyTheMonitorIsAsked() {
        registry.close();
        assertThatThrownBy(() -> Payloads.monitorOf(decoder, record, Map.of()))
                .isInstanceOf(RegistryUnavailable.class)
                .hasMessageContainingAll(registry.url().toString(), "cannot be reached");
    }

    @Test
    void aLoginIsTakenFromTheSettingOrTheUrlAndNeverShown() {
        registry.requireLogin("ville:secret");
        String host = registry.url().getAuthority();
        assertRows(decoder(registry.url(), "ville:secret").decode(record, Map.of()), ROWS, ROW);
        assertRows(
                decoder(URI.create("http://ville:secret@" + host + "/"), null).decode(record, Map.of()), ROWS, ROW);
        assertThatThrownBy(() ->
                        decoder(URI.create("http://ville:hunter@" + host), null).decode(record, Map.of()))
                .isInstanceOf(RegistryUnavailable.class)
                .hasMessageContainingAll("refuses the login", "schema-registry.user-info")
                .hasMessageNotContaining("hunter");
    }

    @Test
    void anAddressWithoutHttpIsRefusedAtOnce() {
        assertThatThrownBy(() ->
                        new Registry(URI.create("localhost:" + registry.url().getPort()), null))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("schema-registry.url");
    }
}
