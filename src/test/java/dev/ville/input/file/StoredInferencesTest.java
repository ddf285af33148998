package dev.ville.input.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Configurations;
import dev.ville.input.row.Row;
import dev.ville.model.UnusableRecord;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredInferencesTest {
    private final List<String> heard = new ArrayList<>();

    private void read(String table) {
        var handler = new RowHandler() {
            @Override
            public void columns(List<String> names) {
                heard.add("columns " + names);
            }

            @Override
            public void row(long line, Row row) {
                heard.add(row.kind() + " " + row.names() + " "
                        + row.value(row.names().size() - 1));
            }

            @Override
            public void unusable(long line, UnusableRecord why) {
                heard.add(line + " " + why.reason());
            }
        };
        new SampleFile(Configurations.of("{}"), ColumnStyle.Decimal.UNKNOWN, List.of(), heard::add, count -> {})
                .read("log.csv", new ByteArrayInputStream(table.getBytes(StandardCharsets.UTF_8)), handler);
    }

    private static String line(String what, String body) {
        return Base64.getEncoder().encodeToString(body.getBytes(StandardCharsets.UTF_8))
                + ",org.kubeflow.serving.inference." + what + ",e1,iris\n";
    }

    @Test
    void eachRowOfTheLoggersTableIsAnEvent() {
        read("bytes,reqType,id,inferenceService\n" + line("request", "{\"instances\": [[5]]}")
                + line("response", "{\"predictions\": [1]}") + line("response", "{"));

        assertThat(heard)
                .containsExactly("REQUEST [id, row, features] [5]", "RESPONSE [id, row, prediction] 1", "4 MALFORMED");
    }

    @Test
    void anyOtherTablePassesThrough() {
        read("id,bytes\na,many\n");

        assertThat(heard).containsExactly("columns [id, bytes]", "PLAIN [id, bytes] \"many\"");
    }
}
