package dev.ville.input.file;

import dev.ville.config.Configuration;
import dev.ville.config.Names;
import dev.ville.input.row.Delivery;
import dev.ville.input.row.Recipients;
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
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Hands each row of some files to its monitors' readers, and reports the rows that cannot be used. */
public final class Rows {
    private static final int MOST_SHOWN = 20;

    /** Takes a row, or throws {@link UnusableRecord}. */
    public interface Receiver {
        void take(String monitor, SampleReader reader, Row row);

        /** Hears of rows that it was not given. */
        default void lose(Delivery.Refused rows) {}
    }

    private final Configuration configuration;
    private final Recipients recipients;
    private final PrintWriter err;
    private final SampleReaders readers;
    private final Contents contents = new Contents();
    private final Tally<UnusableRecord.Reason> reasons = new Tally<>(UnusableRecord.Reason.class);
    private final List<String> firstRejected = new ArrayList<>();
    private long taken;
    private long rejected;
    private long reported;

    public Rows(Configuration configuration, String defaultMonitor, PrintWriter err) {
        this(configuration, Recipients.chosen(configuration, defaultMonitor), err);
    }

    public Rows(Configuration configuration, Recipients recipients, PrintWriter err) {
        this.configuration = configuration;
        this.readers = new SampleReaders(configuration);
        this.recipients = recipients;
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
            String file, boolean ofLabels, Receiver receiver, @Nullable Consumer<Delivery.Whole> envelopes) {
        return routing(file, ofLabels, envelopes != null, (delivery, first) -> deliver(delivery, receiver, envelopes));
    }

    /**
     * A handler that only addresses the rows of one file, for a taker that will {@link #deliver} them.
     *
     * @param forTopics whether envelopes stay whole, and monitors that share a topic get one delivery between them
     */
    public RowHandler routing(String file, boolean ofLabels, boolean forTopics, Delivery.Taker taker) {
        return new RoutedFile(
                configuration, recipients, readers, contents, FileSource.name(file), ofLabels, forTopics, taker);
    }

    public void deliver(Delivery delivery, Receiver receiver, @Nullable Consumer<Delivery.Whole> envelopes) {
        if (delivery instanceof Delivery.Refused refused) {
            reject(delivery, refused.why());
            receiver.lose(refused);
            return;
        }
        try {
            if (delivery instanceof Delivery.OfRow each) {
                receiver.take(each.monitor(), reader(each), each.row());
            } else {
                Objects.requireNonNull(envelopes).accept((Delivery.Whole) delivery);
            }
            taken++;
        } catch (UnusableRecord e) {
            reject(delivery, e);
        }
    }

    public SampleReader reader(Delivery.OfRow delivery) {
        return delivery.ofLabels() ? readers.ofLabels(delivery.monitor()) : readers.of(delivery.monitor());
    }

    private void reject(Delivery delivery, UnusableRecord why) {
        delivery.stopIfAmbiguous(why);
        // Where monitors share their rows, one may reject what another takes.
        String whose =
                delivery instanceof Delivery.OfRow each && recipients.areSeveral() ? ", for " + each.monitor() : "";
        reject(1, why.reason(), delivery.place() + whose + ": " + why.detail());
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

    public Recipients recipients() {
        return recipients;
    }

    public Contents contents() {
        return contents;
    }

    /** As in {@link #rejected}, a row counts once for each of its monitors. */
    public long taken() {
        return taken;
    }

    /** Records that hold no row, such as deletes and tombstones. */
    public long ignored() {
        return contents.emptyRecords();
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

    /** The first rows' fields, for a message. */
    public String fieldsText() {
        return Names.listed(contents.fields().names());
    }
}
