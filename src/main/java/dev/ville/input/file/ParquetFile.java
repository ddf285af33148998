package dev.ville.input.file;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.ville.input.row.Row;
import dev.ville.model.UnusableRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/**
 * Reads a Parquet file. One row group is in memory at a time, still compressed. Each column has a reader of its own, so
 * one that is past a limit ends the file only if something asks for its value.
 */
final class ParquetFile {
    /** The row numbers that pandas saves. */
    private static final Pattern PANDAS_INDEX = Pattern.compile("__index_level_\\d+__");

    private static final int DEEPEST = 64;

    private interface Step<T> {
        T run() throws IOException;
    }

    private record ParquetRow(List<String> names, List<JsonNode> values, Map<Integer, IOException> lost)
            implements Row {
        @Override
        public JsonNode value(int column) {
            if (values.get(column).isMissingNode()) {
                throw new UncheckedIOException(Objects.requireNonNull(lost.get(column)));
            }
            return values.get(column);
        }
    }

    private final ParquetFileReader reader;
    private final List<Type> columns;
    private final List<String> names;
    private final ParquetRecords.Budget budget = new ParquetRecords.Budget();

    /** Why each column that is past a limit cannot be read on. */
    private final Map<Integer, IOException> lost = new HashMap<>();

    private long number;

    private ParquetFile(ParquetFileReader reader) {
        this.reader = reader;
        columns = reader.getFileMetaData().getSchema().getFields().stream()
                .filter(field -> !PANDAS_INDEX.matcher(field.getName()).matches())
                .toList();
        names = columns.stream().map(Type::getName).toList();
        for (int column = 0; column < columns.size(); column++) {
            if (isTooDeep(columns.get(column), 1)) {
                lost.put(column, new IOException("its columns nest deeper than " + DEEPEST + " levels; flatten them"));
            }
        }
    }

    static void read(Path file, RowHandler handler) throws IOException {
        // A missing or forbidden file is reported as that, and not as a damaged one.
        Files.newByteChannel(file).close();
        var options = ParquetReadOptions.builder(new PlainParquetConfiguration())
                .withCodecFactory(new ParquetCodecs())
                .usePageChecksumVerification(true)
                .build();
        try (ParquetFileReader reader = attempt(0, () -> ParquetFileReader.open(new LocalInputFile(file), options))) {
            new ParquetFile(reader).readRows(handler);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private static boolean isTooDeep(Type type, int depth) {
        return !type.isPrimitive()
                && (depth >= DEEPEST
                        || type.asGroupType().getFields().stream().anyMatch(field -> isTooDeep(field, depth + 1)));
    }

    private void readRows(RowHandler handler) throws IOException {
        handler.columns(names);
        if (names.isEmpty()) {
            return;
        }
        reader.setRequestedSchema(new MessageType("row", columns));
        while (true) {
            try (PageReadStore pages = attempt(number + 1, reader::readNextRowGroup)) {
                if (pages == null) {
                    return;
                }
                Map<Integer, RecordReader<Group>> records = new HashMap<>();
                for (long i = 0; i < pages.getRowCount(); i++) {
                    Row row = attempt(++number, () -> row(pages, records));
                    try {
                        handler.row(number, row);
                    } catch (UnusableRecord e) {
                        handler.unusable(number, e);
                    }
                }
            }
        }
    }

    private Row row(PageReadStore pages, Map<Integer, RecordReader<Group>> records) {
        List<JsonNode> values = new ArrayList<>(columns.size());
        budget.startRow();
        for (int column = 0; column < columns.size(); column++) {
            values.add(lost.containsKey(column) ? MissingNode.getInstance() : value(column, pages, records));
        }
        return new ParquetRow(names, values, lost);
    }

    private JsonNode value(int column, PageReadStore pages, Map<Integer, RecordReader<Group>> records) {
        budget.startColumn();
        try {
            RecordReader<Group> values = records.get(column);
            if (values == null) {
                var schema = new MessageType("row", columns.get(column));
                values = new ColumnIOFactory(reader.getFileMetaData().getCreatedBy())
                        .getColumnIO(schema)
                        .getRecordReader(pages, new ParquetRecords(schema, budget));
                records.put(column, values);
            }
            return ParquetValues.fields(values.read()).get(0);
        } catch (ParquetLimit e) {
            budget.dropColumn();
            records.remove(column);
            lost.put(
                    column,
                    new IOException(
                            "in the column " + UnusableRecord.quote(names.get(column)) + " at row " + number + ", "
                                    + e.getMessage(),
                            e));
            return MissingNode.getInstance();
        }
    }

    /**
     * The library reports damage by any kind of exception, and allocates whatever count a damaged page claims. Only its
     * own steps are guarded, so that a fault of the handler is not blamed on the file.
     *
     * @param row the row that is being read, or 0 for the footer
     */
    private static <T> T attempt(long row, Step<T> step) throws IOException {
        try {
            return step.run();
        } catch (ParquetLimit e) {
            throw new IOException("at row " + row + ", " + e.getMessage(), e);
        } catch (IOException | RuntimeException | StackOverflowError e) {
            throw new IOException(
                    row == 0
                            ? "it is not a whole Parquet file: it is cut short, damaged or encrypted"
                            : "the Parquet data at row " + row + " is damaged",
                    e);
        } catch (OutOfMemoryError e) {
            throw new IOException("the Parquet file is damaged, or its row groups are too large for memory", e);
        } catch (LinkageError e) {
            throw new IOException(
                    "the library for the Parquet file's compression does not load here; save it with gzip", e);
        }
    }
}
