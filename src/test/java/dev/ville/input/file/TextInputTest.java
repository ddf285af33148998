package dev.ville.input.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.input.payload.DumpedBytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextInputTest {
    @Test
    void aByteOfADumpedKeyIsNoLetter() throws IOException {
        String line = "{\"topic\":\"t\",\"partition\":0,\"key\":\"";
        byte[] bytes = (line + "\u0081\u00e9").getBytes(StandardCharsets.ISO_8859_1);
        var text = new StringWriter();
        TextInput.reader(new ByteArrayInputStream(bytes)).transferTo(text);
        assertThat(text).hasToString(line + DumpedBytes.standIn((byte) 0x81) + DumpedBytes.standIn((byte) 0xe9));
    }

    /** A detector that guesses from the start of a file gets one of UTF-8 and Windows-1252 wrong here. */
    @ParameterizedTest
    @CsvSource({
        "UTF-8, false",
        "UTF-8, true",
        "UTF-16LE, false",
        "UTF-16LE, true",
        "UTF-16BE, false",
        "UTF-16BE, true",
        "windows-1252, false"
    })
    void theFirstAccentMayComeLate(String encoding, boolean marked) throws IOException {
        String text = "shop,1,1\n".repeat(20_000) + "café €,1,0\n";
        var read = new StringWriter();

        TextInput.reader(new ByteArrayInputStream(((marked ? "\ufeff" : "") + text).getBytes(encoding)))
                .transferTo(read);

        assertThat(read.toString()).isEqualTo(text);
    }
}
