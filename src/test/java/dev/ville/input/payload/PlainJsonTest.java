package dev.ville.input.payload;

import static dev.ville.input.payload.Payload.Kind.IGNORED;
import static dev.ville.input.payload.Payload.Kind.ROWS;
import static dev.ville.input.payload.Payloads.DECODER;
import static dev.ville.input.payload.Payloads.assertRefused;
import static dev.ville.input.payload.Payloads.assertRows;
import static dev.ville.input.payload.Payloads.bytes;
import static dev.ville.input.payload.Payloads.decode;
import static dev.ville.input.payload.Payloads.gzip;
import static dev.ville.input.payload.Payloads.quoted;
import static dev.ville.model.UnusableRecord.Reason.MALFORMED;
import static dev.ville.model.UnusableRecord.Reason.TOO_LARGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.codec.Envelope;
import dev.ville.input.row.Routing;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlainJsonTest {
    @Test
    void nestedFieldsStayWhereAPointerFindsThem() {
        String sample = "{'request': {'id': 'a17', 'user': {'age': 31}}, 'scores': [0.2, 0.8], 'label': NaN}";
        assertRows(decode(sample), ROWS, sample);
    }

    @Test
    void anArrayHoldsOneRowForEachMember() {
        assertRows(decode("[{'label': 1}, {'label': 0}]"), ROWS, "{'label': 1}", "{'label': 0}");
    }

    @Test
    void aTombstoneANullAndAnEmptyArrayHoldNoSample() {
        assertRows(DECODER.decode(null, Map.of()), IGNORED);
        assertRows(decode("null"), IGNORED);
        assertRows(decode("[]"), IGNORED);
    }

    @Test
    void aByteOrderMarkIsSkipped() {
        assertRows(decode("\uFEFF{'label': 1}"), ROWS, "{'label': 1}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'schema': 'v2', 'payload': {'label': 1}}",
                "{'schema': {}, 'payload': {'a': 1}, 'label': 1}",
                "{'op': 'c', 'after': {'a': 1}, 'label': 1}",
                "{'op': 'login', 'source': {'app': 'web'}}",
                "{'type': 'click', 'id': 'a', 'data': {'x': 1}, 'label': 1}",
                "{'topic': 'sport', 'partition': 1, 'offset': 2, 'payload': 'x', 'label': 1}",
                "{'ts_ms': 1772366400000, 'label': 1}",
                "{'place': {'long': 24.9}, 'label': 1}"
            })
    void aSampleThatOnlyResemblesAnEnvelopeIsLeftAlone(String sample) {
        assertRows(decode(sample), ROWS, sample);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ` `                       | is empty
            17                        | not a JSON object
            [{'label': 1}, 2]         | a member of the record's array
            {'label': 1} {'label': 0} | goes on after
            {'label': 1               | end-of-input
            {'label': 1, 'label': 0}  | Duplicate field 'label'
            label,prediction          | Unrecognized token 'label'
            """)
    void whatIsNotOneJsonValueOfObjectsIsRefusedWithItsCause(String text, String cause) {
        assertRefused(() -> decode(text), MALFORMED, cause);
        assertThatThrownBy(() -> decode(text)).message().doesNotContain("`", "Feature", "Source:");
        assertThat(Payloads.monitorOf(DECODER, bytes(text), Map.of())).isEmpty();
    }

    @Test
    void aGzippedBodyReadsAsThePlainOne() {
        assertRows(decode(gzip(bytes("{'label': 1}"))), ROWS, "{'label': 1}");
    }

    @Test
    void aGzippedBodyThatIsCutShortOrDamagedIsRefused() {
        byte[] whole = gzip(bytes("{'label': 1}"));
        assertRefused(() -> decode(Arrays.copyOf(whole, whole.length - 3)), MALFORMED, "gzipped");
        whole[whole.length - 6] ^= 1;
        assertRefused(() -> decode(whole), MALFORMED, "gzipped");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'label': 1, 'Monitor': ' churn '}",
                "{'note': 'a \\'monitor\\': \\'other\\' }\\\\', 'list': ['monitor', {'monitor': 1}], 'monitor'\n: 'churn'}",
                "{'kind': 'monitor', '\\u006donitor': 'churn'}",
                "{'monitor': '\\u0063hurn'}",
                "{'größe': 1, 'monitor': 'churn'}",
                "{'inner': {'monitor': 'other'}, 'monitor': ['churn']}",
                "[{'monitor': 'churn'}, {'monitor': 'other'}]",
                "[{'ts_ms': 1}, {'monitor': 'churn'}]",
                "{'schema': null, 'payload': {'monitor': 'churn'}}",
                "{'op': 'c', 'before': null, 'after': {'monitor': 'churn'}}",
                "{'monitor': 'other', 'specversion': '1.0', 'type': 't', 'id': 'a', 'data': {'monitor': 'churn'}}"
            })
    void theMonitorIsThatOfTheFirstRowInsideAnyEnvelope(String text) {
        assertThat(Payloads.monitorOf(DECODER, bytes(text), Map.of())).isEqualTo("churn");
        assertThat(Payloads.monitorOf(DECODER, gzip(bytes(text)), Map.of())).isEqualTo("churn");
    }

    @Test
    void theMonitorIsFoundInUtf16() {
        assertThat(Payloads.monitorOf(
                        DECODER, Payloads.json("{'monitor': 'churn'}").getBytes(StandardCharsets.UTF_16LE), Map.of()))
                .isEqualTo("churn");
    }

    @Test
    void jsonInAStringIsReadWhereverARecordMayStand() {
        String row = "{'monitor': 'm', 'label': 1}";
        String twice = quoted(row);
        assertThat(List.of(
                        twice,
                        quoted(twice),
                        "[" + twice + "]",
                        quoted("[" + row + "]"),
                        "{'schema': null, 'payload': " + quoted(twice) + "}"))
                .allSatisfy(text -> {
                    assertRows(decode(text), ROWS, row);
                    assertThat(Payloads.monitorOf(DECODER, bytes(text), Map.of()))
                            .isEqualTo("m");
                });
        assertRefused(() -> decode("'fine'"), MALFORMED, "'fine', not a JSON object");
        assertRefused(() -> decode(quoted("{'label'")), MALFORMED, "not usable JSON");
    }

    @Test
    void eachStringAroundJsonCountsAsAnEnvelope() {
        List<String> encoded = Stream.iterate("{}", Payloads::quoted).limit(10).toList();
        assertRows(decode(encoded.get(8)), ROWS, "{}");
        assertRefused(() -> decode(encoded.get(9)), TOO_LARGE, "8 envelopes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'monitor': 'm', 'größe':                                        | m
            {'größe': nan, 'größe': 1, 'Monitor': ' m '}                     | m
            {'monitor': 'größe', 'label':                                    | größe
            [{'features': {'monitor': 'dell'}, 'monitor': 'm', 'loss': nan}] | m
            {'schema': {'monitor': 'dell'}, 'payload': {'monitor': 'm',      | m
            {'op': 'c', 'before': {'monitor': 'old'}, 'after': {'monitor': 'm', | m
            {'größe': [{'monitor': 'dell'}], 'name': 'monitor', 'x': 'y',    | ""
            {'größe': 1, 'monitor': 5, 'x': 'y',                             | ""
            {'before': null, 'after': {'monitor': 'm'}, 'source': {'ver      | m
            \uFEFF {'monitor': 'm', 'label':                                  | m
            {'monitor': null, 'prediction'                                   | ""
            Refused over HTTP. It began: {'monitor': 'm'}                    | ""
            {'größe': 1, 'monitor': 'cut                                     | ""
            """)
    void aBrokenRecordGoesToTheMonitorThatItSeemsToName(String record, String monitor) {
        assertThat(Payloads.monitorOf(DECODER, bytes(record), Map.of())).isEqualTo(monitor);
        assertThat(Payloads.monitorOf(DECODER, Payloads.gzip(bytes(record)), Map.of()))
                .isEqualTo(monitor);
    }

    @Test
    void aChangeEventWhoseOperationIsInItsHeadersGoesToItsRowsMonitor() {
        Map<String, String> headers =
                Map.of("ce_specversion", "1.0", "ce_id", "e", "ce_type", "t", "ce_iodebeziumop", "c");

        assertThat(Payloads.monitorOf(DECODER, bytes("{'before': null, 'after': {'monitor': 'm'}}"), headers))
                .isEqualTo("m");
    }

    @Test
    void aGuessAtABrokenRecordsMonitorTakesNoHoleFromThatOfItsKeyOrItsTopic() {
        var routing = new Routing(Map.of("own", List.of("a", "b")), DECODER);
        byte[] broken = bytes("[{'data': {'monitor': 'dell'}, 'label':");
        BiFunction<String, byte[], List<String>> route =
                (topic, key) -> routing.monitors(Envelope.of(topic, 0, 0, 0, key, broken, Map.of()));

        assertThat(route.apply("samples", bytes("m"))).containsExactly("dell", "m");
        assertThat(route.apply("own", null)).containsExactly("dell", "a", "b");
        assertThat(route.apply("samples", new byte[] {-1})).containsExactly("dell");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'monitor': 'b', 'prediction': 1, 'label",
                "{'monitor': 'b', 'data': {'label': 1}, 'specver",
                "{'monitor': 'b', 'label': 1}{'label"
            })
    void aPlainObjectThatIsCutIsAHoleOfItsKeyToo(String record) {
        var envelope = Envelope.of("samples", 0, 0, 0, bytes("a"), bytes(record), Map.of());

        assertThat(new Routing(Map.of(), DECODER).monitors(envelope)).containsExactly("b", "a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"item\":\"27\" screen\",\"monitor\":\"17\",\"label\":1}",
                "{\"dir\":\"C:\\\",\"monitor\":\"17\",\"label\":1}",
                "{\"features\":[1,2,\"monitor\":\"17\",\"label\":1}",
                "{'monitor': '17', 'label': 1}",
                "\"monitor\":\"17\",\"label\":1}",
                "\"{\\\"monitor\\\":\\\"17\\\",\\\"lab",
                "{\"schema\":null,\"payload\":\"{\\\"monitor\\\":\\\"17\\\",\\\"lab\"}",
                "{\"monitor\":17,\"lab",
                "{\"monitor\":[\"17\"],\"lab",
                "{\"before\":{\"monitor\":\"17\"},\"after\":{\"lab",
                "[{\"monitor\":\"b\",\"label\":1},{\"monitor\":\"17\",\"lab"
            })
    void aBrokenRecordAlsoGoesToEachMonitorThatItMentions(String record) {
        var routing = new Routing(Map.of(), DECODER);
        var envelope = Envelope.of("samples", 0, 0, 0, null, record.getBytes(StandardCharsets.UTF_8), Map.of());

        assertThat(routing.monitors(envelope)).contains("17");
        assertThat(routing.onlyMentions(envelope, "17")).isTrue();
        assertThat(routing.onlyMentions(envelope, "b")).isFalse();
    }
}
