package dev.ville.input.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.ville.input.row.Delivery;
import dev.ville.input.row.JsonRow;
import dev.ville.input.row.Row;
import dev.ville.model.Sample;
import dev.ville.model.UnusableRecord;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeliveryFormatTest {
    private final DeliveryFormat format = new DeliveryFormat();
    private final Packer packer = new Packer();

    /** Its first cell cannot be read, and its second is another thing as a time. */
    private record OddRow(List<String> names) implements Row {
        @Override
        public JsonNode value(int column) {
            if (column == 0) {
                throw new UnusableRecord(UnusableRecord.Reason.AMBIGUOUS, "1,250");
            }
            return TextNode.valueOf("46082");
        }

        @Override
        public JsonNode time(int column) {
            return column == 1 ? TextNode.valueOf("2026-03-01") : value(column);
        }

        @Override
        public Sample.Kind kind() {
            return Sample.Kind.RESPONSE;
        }
    }

    private Delivery again(Delivery delivery) {
        format.write(delivery, packer);
        return format.read(ByteBuffer.wrap(packer.take()));
    }

    private Row again(Row row) {
        return ((Delivery.OfRow) again(new Delivery.OfRow("f", 1, "m", false, row))).row();
    }

    @Test
    void everyValueComesBackWithItsType() {
        var value = (ObjectNode) JsonRow.parseValue("""
                {"all": [1, 1770000000000, 123456789012345678901234, 1.0, NaN, -0.0, null, true, false, {}, ""],
                 "café": "日本 \\ud800"}""");
        value.put("float", 0.1f).put("long", "x".repeat(70_000)).put("decimal", new BigDecimal("1.10"));
        var whole = new Delivery.Whole("f", 5_000_000_000L, "m", true, value);

        assertThat(again(whole)).isEqualTo(whole);
    }

    @Test
    void aRowKeepsItsKindItsTimeAndItsFaults() {
        Row row = again(new OddRow(List.of("a", "b")));

        assertThat(row.kind()).isEqualTo(Sample.Kind.RESPONSE);
        assertThat(row.value(1).asText()).isEqualTo("46082");
        assertThat(row.time(1).asText()).isEqualTo("2026-03-01");
        assertThatThrownBy(() -> row.value(0)).hasMessage("1,250");
    }

    @Test
    void rowsMayAllHaveOtherFields() {
        for (int row = 0; row < 30_000; row++) {
            List<String> names = List.of("a", "field " + row);
            assertThat(again(new OddRow(names)).names()).isEqualTo(names);
        }
    }
}
