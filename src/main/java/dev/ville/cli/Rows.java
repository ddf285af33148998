package dev.ville.cli;

import dev.ville.engine.Figures;
import dev.ville.engine.Tally;
import dev.ville.input.Configuration;
import dev.ville.input.InputException;
import dev.ville.input.Row;
import dev.ville.input.RowHandler;
import dev.ville.input.SampleReader;
import dev.ville.input.SampleReaders;
import dev.ville.model.UnusableRecord;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;

/** Hands each row of some files to its monitor's reader, and reports the rows that cannot be used. */
final class Rows {
    private static final int MOST_SHOWN = 20;

    /** Takes a row, or throws {@link UnusableRecord}. */
    interface Receiver {
        void take(String monitor, SampleReader reader, Row row);
    }

    private final String defaultMonitor;
    private final PrintWriter err;
    private final SampleReaders readers;
    private final Tally reasons = new Tally();
    private List<String> lastNames = List.of();
    private long taken;
    private long rejected;

    Rows(Configuration configuration, String defaultMonitor, PrintWriter err) {
        this.readers = new SampleReaders(configuration);
        this.defaultMonitor = defaultMonitor;
        this.err = err;
    }

    RowHandler handler(String file, Receiver receiver) {
        String name = FileOptions.name(file);
        return new RowHandler() {
            @Override
            public void columns(List<String> names) {
                if (names.stream().noneMatch("monitor"::equalsIgnoreCase)) {
                    readers.of(defaultMonitor).checkColumns(name, names);
                }
            }

            @Override
            public void row(long line, Row row) {
                lastNames = row.names();
                String monitor = row.monitor(defaultMonitor);
                receiver.take(monitor, readers.of(monitor), row);
                taken++;
            }

            @Override
            public void unusable(long line, UnusableRecord why) {
                String text = name + ", line " + line + ": " + why.detail();
                // Passing over just the rows that happen to be ambiguous would bias the rest.
                if (why.reason() == UnusableRecord.Reason.AMBIGUOUS) {
                    throw new InputException(text, why);
                }
                reasons.add(why.reason());
                if (++rejected <= MOST_SHOWN) {
                    err.println("Rejected: " + text);
                } else if (rejected == MOST_SHOWN + 1) {
                    err.println("Further rejected rows are only counted.");
                }
            }
        };
    }

    long taken() {
        return taken;
    }

    long rejected() {
        return rejected;
    }

    /** Such as {@code 3 rejected (2 malformed, 1 invalid_value)}. */
    String rejectedText() {
        String byReason = reasons.counts().entrySet().stream()
                .map(entry ->
                        Figures.count(entry.getValue()) + " " + entry.getKey().label())
                .collect(Collectors.joining(", ", " (", ")"));
        return Figures.count(rejected) + " rejected" + (rejected == 0 ? "" : byReason);
    }

    /** The last row's fields, for a message. */
    String fieldsText() {
        return lastNames.stream().limit(40).map(UnusableRecord::quote).collect(Collectors.joining(", "));
    }
}
