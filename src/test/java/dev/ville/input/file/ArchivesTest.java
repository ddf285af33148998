package dev.ville.input.file;

import static dev.ville.input.file.Saved.file;
import static dev.ville.input.file.Saved.given;
import static dev.ville.input.file.Saved.losses;
import static dev.ville.input.file.Saved.packed;
import static dev.ville.input.file.Saved.replay;
import static dev.ville.input.file.Saved.zip;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Run;
import dev.ville.input.row.Row;
import dev.ville.model.UnusableRecord;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorOutputStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchivesTest {
    private static final String TABLE = "prediction,label\n1,0\n2,0\n";

    @TempDir
    Path root;

    static Stream<byte[]> packings() throws IOException {
        return Stream.of(
                zip("log.csv", TABLE),
                zip(
                        "d/",
                        "",
                        "d/p-10.csv",
                        "label,prediction\n0,2\n",
                        "d/p-9.csv",
                        "prediction,label\n1,0\n",
                        "__MACOSX/d/._p-9.csv",
                        "\0\5"),
                zip("inner.zip", zip("log.csv.gz", packed(GZIPOutputStream::new, TABLE))),
                packed(GZIPOutputStream::new, zip("log.csv", TABLE)),
                packed(ZstdCompressorOutputStream::new, TABLE),
                packed(BZip2CompressorOutputStream::new, TABLE),
                ArrayUtils.addAll(
                        packed(GZIPOutputStream::new, "prediction,label\n1,0\n"),
                        packed(GZIPOutputStream::new, "2,0\n")));
    }

    @ParameterizedTest
    @MethodSource("packings")
    void aPackedTableGivesItsRowsFromAFileAndFromAPipe(byte[] bytes) throws IOException {
        assertThat(losses(replay(file(root, bytes), "--strict"))).containsExactly(1.0, 2.0);
        InputStream original = System.in;
        System.setIn(new ByteArrayInputStream(bytes));
        try {
            assertThat(losses(replay(Path.of("-"), "--strict"))).containsExactly(1.0, 2.0);
        } finally {
            System.setIn(original);
        }
    }

    @ParameterizedTest
    @MethodSource("packings")
    void oneThatIsCutShortIsAnError(byte[] bytes) throws IOException {
        for (int lost : new int[] {1, 9, 17, bytes.length - 8}) {
            replay(file(root, Arrays.copyOf(bytes, bytes.length - lost))).failedWith(2, "cut short");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 24})
    void anEntryMustHaveItsStatedChecksumAndSize(int place) throws IOException {
        byte[] bytes = zip("log.csv", TABLE);
        bytes[new String(bytes, ISO_8859_1).indexOf("PK\1\2") + place]--;
        replay(file(root, bytes)).failedWith(2, "samples/log.csv", "damaged");
    }

    @Test
    void aBombIsRefusedBeforeItsFirstRow() throws IOException {
        String bomb = "loss\n" + "0\n".repeat(34 << 20);
        for (byte[] bytes : List.of(
                zip("a.csv", bomb),
                packed(ZstdCompressorOutputStream::new, bomb),
                zip("a.csv.gz", packed(GZIPOutputStream::new, bomb)))) {
            Run run = given(file(root, bytes));
            run.failedWith(2, "inflates to more than 64 MB");
            assertThat(run.out()).isEmpty();
        }
    }

    @Test
    void archivesMayNotNestWithoutEnd() throws IOException {
        byte[] bytes = zip("log.csv", TABLE);
        for (int layer = 0; layer < 4; layer++) {
            bytes = zip("a.zip", bytes);
        }
        replay(file(root, bytes)).failedWith(2, "packed more than 4 times");
    }

    @Test
    void parquetIsReadFromAnArchive() throws IOException {
        Path plain = Path.of("src/test/resources/parquet/unread.parquet");
        assertThat(losses(given(file(root, zip("p.parquet", Files.readAllBytes(plain))))))
                .containsExactly(1.0, 2.0);
    }

    @Test
    void aSparkVectorIsHandedOnAsItsStruct() throws IOException {
        List<String> values = new ArrayList<>();
        ParquetFile.read(Path.of("src/test/resources/parquet/vector.parquet"), new RowHandler() {
            @Override
            public void columns(List<String> names) {
                values.addAll(names);
            }

            @Override
            public void row(long line, Row row) {
                values.add(row.value(0).toString().replace("\"", ""));
            }

            @Override
            public void unusable(long line, UnusableRecord why) {
                throw why;
            }
        });
        assertThat(values)
                .containsExactly(
                        "features",
                        "{type:0,size:3,indices:[2],values:[0.5]}",
                        "{type:1,size:null,indices:null,values:[1.0,2.0,3.0]}");
    }

    @Test
    void aParquetColumnPastALimitStopsOnlyACommandThatReadsIt() {
        Path file = Path.of("src/test/resources/parquet/unread.parquet");
        assertThat(losses(given(file, "--strict"))).containsExactly(1.0, 2.0);
        given(file, "--id=trace").failedWith(2, "'trace' at row 1", "1000000 values");
    }

    @ParameterizedTest
    @CsvSource({
        "d0cf11e0a1b11ae1, .xls",
        "fd377a585a00, xz -dc",
        "377abcaf271c, 7z",
        "80049500, pickle",
        "4152524f57310000, Feather",
        "4f626a01, Avro",
        "934e554d5059, NumPy",
        "53514c69746520666f726d6174203300, SQLite",
        "0001020304050607, neither text"
    })
    void aFormatThatIsNotReadIsNamed(String start, String name) throws IOException {
        byte[] bytes = HexFormat.of().parseHex(start);
        replay(file(root, bytes)).failedWith(2, name);
        replay(file(root, zip("part", bytes))).failedWith(2, "samples/part", name);
    }

    @Test
    void soAreTarAndOpenDocument() throws IOException {
        String tar = "log.csv" + "\0".repeat(250) + "ustar\0" + "\0".repeat(249) + TABLE;
        replay(file(root, packed(GZIPOutputStream::new, tar))).failedWith(2, "tar archive");
        replay(file(root, zip("content.xml", "", "META-INF/manifest.xml", ""))).failedWith(2, ".ods");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PARENT", "ORCID", "FEA1", "BZh9"})
    void aColumnMayBeginAsAFormatDoes(String name) throws IOException {
        assertThat(losses(given(file(root, name + ",loss\nx,1\n")))).containsExactly(1.0);
    }
}
