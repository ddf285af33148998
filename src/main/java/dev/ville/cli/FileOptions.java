package dev.ville.cli;

import dev.ville.config.Configuration;
import dev.ville.config.Names;
import dev.ville.error.InputException;
import dev.ville.input.file.ColumnStyle;
import dev.ville.input.file.FileSource;
import dev.ville.input.file.RowHandler;
import dev.ville.input.file.SampleFile;
import dev.ville.input.file.TextInput;
import dev.ville.model.UnusableRecord;
import java.io.File;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** How commands read files of samples. */
final class FileOptions implements FileSource {

    private static final int BAR_WIDTH = 79;
    private static final int BAR_MILLIS = 200;
    private static final int KILOBYTE = 1000;

    private final Set<String> notes = new HashSet<>();

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(names = "--monitor", paramLabel = "NAME", description = "The monitor of rows that name none.")
    private @Nullable String monitor;

    @Option(names = "--decimal", paramLabel = "MARK", description = "point or comma, where a table leaves it open.")
    private ColumnStyle.Decimal decimal = ColumnStyle.Decimal.UNKNOWN;

    @Option(names = "--sheet", paramLabel = "NAME", description = "A workbook's sheet of samples; may be repeated.")
    private List<String> sheets = new ArrayList<>();

    @Option(
            names = "--progress",
            negatable = true,
            description = "Show a progress bar (default: when standard error is a terminal).")
    private @Nullable Boolean progress;

    @Override
    public String monitor(String otherwise) {
        try {
            return monitor == null ? otherwise : Names.monitor(monitor);
        } catch (UnusableRecord e) {
            throw new InputException("--monitor: " + e.detail(), e);
        }
    }

    @Override
    public boolean namesMonitor() {
        return monitor != null;
    }

    @Override
    public void read(String file, Configuration configuration, RowHandler handler, @Nullable PrintWriter err) {
        if (err == null || !showsProgress()) {
            readCounting(file, configuration, handler, count -> {});
            return;
        }
        long size = new File(file).isFile() ? new File(file).length() : 0;
        try (ProgressBar bar = bar("Reading", size > 0 ? size : -1, err)
                .setUnit(" kB", KILOBYTE)
                .build()) {
            readCounting(file, configuration, handler, bar::stepBy);
        } finally {
            err.println();
        }
    }

    private void readCounting(String file, Configuration configuration, RowHandler handler, LongConsumer progress) {
        SampleFile reader = reader(configuration, progress);
        if (file.equals(STANDARD_INPUT)) {
            reader.read(FileSource.name(file), System.in, handler);
        } else {
            reader.read(Path.of(file), handler);
        }
    }

    /** A file that is read again gives no note twice. */
    SampleFile reader(Configuration configuration, LongConsumer progress) {
        return new SampleFile(
                configuration,
                decimal,
                sheets,
                note -> {
                    if (notes.add(note)) {
                        command.commandLine().getErr().println("Note: " + note);
                    }
                },
                progress);
    }

    boolean showsProgress() {
        return progress == null ? Boolean.getBoolean("ville.terminal") : progress;
    }

    static ProgressBarBuilder bar(String task, long total, PrintWriter err) {
        return new ProgressBarBuilder()
                .setTaskName(task)
                .setInitialMax(total)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(BAR_MILLIS)
                .setConsumer(new DelegatingProgressBarConsumer(
                        line -> err.append(line).append('\r').flush(), BAR_WIDTH));
    }

    /** Finds a wrong name before any slow work starts. */
    static void requireReadable(String file) {
        if (!file.equals(STANDARD_INPUT)) {
            TextInput.requireReadable(Path.of(file));
        }
    }
}
