package dev.ville.cli;

import dev.ville.config.Configuration;
import dev.ville.error.InputException;
import dev.ville.input.file.FileSource;
import dev.ville.input.file.RowHandler;
import dev.ville.input.file.Rows;
import dev.ville.input.row.Delivery;
import dev.ville.input.row.Recipients;
import dev.ville.input.row.Row;
import dev.ville.input.row.SampleReader;
import dev.ville.input.row.Times;
import dev.ville.reference.Source;
import dev.ville.replay.Replay;
import java.io.PrintWriter;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** Files of predictions and of labels, and how they go into a {@link Replay}: the labels first, and each in its order. */
final class ReplayInput implements Source {
    private final CommandSpec command;
    private final FileSource source;
    private final SortOption order;
    private final List<String> files;
    private final List<String> labelFiles;
    private final @Nullable String asOf;

    /** Finds a wrong name before any slow work starts. {@code asOf} is when the labels were exported, as the flag gave it. */
    ReplayInput(
            CommandSpec command,
            FileSource source,
            SortOption order,
            List<String> files,
            List<String> labelFiles,
            @Nullable String asOf) {
        this.command = command;
        this.source = source;
        this.order = order;
        this.files = files;
        this.labelFiles = labelFiles;
        this.asOf = asOf;
        all().forEach(FileOptions::requireReadable);
        requireOneStandardInput(all());
    }

    static void requireOneStandardInput(List<String> files) {
        if (Collections.frequency(files, FileSource.STANDARD_INPUT) > 1) {
            throw new InputException("standard input can be read only once");
        }
    }

    List<String> all() {
        return Stream.concat(labelFiles.stream(), files.stream()).toList();
    }

    @Override
    public List<String> files() {
        return files;
    }

    @Override
    public List<String> labelFiles() {
        return labelFiles;
    }

    @Override
    public Source unsorted() {
        return new ReplayInput(command, source, new SortOption(), files, labelFiles, asOf);
    }

    MonitorChoice choice(Configuration configuration) {
        return new MonitorChoice(command, source, configuration);
    }

    @Override
    public Recipients recipients(Configuration configuration) {
        return choice(configuration).recipients(null);
    }

    @Override
    public void scan(String file, Configuration configuration, RowHandler handler) {
        source.read(file, configuration, handler, null);
    }

    @Override
    public Rows feed(Configuration configuration, Replay replay, PrintWriter err) {
        var rows = new Rows(configuration, recipients(configuration), err);
        feed(configuration, rows, replay, false, err);
        return rows;
    }

    /** Gives all rows to the replay, and ends it. Throws {@link InputException}, with the cause, if nothing was measured. */
    void feed(Configuration configuration, Rows rows, Replay replay, boolean training, PrintWriter err) {
        if (asOf != null) {
            replay.labelsAsOf(Times.ofFlag(
                    "--as-of", asOf, configuration.defaults().fields().dateOrder()));
        }
        var input = new SortOption.Input(source, configuration, rows, err);
        order.read(input, labelFiles, true, receiver(replay, false), null);
        order.read(input, files, false, receiver(replay, !labelFiles.isEmpty()), null);
        replay.finish();
        new NothingMeasured(configuration, replay.statuses(), rows, training, !labelFiles.isEmpty()).refuse();
    }

    private static Rows.Receiver receiver(Replay replay, boolean afterAllLabels) {
        return new Rows.Receiver() {
            @Override
            public void take(String monitor, SampleReader reader, Row row) {
                reader.feed(row, null, replay.sink(monitor, afterAllLabels, reader, row));
            }

            @Override
            public void lose(Delivery.Refused rows) {
                replay.lose(rows.monitor(), rows.ofLabels(), rows.rows(), rows.why());
            }
        };
    }
}
