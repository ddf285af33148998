package dev.ville.ingest;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Configurations;
import dev.ville.input.payload.PayloadDecoder;
import dev.ville.input.row.JsonRow;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class BatchTest {
    private static final PayloadDecoder DECODER = JsonRow.decoder(Configurations.of(""));

    private static Batch read(String asked, String body) {
        return new Batch(DECODER, Map.of(), asked).read(body.replace('\'', '"').getBytes(UTF_8));
    }

    /** Each as its monitor and its value; a stand-in as its monitor alone. */
    private static List<String> records(Batch batch) {
        return batch.records().stream()
                .map(record -> (record.monitor() + " " + new String(record.value(), UTF_8).replace('"', '\''))
                        .replaceFirst("(?s) Refused over HTTP.*", ""))
                .toList();
    }

    @Test
    void jsonLinesGiveARecordEachInOrderUnderTheirOwnMonitors() {
        assertThat(records(read(null, "\ufeff{'monitor':'a','x':NaN}\r\n\r\n{'x':'é'}\n{'Monitor':'b'}")))
                .containsExactly("a {'monitor':'a','x':NaN}", "default {'x':'é'}", "b {'Monitor':'b'}");
    }

    @Test
    void valuesOverSeveralLinesAndArraysStayWhole() {
        Batch batch = read("m", "{\n 'x': [\n{'y':1}\n]\n}\n[\n{'x':1},\n{'x':2}\n]\n");
        assertThat(records(batch)).containsExactly("m {\n 'x': [\n{'y':1}\n]\n}", "m [\n{'x':1},\n{'x':2}\n]");
        assertThat(batch.rows()).isEqualTo(3);
    }

    @Test
    void aBrokenLineTakesNoOtherWithItAndGoesToTheMonitorThatItSeemsToBeOf() {
        Batch batch = read(null, "oops\n{'monitor':'a'}\n{'x':\n{'monitor':'b','x':nan}\n{'monitor':'c'}\n{'moni");
        assertThat(records(batch))
                .containsExactly(
                        "a oops",
                        "a {'monitor':'a'}",
                        "a {'x':",
                        "b {'monitor':'b','x':nan}",
                        "c {'monitor':'c'}",
                        "c {'moni");
        assertThat(batch.problems()).extracting(Batch.Problem::record).containsExactly(1, 3, 4, 6);
        assertThat(batch.accepted()).isEqualTo(2);
        assertThat(records(read(null, "[{'monitor':'a','x':nan}]"))).containsExactly("a [{'monitor':'a','x':nan}]");
    }

    @Test
    void aRowThatContradictsTheAddressCountsForNeitherMonitorAndIsAHoleInBoth() {
        assertThat(records(read("a", "{'monitor':'b'}\n{'monitor':'a'}")))
                .containsExactly("b", "a", "a {'monitor':'a'}");
        assertThat(records(read("a", "[{'x':1},{'monitor':'b'}]"))).containsExactly("a {'x':1}", "b", "a");
        assertThat(records(read("a", "{'monitor':'b','x':nan}"))).containsExactly("b", "a");
        assertThat(records(read("a", "{'specversion':'1.0','type':'t','id':'1','data':{'monitor':'b'}}")))
                .containsExactly("b", "a");
        assertThat(records(read("a", "{'monitor':{'name':'b'}}"))).containsExactly("a");
    }

    @Test
    void anArrayIsDividedIfItHasSeveralMonitorsOrIsTooLargeForARecord() {
        assertThat(records(read(null, "[{'monitor':'a'}, {'x':1}, {'monitor':'b'}]")))
                .containsExactly("a {'monitor':'a'}", "a {'x':1}", "b {'monitor':'b'}");
        String large = "{'x':'" + "x".repeat(400_000) + "'}";
        assertThat(read("m", "[" + large + "," + large + "]").accepted()).isEqualTo(2);
        assertThat(read("m", "[" + "{},".repeat(10_000) + "{}]").accepted()).isEqualTo(10_001);
    }

    @Test
    void aMemberThatIsNoObjectTakesNoOtherWithIt() {
        Batch batch = read("m", "[{'x':1}, null, 'oops', 7, [{'x':2}], '{}', {'x':3}]");
        assertThat(records(batch))
                .containsExactly(
                        "m {'x':1}", "m [null]", "m ['oops']", "m [7]", "m [[{'x':2}]]", "m ['{}']", "m {'x':3}");
        assertThat(batch.problems()).extracting(Batch.Problem::record).containsExactly(2, 3, 4, 5);
    }

    @Test
    void aLineOfSeveralValuesCountsThoughAnotherLineIsBroken() {
        assertThat(records(read("m", "{'x':1}{'x':2}\r{'x':3}\n{'x':\n{'x':4}{'x'")))
                .containsExactly("m {'x':1}", "m {'x':2}", "m {'x':3}", "m {'x':", "m {'x':4}{'x'");
    }

    @Test
    void whatIsTooLargeLeavesAStandIn() {
        assertThat(records(read(null, "{'monitor':'a','x':'" + "x".repeat(750_000) + "'}\n{'monitor':'b'}")))
                .containsExactly("a", "b {'monitor':'b'}");
        Batch many = read(null, "{'monitor':'a'}\n{'monitor':'b'}\n" + "{}\n".repeat(Pieces.MOST));
        assertThat(records(many)).containsExactly("a", "b");
        assertThat(Receipt.of(many).refusal().reason()).isEqualTo(Refusal.Reason.TOO_LARGE);
    }

    @Test
    void gzippedLinesAreDividedAndDamagedOnesLeaveAStandIn() throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write("{}\n{}\n".getBytes(UTF_8));
        }
        assertThat(records(new Batch(DECODER, Map.of(), "m").read(bytes.toByteArray())))
                .containsExactly("m {}", "m {}");
        assertThat(records(new Batch(DECODER, Map.of(), "m").read(Arrays.copyOf(bytes.toByteArray(), 12))))
                .containsExactly("m");
    }

    @Test
    void binaryValuesAndTheDataOfOneEventAreNeverCut() {
        for (byte[] value : List.of("\0\0\0\0\n{\n}".getBytes(UTF_8), "{\n}".getBytes(UTF_16LE))) {
            Batch batch = new Batch(DECODER, Map.of(), "m").read(value);
            assertThat(batch.records())
                    .singleElement()
                    .extracting(Destination.Entry::value)
                    .isEqualTo(value);
            assertThat(batch.accepted()).isEqualTo(1);
        }
        Batch event = new Batch(DECODER, Map.of("ce_id", "1", "ce_type", "t"), "m").read("{}\n{}".getBytes(UTF_8));
        assertThat(records(event)).containsExactly("m {}\n{}");
        assertThat(event.accepted()).isZero();
    }
}
