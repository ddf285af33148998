package dev.ville.input.payload;

import static dev.ville.input.payload.Payload.Kind.ROWS;
import static dev.ville.input.payload.Payloads.array;
import static dev.ville.input.payload.Payloads.assertRefused;
import static dev.ville.input.payload.Payloads.assertRows;
import static dev.ville.input.payload.Payloads.bytes;
import static dev.ville.input.payload.Payloads.decode;
import static dev.ville.input.payload.Payloads.gzip;
import static dev.ville.input.payload.Payloads.repeat;
import static dev.ville.model.UnusableRecord.Reason.MALFORMED;
import static dev.ville.model.UnusableRecord.Reason.TOO_LARGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.ville.input.payload.tree.Budget;
import dev.ville.model.UnusableRecord;
import java.lang.management.ManagementFactory;
import java.util.Base64;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;

class PayloadLimitsTest {
    private static final int MB = 1 << 20;

    /** All that the thread has ever allocated, which is more than it can have held at once. */
    static long allocated() {
        return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
    }

    private static void assertRefusedCheaply(byte[] record, String limit) {
        assertRefused(() -> decode(record), TOO_LARGE, limit);
        // The first refusal has loaded the classes. Inflating holds the bytes twice, as pieces and then whole.
        long before = allocated();
        assertThatThrownBy(() -> decode(record)).isInstanceOf(UnusableRecord.class);
        assertThat(allocated() - before).isLessThan(3L * Budget.MOST_BYTES);
    }

    private static byte[] padded(int size) {
        return bytes("{}" + " ".repeat(size - 2));
    }

    @Test
    void aRecordMayInflateToEightMegabytesAndNoMore() {
        assertRows(decode(gzip(padded(8 * MB))), ROWS, "{}");
        assertRefusedCheaply(gzip(padded(8 * MB + 1)), "8 MB");
    }

    @Test
    void aGigabyteOfGzipIsRefusedWithoutInflatingIt() {
        byte[] bomb = repeat(gzip(new byte[MB]), 1024);
        assertRefusedCheaply(bomb, "8 MB");
        assertRefusedCheaply(gzip(bomb), "8 MB");
    }

    @Test
    void theEventsOfOneRecordShareItsLimit() {
        String event = "{'specversion': '1.0', 'type': 't', 'id': 'a', 'data_base64': '"
                + Base64.getEncoder().encodeToString(gzip(padded(3 * MB))) + "'}";
        assertThat(decode(array(2, event)).rows()).hasSize(2);
        assertRefusedCheaply(bytes(array(100, event)), "8 MB");
    }

    @Test
    void thousandsOfEmptyGzipPartsDoNotOverflowTheStack() {
        assertRefused(() -> decode(repeat(gzip(new byte[0]), 30_000)), MALFORMED, "the record is");
    }

    @Test
    void rowsThatFollowTheEndOfAGzipStreamAreNotDroppedInSilence() {
        byte[] both = ArrayUtils.addAll(gzip(Payloads.bytes("{'loss': 0}")), Payloads.bytes("{'loss': 1}"));
        assertRefused(() -> decode(both), MALFORMED, "followed by other data");
    }

    @Test
    void valuesAreCountedBeforeATreeIsBuiltOfThem() {
        assertThat(decode("{'x': " + array(999_998, "0") + "}")
                        .rows()
                        .get(0)
                        .path("x")
                        .size())
                .isEqualTo(999_998);
        assertRefused(() -> decode("{'x': " + array(999_999, "0") + "}"), TOO_LARGE, "1000000 values");
        assertRefusedCheaply(gzip(bytes("{'x': " + array(2_000_000, "{}") + "}")), "1000000 values");
    }

    @Test
    void aRecordMayHoldTenThousandRows() {
        assertThat(decode(array(10_000, "{}")).rows()).hasSize(10_000);
        assertRefused(() -> decode(array(10_001, "{}")), TOO_LARGE, "10000 rows");
        String event = "{'specversion': '1.0', 'type': 'org.kubeflow.serving.inference.response', 'id': 'a', 'data': ";
        assertRefused(() -> decode(event + "{'predictions': " + array(10_001, "1") + "}}"), TOO_LARGE, "10000 rows");
        assertRefused(
                () -> decode(array(2, event + "{'predictions': " + array(5_001, "1") + "}}")), TOO_LARGE, "10000 rows");
        assertRefused(
                () -> decode(event + "{'outputs': [{'shape': [9000000000, 0], 'data': []}]}}"),
                TOO_LARGE,
                "10000 rows");
    }

    @Test
    void jsonMayNestSixtyFourLevels() {
        assertThat(decode("{'a':".repeat(64) + "1" + "}".repeat(64)).rows()).hasSize(1);
        assertRefused(() -> decode("{'a':".repeat(65) + "1" + "}".repeat(65)), TOO_LARGE, "64");
        assertRefusedCheaply(bytes("[".repeat(500_000)), "64");
    }

    @Test
    void aRecordMayHaveEightEnvelopes() {
        String envelope = "{'schema': null, 'payload': ";
        assertRows(decode(envelope.repeat(8) + "{}" + "}".repeat(8)), ROWS, "{}");
        assertRefused(() -> decode(envelope.repeat(9) + "{}" + "}".repeat(9)), TOO_LARGE, "8 envelopes");
        assertRefusedCheaply(
                Stream.iterate(bytes("{}"), Payloads::gzip).skip(9).findFirst().orElseThrow(), "8 envelopes");
    }
}
