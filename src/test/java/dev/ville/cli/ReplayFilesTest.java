package dev.ville.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A file as people save it gives the same result as a clean one. */
class ReplayFilesTest {
    private static final String CLEAN = """
            monitor,time,prediction,label
            café,2026-03-01,1200.5,1201
            café,2026-03-13,-2,0.25
            """;
    private static final String FIRST =
            "{\"monitor\":\"café\",\"time\":\"2026-03-01\",\"prediction\":1200.5,\"label\":1201}";
    private static final String SECOND =
            "{\"monitor\":\"café\",\"time\":\"2026-03-13\",\"prediction\":-2,\"label\":0.25}";

    @TempDir
    Path folder;

    static Stream<Named<byte[]>> spellings() throws IOException {
        String german = CLEAN.replace(',', ';').replace('.', ',');
        return Stream.of(
                text("clean", CLEAN),
                text("CRLF", CLEAN.replace("\n", "\r\n")),
                text("CR", CLEAN.replace('\n', '\r')),
                text("no last line end", CLEAN.strip()),
                text("tabs", CLEAN.replace(',', '\t')),
                text("decimal commas", german),
                text("thousands", german.replace("1200", "1.200").replace("1201", "1.201")),
                text("quoted thousands", CLEAN.replace("1200.5", "\"1,200.5\"").replace("1201", "\"1,201\"")),
                text("byte-order mark", "\ufeff" + CLEAN),
                text("title", "Export of \"March,,,\n,,,\nsep=,\n" + CLEAN),
                text("empty rows", CLEAN.replace("\n", "\n\n,,,\n")),
                text("repeated header", CLEAN + "monitor,time,prediction,label\n"),
                text("index column", "," + CLEAN.replace("\ncafé", "\n0,café")),
                text(
                        "case and spaces",
                        CLEAN.replace("prediction,label", "Y Pred,LABEL").replace(",", " , ")),
                text("day first", CLEAN.replace("2026-03-01", "01/03/2026").replace("2026-03-13", "13/03/2026")),
                text("month first", CLEAN.replace("2026-03-01", "3/1/2026").replace("2026-03-13", "3/13/2026")),
                text("day serials", CLEAN.replace("2026-03-01", "46082").replace("2026-03-13", "46094.0")),
                named("UTF-16", ("\ufeff" + CLEAN).getBytes(UTF_16LE)),
                named("UTF-16 unmarked", CLEAN.getBytes(UTF_16LE)),
                named("Windows-1252", CLEAN.getBytes(Charset.forName("windows-1252"))),
                named("gzip", gzip(CLEAN)),
                text("JSON Lines", FIRST + "\r\n\r\n" + SECOND),
                text("JSON array", "[\n  " + FIRST + ",\n" + SECOND + "]"),
                text("indented JSON", (FIRST + SECOND).replace("{", "{\n  ")));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void everySpellingGivesTheSameSamples(byte[] contents) throws IOException {
        List<JsonNode> records = replay(contents, "--strict").lines();
        assertThat(records)
                .extracting(record -> record.get("monitor").asText() + " "
                        + record.get("time").asText() + " " + record.get("loss"))
                .containsExactly("café 2026-03-01T00:00:00Z 0.5", "café 2026-03-13T00:00:00Z 2.25");
    }

    @Test
    void whatIsAmbiguousStopsWithTheFlagThatSettlesIt() throws IOException {
        byte[] comma = "prediction;label\n1,250;0\n".getBytes(UTF_8);
        replay(comma).failedWith(2, "line 2", "'1,250'", "--decimal");
        assertThat(replay(comma, "--decimal=comma").json().get("loss").asDouble())
                .isEqualTo(1.25);
        assertThat(replay(comma, "--decimal=point").json().get("loss").asDouble())
                .isEqualTo(1250);

        byte[] date = "time,prediction,label\n01/02/2026,1,0\n".getBytes(UTF_8);
        replay(date).failedWith(2, "line 2", "--date-order");
        assertThat(replay(date, "--date-order=dmy").json().get("time").asText()).startsWith("2026-02-01");
        replay("label,prediction,label\n1,1,0\n".getBytes(UTF_8)).failedWith(2, "two columns are named 'label'");
    }

    @Test
    void aFileThatCannotBeReadToItsEndIsAnError() throws IOException {
        byte[] whole = gzip(CLEAN);
        replay(Arrays.copyOf(whole, whole.length - 12)).failedWith(2, "cut short");
        replay((CLEAN + "café,\"open,1,1\ncafé,2026-03-14,1,1\n").getBytes(UTF_8))
                .failedWith(2, "never closed");
        replay(("[" + FIRST + ",\n{").getBytes(UTF_8)).failedWith(2, "line 2");
        replay("PK\3\4....".getBytes(UTF_8)).failedWith(2, "not a whole zip archive");
        replay(new byte[0]).failedWith(2, "no rows");
    }

    private Run replay(byte[] contents, String... flags) throws IOException {
        Path file = Files.write(folder.resolve("samples"), contents);
        return Run.of(Stream.concat(Stream.of("replay", file, "--loss=absolute", "--format=jsonl"), Stream.of(flags))
                .toArray());
    }

    private static Named<byte[]> text(String name, String contents) {
        return named(name, contents.getBytes(UTF_8));
    }

    private static byte[] gzip(String text) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
