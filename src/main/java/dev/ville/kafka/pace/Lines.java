package dev.ville.kafka.pace;

import dev.ville.codec.Envelope;
import dev.ville.engine.Host;
import dev.ville.error.UnreadableState;
import dev.ville.report.Backlog;
import dev.ville.state.Section;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Store;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One partition's records that were put off, in a stored line for each monitor. Their offsets are committed, so Kafka no
 * longer shows them as queued: this class must hold back the monitor's waits, and report its backlog.
 */
public final class Lines {
    private static final String PREFIX = Host.NOBODY + Store.SEPARATOR + "l";

    /** The records have the numbers from {@code first} to before {@code end}. */
    private static final class Line {
        long first;
        long end;
        long bytes;
        Step step = new Step();

        /** How far all had been read, and processed, just before the first record came. */
        Instant readUpTo = Instant.EPOCH;

        Instant asOf = Instant.EPOCH;
    }

    /** What Kafka says of the queues before the lines. */
    public interface Upstream {
        Instant readUpTo(String monitor);

        /** All that was sent to the monitor up to this time has come. */
        Instant asOf(String monitor);
    }

    private final Store states;
    private final Store entries;
    private final Upstream upstream;
    private final Map<String, Backlog> shown;
    private final StateWriter writer = new StateWriter();

    /** In the order of their next turns. */
    private final Map<String, Line> lines = new LinkedHashMap<>();

    private long bytes;

    /** The record that was read last, so that each of its turns gets the same object. */
    private @Nullable Envelope held;

    private String heldFor = Host.NOBODY;

    /** Each line's backlog is put into {@code shown}, for any thread to read. */
    public Lines(Store states, Store entries, Upstream upstream, Map<String, Backlog> shown) {
        this.states = states;
        this.entries = entries;
        this.upstream = upstream;
        this.shown = shown;
    }

    /** Takes any entry of the store of states. */
    public void restore(String key, byte[] stored) {
        if (key.startsWith(PREFIX)) {
            String monitor = key.substring(PREFIX.length());
            Line line = StateReader.entry(what(monitor), stored, null, in -> in.section(Section.LINE, Lines::load));
            lines.put(monitor, line);
            bytes += line.bytes;
            show(monitor, line);
        }
    }

    private static Line load(StateReader in) {
        var line = new Line();
        line.first = in.whole();
        line.end = in.whole();
        line.bytes = in.whole();
        loadTimes(line, in);
        line.step = Step.load(in);
        return line;
    }

    private static void loadTimes(Line line, StateReader in) {
        line.readUpTo = Objects.requireNonNull(in.time());
        line.asOf = Objects.requireNonNull(in.time());
    }

    /** The time by which all that was sent to the monitor has had its turn. */
    public Instant readUpTo(String monitor) {
        Line line = lines.isEmpty() ? null : lines.get(monitor);
        return line == null ? upstream.readUpTo(monitor) : line.readUpTo;
    }

    boolean isEmpty() {
        return lines.isEmpty();
    }

    boolean has(String monitor) {
        return !lines.isEmpty() && lines.containsKey(monitor);
    }

    long bytes() {
        return bytes;
    }

    /** Only the first record of a line can have been begun. */
    void add(String monitor, Envelope record, Step step) {
        Instant readUpTo = upstream.readUpTo(monitor);
        Instant asOf = upstream.asOf(monitor);
        Line line = lines.get(monitor);
        if (line == null) {
            line = new Line();
            line.step = step;
            line.readUpTo = readUpTo;
            line.asOf = asOf;
            lines.put(monitor, line);
        }
        byte[] written = record.write();
        records(monitor)
                .put(
                        Long.toString(line.end++),
                        writer.entry(out -> out.section(
                                Section.DEFERRED,
                                to -> to.time(readUpTo)
                                        .time(asOf)
                                        .embedded(written.length, buffer -> buffer.put(written)))));
        grow(line, record.value().length);
        store(monitor, line);
    }

    /** The monitor whose turn it is. It goes to the back. */
    String next() {
        String monitor = lines.keySet().iterator().next();
        lines.put(monitor, Objects.requireNonNull(lines.remove(monitor)));
        return monitor;
    }

    Envelope first(String monitor) {
        if (held == null || !heldFor.equals(monitor)) {
            Line line = line(monitor);
            byte[] stored = records(monitor).get(Long.toString(line.first));
            if (stored == null) {
                throw new UnreadableState("the stored " + what(monitor) + " lacks a record");
            }
            heldFor = monitor;
            held = StateReader.entry(
                    what(monitor),
                    stored,
                    null,
                    in -> in.section(Section.DEFERRED, from -> {
                        loadTimes(line, from);
                        byte[] written = new byte[from.embedded().remaining()];
                        from.embedded().get(written);
                        return Envelope.read(written);
                    }));
        }
        return held;
    }

    Step step(String monitor) {
        return line(monitor).step;
    }

    /** After the first record has had a turn. */
    void save(String monitor) {
        Line line = line(monitor);
        if (line.step.isDone()) {
            grow(line, -first(monitor).value().length);
            records(monitor).delete(Long.toString(line.first++));
            line.step = new Step();
            held = null;
        }
        if (line.first < line.end) {
            store(monitor, line);
        } else {
            lines.remove(monitor);
            states.delete(PREFIX + monitor);
            shown.remove(monitor);
        }
    }

    private void grow(Line line, long more) {
        line.bytes += more;
        bytes += more;
    }

    private void store(String monitor, Line line) {
        states.put(
                PREFIX + monitor,
                writer.entry(out -> out.section(
                        Section.LINE,
                        to -> line.step.save(to.whole(line.first)
                                .whole(line.end)
                                .whole(line.bytes)
                                .time(line.readUpTo)
                                .time(line.asOf)))));
        show(monitor, line);
    }

    private void show(String monitor, Line line) {
        shown.put(monitor, new Backlog(line.end - line.first, line.asOf));
    }

    private Line line(String monitor) {
        return Objects.requireNonNull(lines.get(monitor));
    }

    private Store records(String monitor) {
        return entries.of(monitor + '\2');
    }

    private static String what(String monitor) {
        return "line of records of the monitor " + monitor;
    }

    void close() {
        lines.keySet().forEach(shown::remove);
    }
}
