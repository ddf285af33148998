package dev.ville.input.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.PublicData;
import dev.ville.input.row.Row;
import dev.ville.model.UnusableRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fixtures are PyArrow's; {@code write.py} beside them says what each holds. */
class ParquetFileTest {
    private static class Table implements RowHandler {
        final List<String> columns = new ArrayList<>();
        final List<ObjectNode> rows = new ArrayList<>();
        final List<Long> unusable = new ArrayList<>();

        @Override
        public void columns(List<String> names) {
            columns.addAll(names);
        }

        @Override
        public void row(long line, Row row) {
            ObjectNode fields = JsonNodeFactory.instance.objectNode();
            for (int column = 0; column < row.names().size(); column++) {
                fields.set(row.names().get(column), row.value(column));
            }
            rows.add(fields);
        }

        @Override
        public void unusable(long line, UnusableRecord why) {
            unusable.add(line);
        }
    }

    @TempDir
    Path folder;

    private static Path fixture(String name) {
        return Path.of("src/test/resources/parquet", name + ".parquet");
    }

    private static Table read(Path file) throws IOException {
        var table = new Table();
        ParquetFile.read(file, table);
        return table;
    }

    private static String text(Object json) {
        return json.toString().replace("\"", "");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            scalars, flag,     true
            scalars, small,    -7
            scalars, unsigned, 4294967295
            scalars, huge,     18446744073709551615
            scalars, half,     -0.375
            scalars, single,   0.1
            scalars, text,     "naïve"
            scalars, unmarked, "cat"
            scalars, bytes,    "//4="
            scalars, uuid,     "00000000-0000-0000-0000-000000000011"
            scalars, price,    -12.34
            scalars, key,      12345678901234567890123
            scalars, day,      "2026-03-01"
            scalars, millis,   "2026-03-01T12:00:00.250Z"
            scalars, micros,   "2026-03-01T12:00:00.250Z"
            scalars, nanos,    "2026-03-01T12:00:00.000000001Z"
            scalars, nothing,  null
            spark,   time,     "2026-03-01T12:00:00.250Z"
            spark,   price,    0.85
            """, quoteCharacter = '`')
    void eachTypeReadsAsTheJsonOfTheSameValue(String file, String column, String json) throws IOException {
        assertThat(read(fixture(file)).rows)
                .map(row -> row.get(column).toString())
                .containsExactly(json, "null");
    }

    @Test
    void theIndexThatPandasSavesIsNoColumn() throws IOException {
        assertThat(read(fixture("scalars")).columns).startsWith("flag").endsWith("nothing");
    }

    @Test
    void structsListsAndMapsKeepNullApartFromEmpty() throws IOException {
        assertThat(read(fixture("nested")).rows)
                .map(ParquetFileTest::text)
                .containsExactly(
                        "{user:{age:31,home:{city:Oulu}},features:[0.5,null,2.5],grid:[[1,2],[3]],items:[{sku:a}],probability:{0:0.25,1:0.75}}",
                        "{user:{age:null,home:null},features:[],grid:[[],null],items:[null],probability:{}}",
                        "{user:null,features:null,grid:null,items:null,probability:null}");
    }

    @Test
    void theListsOfOlderWritersFollowTheFormatsRulesOfCompatibility() {
        Group row = new SimpleGroup(MessageTypeParser.parseMessageType("""
                message m {
                  repeated int32 bare;
                  optional group plain (LIST) { repeated int32 element; }
                  optional group pairs (LIST) { repeated group element { required int32 a; optional int32 b; } }
                  optional group avro (LIST) { repeated group array { required int32 a; } }
                  optional group thrift (LIST) { repeated group thrift_tuple { required int32 a; } }
                  optional group grid (LIST) { repeated group element { repeated int32 a; } }
                }"""));
        row.append("bare", 1).append("bare", 2);
        row.addGroup("plain").append("element", 3);
        for (String name : List.of("pairs", "avro", "thrift", "grid")) {
            row.addGroup(name).addGroup(0).append("a", 4);
        }
        assertThat(ParquetValues.fields(row))
                .map(ParquetFileTest::text)
                .containsExactly("[1,2]", "[3]", "[{a:4,b:null}]", "[{a:4}]", "[{a:4}]", "[{a:[4]}]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "snappy", "gzip", "zstd", "lz4", "delta"})
    void everyCompressionAndEncodingGivesTheSameRowsInOrder(String name) throws IOException {
        List<String> labels = List.of("cat", "dog", "null");
        assertThat(read(fixture(name)).rows)
                .map(ParquetFileTest::text)
                .containsExactlyElementsOf(IntStream.range(0, 300)
                        .mapToObj(id -> "{id:" + id + ",label:" + labels.get(id % 3) + "}")
                        .toList());
    }

    @Test
    void aFileWithNoRowsStillHasColumns() throws IOException {
        Table table = read(fixture("empty"));
        assertThat(table.columns).containsExactly("id", "label");
        assertThat(table.rows).isEmpty();
    }

    @Test
    void aRefusedRowIsReportedByItsNumberInTheWholeFile() throws IOException {
        Table table = new Table() {
            @Override
            public void row(long line, Row row) {
                if (row.value(0).asInt() == 250) {
                    throw UnusableRecord.invalid("id", 250, "another");
                }
                super.row(line, row);
            }
        };
        ParquetFile.read(fixture("snappy"), table);
        assertThat(table.unusable).containsExactly(251L);
        assertThat(table.rows).hasSize(299);
    }

    @ParameterizedTest
    @CsvSource({
        "brotli, compressed with BROTLI",
        "deep, deeper than 64 levels",
        "long-list, 'at row 2, the row holds more than 1000000 values'"
    })
    void aFileThatIsPastALimitIsRefusedWithTheCause(String name, String cause) {
        assertThatThrownBy(() -> read(fixture(name)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aMissingFileIsToldFromOneThatIsCutShort() throws IOException {
        assertThatThrownBy(() -> read(folder.resolve("none"))).isInstanceOf(NoSuchFileException.class);
        Path cut = Files.write(folder.resolve("cut"), Arrays.copyOf(Files.readAllBytes(fixture("none")), 2000));
        assertThatThrownBy(() -> read(cut)).isInstanceOf(IOException.class).hasMessageContaining("cut short");
    }

    @Test
    void aChangedValueIsCaughtByItsPagesChecksum() throws IOException {
        byte[] bytes = Files.readAllBytes(fixture("none"));
        bytes[500] ^= 1;
        Path changed = Files.write(folder.resolve("changed"), bytes);
        assertThatThrownBy(() -> read(changed))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("row 1 is damaged");
    }

    /**
     * This does not bound memory: the library allocates the length that a damaged run claims. One of these changes to
     * the delta fixture claims gigabytes, so that file is left out.
     */
    @ParameterizedTest
    @ValueSource(strings = {"scalars", "nested", "snappy", "gzip", "lz4"})
    void aDamagedFileGivesRowsOrARefusalInVillesOwnWords(String name) throws IOException {
        var random = new Random(name.hashCode());
        byte[] sound = Files.readAllBytes(fixture(name));
        List<String> refusals = new ArrayList<>();
        for (int trial = 0; trial < 300; trial++) {
            byte[] bytes = sound.clone();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
            Path damaged = Files.write(folder.resolve("damaged"), bytes);
            try {
                read(damaged);
            } catch (IOException e) {
                refusals.add(e.getMessage());
            }
        }
        assertThat(refusals)
                .isNotEmpty()
                .allSatisfy(
                        message -> assertThat(message).containsAnyOf("damaged", "holds more than", "compressed with"));
    }

    @Test
    void eachRowMayHoldEightMegabytesOfText() {
        var budget = new ParquetRecords.Budget();
        var records =
                new ParquetRecords(MessageTypeParser.parseMessageType("message m { repeated binary text; }"), budget);
        var text = records.getRootConverter().getConverter(0).asPrimitiveConverter();
        Binary most = Binary.fromConstantByteArray(new byte[8 << 20]);
        records.getRootConverter().start();
        text.addBinary(most);
        assertThat(records.getCurrentRecord().getBinary(0, 0).length()).isEqualTo(most.length());
        budget.startRow();
        records.getRootConverter().start();
        text.addBinary(most);
        assertThatThrownBy(() -> text.addBinary(Binary.fromString("a")))
                .isInstanceOf(ParquetLimit.class)
                .hasMessageContaining("8 MB");
    }

    @Test
    void aPageThatClaimsAGigabyteIsRefusedBeforeItIsAllocated() {
        var pages = new ParquetCodecs().getDecompressor(CompressionCodecName.SNAPPY);
        assertThatThrownBy(() -> pages.decompress(BytesInput.from(new byte[8]), 1 << 30))
                .isInstanceOf(ParquetLimit.class)
                .hasMessageContaining("256 MB");
    }

    /** The counts and sums are PyArrow's. They may differ by the order of adding. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            employment_MA_analysis.pq,                208892, predicted_probability,     102865.25492533376, RAC1P,    1
            employment_MA_analysis_target.pq,         208892, employed,                  105093,             id,       277676
            employment_MA_reference.pq,               68785,  AGEP,                      2849409,            SCHL,     19
            monitoring_synthetic_car_price.parquet,   60000,  y_true,                    290112877,          fuel,     electric
            monitoring_synthetic_credit_card.parquet, 60000,  y_pred_proba_prepaid_card, 19067.6,            y_true,   upmarket_card
            """)
    void publicLogsReadAsAnotherReaderReadsThem(
            String name, long count, String summed, double sum, String column, String last) throws IOException {
        var values = new DoubleSummaryStatistics();
        Table table = new Table() {
            @Override
            public void row(long line, Row row) {
                values.accept(row.value(row.names().indexOf(summed)).doubleValue());
                if (line == count) {
                    super.row(line, row);
                }
            }
        };
        ParquetFile.read(Path.of(PublicData.file("logs/" + name)), table);
        assertThat(values.getCount()).isEqualTo(count);
        assertThat(values.getSum()).isCloseTo(sum, withinPercentage(1e-8));
        assertThat(table.rows).map(row -> row.path(column).asText()).containsExactly(last);
    }
}
