package dev.ville.input.file;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.input.row.Row;
import dev.ville.model.UnusableRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Reads a Parquet file. One row group is in memory at a time, still compressed. */
final class ParquetFile {
    /** The row numbers that pandas saves. */
    private static final Pattern PANDAS_INDEX = Pattern.compile("__index_level_\\d+__");

    private static final int DEEPEST = 64;

    private interface Step<T> {
        T run() throws IOException;
    }

    private record ParquetRow(List<String> names, List<JsonNode> values) implements Row {
        @Override
        public JsonNode value(int column) {
            return values.get(column);
        }
    }

    private ParquetFile() {}

    static void read(Path file, RowHandler handler) throws IOException {
        // A missing or forbidden file is reported as that, and not as a damaged one.
        Files.newByteChannel(file).close();
        var options = ParquetReadOptions.builder(new PlainParquetConfiguration())
                .withCodecFactory(new ParquetCodecs())
                .usePageChecksumVerification(true)
                .build();
        try (ParquetFileReader reader = attempt(0, () -> ParquetFileReader.open(new LocalInputFile(file), options))) {
            MessageType stored = reader.getFileMetaData().getSchema();
            checkDepth(stored, 1);
            var schema = new MessageType(
                    stored.getName(),
                    stored.getFields().stream()
                            .filter(field ->
                                    !PANDAS_INDEX.matcher(field.getName()).matches())
                            .toList());
            List<String> names = schema.getFields().stream().map(Type::getName).toList();
            handler.columns(names);
            if (!names.isEmpty()) {
                reader.setRequestedSchema(schema);
                readRows(reader, schema, names, handler);
            }
        }
    }

    private static void checkDepth(GroupType group, int depth) throws IOException {
        if (depth > DEEPEST) {
            throw new IOException("its columns nest deeper than " + DEEPEST + " levels; flatten them");
        }
        for (Type field : group.getFields()) {
            if (!field.isPrimitive()) {
                checkDepth(field.asGroupType(), depth + 1);
            }
        }
    }

    private static void readRows(ParquetFileReader reader, MessageType schema, List<String> names, RowHandler handler)
            throws IOException {
        var columns = new ColumnIOFactory(reader.getFileMetaData().getCreatedBy());
        long number = 0;
        while (true) {
            try (PageReadStore pages = attempt(number + 1, reader::readNextRowGroup)) {
                if (pages == null) {
                    return;
                }
                RecordReader<Group> records = attempt(
                        number + 1,
                        () -> columns.getColumnIO(schema).getRecordReader(pages, new ParquetRecords(schema)));
                for (long i = 0; i < pages.getRowCount(); i++) {
                    number++;
                    Row row = attempt(number, () -> new ParquetRow(names, ParquetValues.fields(records.read())));
                    try {
                        handler.row(number, row);
                    } catch (UnusableRecord e) {
                        handler.unusable(number, e);
                    }
                }
            }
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
