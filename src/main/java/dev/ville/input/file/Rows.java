package dev.ville.input.file;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.config.Configuration;
import dev.ville.config.Names;
import dev.ville.error.InputException;
import dev.ville.input.row.Routing;
import dev.ville.input.row.Row;
import dev.ville.input.row.SampleReader;
import dev.ville.input.row.SampleReaders;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Figures;
import dev.ville.state.Tally;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Hands each row of some files to its monitor's reader, and reports the rows that cannot be used. */
public final class Rows {
    private static final int MOST_SHOWN = 20;

    /** Takes a row, or throws {@link UnusableRecord}. */
    public interface Receiver {
        void take(String monitor, SampleReader reader, Row row);

        /** Hears of about so many rows that were rejected before their monitor could be told. */
        default void lose(int rows, UnusableRecord why) {}
    }

    private final String defaultMonitor;
    private final PrintWriter err;
    private final SampleReaders readers;
    private final Tally<UnusableRecord.Reason> reasons = new Tally<>(UnusableRecord.Reason.class);
    private final List<String> firstRejected = new ArrayList<>();
    private List<String> lastNames = List.of();
    private long taken;
    private long rejected;
    private long reported;
    private long ignored;

    public Rows(Configuration configuration, String defaultMonitor, PrintWriter err) {
        this.readers = new SampleReaders(configuration);
        this.defaultMonitor = defaultMonitor;
        this.err = err;
    }

    public RowHandler handler(String file, Receiver receiver) {
        return handler(file, false, receiver, null);
    }

    /**
     * A handler of one file.
     *
     * @param ofLabels whether the file holds labels alone
     * @param envelopes if given, takes each envelope and batch whole, in place of its rows
     */
    public RowHandler handler(
            String file, boolean ofLabels, Receiver receiver, @Nullable BiConsumer<String, JsonNode> envelopes) {
        Function<String, SampleReader> reader = ofLabels ? readers::ofLabels : readers::of;
        String name = FileSource.name(file);
        return new RowHandler() {
            /** A batch that cannot be read probably held as many rows as the last one that could. */
            private int lastBatch = 1;

            private boolean inBatch;
            private boolean atReceiver;

            @Override
            public void columns(List<String> names) {
                checkColumns(reader.apply(defaultMonitor), name, names);
            }

            @Override
            public void row(long line, Row row) {
                lastNames = row.names();
                String monitor = Routing.monitor(row, defaultMonitor);
                lastBatch = inBatch ? lastBatch : 1;
                atReceiver = true;
                receiver.take(monitor, reader.apply(monitor), row);
                atReceiver = false;
                taken++;
            }

            @Override
            public void envelope(long line, JsonNode value, List<? extends Row> rows) {
                ignored += rows.isEmpty() ? 1 : 0;
                if (envelopes == null) {
                    lastBatch = Math.max(1, rows.size());
                    inBatch = true;
                    RowHandler.super.envelope(line, value, rows);
                    inBatch = false;
                } else {
                    envelopes.accept(
                            rows.isEmpty() ? defaultMonitor : Routing.monitor(rows.get(0), defaultMonitor), value);
                    taken++;
                }
            }

            @Override
            public void unusable(long line, UnusableRecord why) {
                String text = name + ", line " + line + ": " + why.detail();
                // Passing over just the rows that happen to be ambiguous would bias the rest.
                if (why.reason() == UnusableRecord.Reason.AMBIGUOUS) {
                    throw new InputException(text, why);
                }
                if (!atReceiver) {
                    receiver.lose(inBatch ? 1 : lastBatch, why);
                }
                atReceiver = false;
                reject(1, why.reason(), text);
            }
        };
    }

    private void reject(long count, UnusableRecord.Reason reason, String text) {
        reasons.add(reason, count);
        rejected += count;
        if (++reported <= MOST_SHOWN) {
            err.println("Rejected: " + text);
            firstRejected.add(text);
        } else if (reported == MOST_SHOWN + 1) {
            err.println("Further rejected rows are only counted.");
        }
    }

    /** Rejects labelled rows that were taken in the hope that their predictions would come. */
    public void rejectOrphans(long count) {
        if (count > 0) {
            taken -= count;
            reject(
                    count,
                    UnusableRecord.Reason.MISSING_FIELD,
                    Figures.count(count, "row") + " had a label and no prediction, and none came with the same id");
        }
    }

    /** Where rows name their monitors, each has its own fields, and the header cannot be judged. */
    public static void checkColumns(SampleReader reader, String file, List<String> names) {
        if (!Routing.isNamedBy(names)) {
            reader.checkColumns(file, names);
        }
    }

    public long taken() {
        return taken;
    }

    /** Records that hold no row, such as deletes and tombstones. */
    public long ignored() {
        return ignored;
    }

    public long rejected() {
        return rejected;
    }

    public Map<String, Long> rejectedByReason() {
        Map<String, Long> counts = new TreeMap<>();
        reasons.counts().forEach((reason, count) -> counts.put(reason.label(), count));
        return counts;
    }

    /** Each with its file, its line and its cause. */
    public List<String> firstRejected() {
        return firstRejected;
    }

    /** Such as {@code 3 rejected (2 malformed, 1 invalid_value)}. */
    public String rejectedText() {
        String byReason = reasons.counts().entrySet().stream()
                .map(entry ->
                        Figures.count(entry.getValue()) + " " + entry.getKey().label())
                .collect(Collectors.joining(", ", " (", ")"));
        return Figures.count(rejected) + " rejected" + (rejected == 0 ? "" : byReason);
    }

    /** The last row's fields, for a message. */
    public String fieldsText() {
        return Names.listed(lastNames);
    }
}
