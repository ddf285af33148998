package dev.ville.kafka.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.Configurations;
import dev.ville.codec.Envelope;
import dev.ville.config.Fields;
import dev.ville.input.row.JsonRow;
import dev.ville.model.Sample;
import dev.ville.model.UnusableRecord;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class PayloadsTest {
    private final Payloads payloads = new Payloads(Configurations.of("defaults: {}"), Duration.ZERO);

    private static Envelope record(byte @Nullable [] key, byte[] value, String... headers) {
        var all = new RecordHeaders();
        for (int i = 0; i < headers.length; i += 2) {
            all.add(headers[i], headers[i + 1].getBytes(UTF_8));
        }
        return Envelope.read(
                Envelope.of("t", 0, 0, 0, key, value, Payloads.headers(all)).write());
    }

    private List<JsonRow> rows(String value, String... headers) {
        return payloads.rows(record(null, value.getBytes(UTF_8), headers));
    }

    @Test
    void theHeadersThatDecodingReadsReachIt() {
        assertThat(rows("{}", "ce_type", "scored", "ce_id", "e", "ce_source", "/pod-0")
                        .get(0)
                        .names())
                .containsExactly("id", Fields.SOURCE);
        assertThat(rows(
                        "{\"after\": {}}",
                        "ce_type",
                        "t",
                        "ce_id",
                        "e",
                        "ce_iodebeziumop",
                        "c",
                        "CE-iodebeziumsnapshot",
                        "last_in_data_collection"))
                .map(JsonRow::kind)
                .containsExactly(Sample.Kind.SNAPSHOT);
        assertThat(rows(
                        "{}",
                        "ce_type",
                        "org.kubeflow.serving.inference.response",
                        "ce_id",
                        "e",
                        "ce_component",
                        "explainer"))
                .isEmpty();
    }

    @Test
    void aRequestThatIsTooLargeIsStillARequestAndAResponseIsRefused() {
        String large = " ".repeat(Envelope.LARGEST_VALUE + 1);
        assertThat(rows(large, "ce_type", "org.kubeflow.serving.inference.request", "ce_id", "e"))
                .map(JsonRow::kind)
                .containsExactly(Sample.Kind.REQUEST);
        assertThatThrownBy(() -> rows(large, "ce_type", "org.kubeflow.serving.inference.response", "ce_id", "e"))
                .isInstanceOf(UnusableRecord.class)
                .hasMessageContaining("the limit is 750000");
    }

    @Test
    void aKeyGivesItsId() {
        assertThat(payloads.key("\"a1\"".getBytes(UTF_8)).asText()).isEqualTo("a1");
    }
}
