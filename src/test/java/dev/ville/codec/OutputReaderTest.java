package dev.ville.codec;

import static dev.ville.JsonAssertions.assertHolds;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.engine.Rig;
import dev.ville.error.FormatException;
import dev.ville.report.Alert;
import dev.ville.report.MonitorStatus;
import dev.ville.report.VariedMonitors;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class OutputReaderTest {
    /** Those that a record may lack, with no other field to say that it should be there. */
    private static final Set<String> OPTIONAL =
            Set.of("epoch_reason", "clip", "missing", "comparison", "subject", "objective", "malformed", "backlog");

    /** Those that the first release did not write. */
    private static final Set<String> ADDED = Set.of(
            "variation_lower",
            "overspend",
            "burn",
            "allowance",
            "onset_time",
            "unusable",
            "unasked",
            "earlier_epoch",
            "pending",
            "orphaned");

    static Stream<Named<MonitorStatus>> statuses() {
        return Stream.concat(
                VariedMonitors.all().entrySet().stream()
                        .map(each ->
                                Named.of(each.getKey(), each.getValue().monitor.status())),
                Stream.of(Named.of("with an objective", VariedMonitors.withObjective())));
    }

    @ParameterizedTest
    @MethodSource("statuses")
    void aStatusReadsBackAsItWasWritten(MonitorStatus status) {
        byte[] written = OutputFormat.status(status);
        MonitorStatus read = OutputReader.status(written);

        assertThat(OutputFormat.status(read)).asString(UTF_8).isEqualTo(new String(written, UTF_8));
        assertThat(read.whole()).isEqualTo(status.whole());
        assertThat(read.freshness()).isEqualTo(status.freshness());
        assertThat(OutputReader.bound(written)).isEqualTo(status.bound());
        assertThat(status.parts().stream()
                        .map(OutputFormat::status)
                        .map(OutputReader::part)
                        .toList())
                .isEqualTo(status.parts());
    }

    @Test
    void everyBoundRecordAndAlertReadsBackAsItWasWritten() {
        Collection<Rig> rigs = VariedMonitors.all().values();
        assertThat(rigs.stream().flatMap(rig -> rig.bounds.stream()).map(OutputFormat::bound))
                .hasSizeGreaterThan(1000)
                .allSatisfy(bytes -> assertThat(OutputFormat.bound(OutputReader.bound(bytes)))
                        .isEqualTo(bytes));
        List<Alert> alerts = rigs.stream().flatMap(rig -> rig.alerts.stream()).toList();
        assertThat(alerts).extracting(Alert::kind).contains(Alert.Kind.BREACH, Alert.Kind.SPIKE, Alert.Kind.STALE);
        assertThat(alerts.stream().map(OutputFormat::alert))
                .allSatisfy(bytes -> assertThat(OutputFormat.alert(OutputReader.alert(bytes)))
                        .isEqualTo(bytes));
    }

    @Test
    void theRecordsOfTheFirstReleaseAreRead() throws IOException {
        Map<String, byte[]> stored;
        try (var in = new GZIPInputStream(getClass().getResourceAsStream("/formats/1.json.gz"))) {
            stored = Json.MAPPER.readValue(in, new TypeReference<Map<String, byte[]>>() {});
        }
        assertHasEveryField(
                OutputFormat.status(OutputReader.status(stored.get("record status"))), stored.get("record status"));
        assertHasEveryField(
                OutputFormat.bound(OutputReader.bound(stored.get("record bound"))), stored.get("record bound"));
        assertHasEveryField(
                OutputFormat.alert(OutputReader.alert(stored.get("record alert"))), stored.get("record alert"));
    }

    private static void assertHasEveryField(byte[] rewritten, byte[] stored) {
        assertHolds("record", OutputFormat.parse(rewritten), OutputFormat.parse(stored));
    }

    @ParameterizedTest
    @MethodSource("statuses")
    void aFieldThatIsMissingOrOfAnotherTypeIsRefused(MonitorStatus status) {
        var record = (ObjectNode) OutputFormat.parse(OutputFormat.status(status));
        // They follow from the other fields, and are not read.
        record.remove("message");
        record.findParents("advice").forEach(posterior -> ((ObjectNode) posterior).remove("advice"));
        assertRefusesDamage(record, record, "", OutputReader::status);
    }

    @Test
    void soIsOneOfAnAlert() {
        var record = (ObjectNode) OutputFormat.parse(
                OutputFormat.alert(VariedMonitors.busy().alerts.get(0)));
        assertRefusesDamage(record, record, "", OutputReader::alert);
    }

    /** Damages each field under {@code node} in turn, and mends it again. */
    private static void assertRefusesDamage(ObjectNode record, JsonNode node, String parent, Consumer<byte[]> reader) {
        if (node instanceof ObjectNode object) {
            for (String name : object.propertyStream().map(Map.Entry::getKey).toList()) {
                JsonNode value = object.remove(name);
                if (!OPTIONAL.contains(name) && !ADDED.contains(name) && !parent.equals("weights")) {
                    assertRefused(record, name, reader);
                }
                object.set(name, value.isBoolean() ? IntNode.valueOf(0) : BooleanNode.TRUE);
                assertRefused(record, name, reader);
                object.set(name, value);
                assertRefusesDamage(record, value, name, reader);
            }
        } else {
            node.forEach(item -> assertRefusesDamage(record, item, parent, reader));
        }
    }

    private static void assertRefused(ObjectNode record, String field, Consumer<byte[]> reader) {
        assertThatThrownBy(() -> reader.accept(bytes(record)), "with a damaged %s", field)
                .isInstanceOf(FormatException.class)
                .hasMessageContaining("the field " + field + " ");
    }

    @Test
    void anUnknownFieldIsPassedOverAndAnUnknownWordIsNot() {
        MonitorStatus status = VariedMonitors.stale().monitor.status();
        var record = (ObjectNode) OutputFormat.parse(OutputFormat.status(status));
        record.putArray("novelty").add(1);
        assertThat(OutputReader.status(bytes(record)).whole()).isEqualTo(status.whole());

        assertRefused(record.deepCopy().put("stale_at", "soon"), "stale_at", OutputReader::status);
        assertThatThrownBy(() -> OutputReader.status(bytes(record.put("state", "splendid"))))
                .hasMessageContainingAll("record of 'm'", "the field state holds 'splendid'");
    }

    private static byte[] bytes(JsonNode record) {
        return record.toString().getBytes(UTF_8);
    }
}
