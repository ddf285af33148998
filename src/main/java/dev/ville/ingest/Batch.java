package dev.ville.ingest;

import dev.ville.codec.Envelope;
import dev.ville.config.Names;
import dev.ville.input.payload.PayloadDecoder;
import dev.ville.input.row.JsonRow;
import dev.ville.input.row.Routing;
import dev.ville.model.UnusableRecord;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * The records of one request, each with its monitor. Values are not judged here: that is the monitor's part.
 *
 * <p>Nothing is dropped, or a model could hide its worst answers by breaking their lines. A record that cannot be read is
 * stored as it is, for the monitor to reject and to count as a hole. One that must not count, or is too large to store, leaves
 * a <em>stand-in</em> for each monitor that it may be of. That is a sentence and no JSON, so every release rejects it alike.
 */
final class Batch {
    /** A record that its monitor will reject whole, numbered from 1. */
    record Problem(int record, UnusableRecord.Reason reason, String message) {}

    private static final int EXCERPT = 2000;

    /** The monitor of a record until its neighbours are known. No monitor has this name. */
    private static final String UNKNOWN = "";

    private final PayloadDecoder decoder;
    private final Map<String, String> event;
    private final @Nullable String asked;
    private final List<Destination.Entry> records = new ArrayList<>();
    private final List<Problem> problems = new ArrayList<>();
    private int pieces;
    private int rows;

    /**
     * Starts an empty batch.
     *
     * @param event the headers of a CloudEvent, in lower case
     * @param asked the monitor that the address names
     */
    Batch(PayloadDecoder decoder, Map<String, String> event, @Nullable String asked) {
        this.decoder = decoder;
        this.event = event;
        this.asked = asked;
    }

    /** Throws {@link dev.ville.input.payload.RegistryUnavailable} if a schema cannot be had. */
    Batch read(byte[] sent) {
        byte[] body = sent;
        try {
            body = PayloadDecoder.inflated(sent);
            // Pieces of one event would share its id, and all but the first be taken for repeats.
            for (byte[] piece : isEvent() ? List.of(body) : Pieces.of(body)) {
                add(piece, asked, !isEvent());
            }
        } catch (UnusableRecord e) {
            return refuse(body, e);
        }
        placeUnknown();
        return this;
    }

    /** Nothing of the body counts. Each monitor that its start names gets a stand-in. */
    Batch refuse(byte[] start, UnusableRecord why) {
        records.clear();
        problems.clear();
        pieces = 1;
        rows = 1;
        Set<String> monitors = new LinkedHashSet<>();
        monitors.add(Objects.requireNonNullElse(asked, UNKNOWN));
        for (int at = 0, lines = 0; at < start.length && lines < Pieces.MOST; lines++) {
            int newline = ArrayUtils.indexOf(start, (byte) '\n', at);
            int end = newline < 0 ? start.length : newline;
            monitors.add(apparent(Arrays.copyOfRange(start, at, end)));
            at = end + 1;
        }
        standIn(start, why, monitors);
        placeUnknown();
        return this;
    }

    private boolean isEvent() {
        return event.containsKey("ce_specversion") || (event.containsKey("ce_id") && event.containsKey("ce_type"));
    }

    /** {@code unnamed} is the monitor of rows that name none. */
    private void add(byte[] piece, @Nullable String unnamed, boolean divisible) {
        Set<String> monitors = new LinkedHashSet<>();
        boolean readable = false;
        try {
            requireSmall(piece);
            List<JsonRow> decoded = JsonRow.of(decoder.decode(piece, event));
            readable = true;
            String first = Objects.requireNonNullElse(unnamed, Names.DEFAULT_MONITOR);
            for (JsonRow row : decoded) {
                // As on Kafka, the first row speaks for those after it that name no monitor.
                String monitor = Routing.monitor(row, first);
                first = monitors.isEmpty() && unnamed == null ? monitor : first;
                monitors.add(monitor);
            }
            requireOne(monitors);
            Pieces.requireFew(++pieces);
            rows += Math.max(1, decoded.size());
            records.add(new Destination.Entry(
                    monitors.isEmpty() ? first : monitors.iterator().next(), piece));
        } catch (UnusableRecord e) {
            List<byte[]> members = divisible ? Pieces.members(piece) : List.of();
            if (members.isEmpty()) {
                Pieces.requireFew(++pieces);
                lose(piece, e, readable, unnamed, monitors);
                return;
            }
            String first = unnamed == null ? apparent(members.get(0)) : unnamed;
            members.forEach(member -> add(member, first.equals(UNKNOWN) ? null : first, false));
        }
    }

    private static void requireSmall(byte[] piece) {
        if (piece.length > Envelope.LARGEST_VALUE) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.TOO_LARGE,
                    "the record has " + piece.length + " bytes, and the limit is " + Envelope.LARGEST_VALUE);
        }
    }

    private void requireOne(Set<String> monitors) {
        for (String monitor : monitors) {
            if (asked != null && !monitor.equals(asked)) {
                throw UnusableRecord.invalid(
                        "the monitor", monitor, UnusableRecord.quote(asked) + ", as the address says");
            }
        }
        if (monitors.size() > 1) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.INVALID_VALUE,
                    "the rows in one envelope name several monitors; send them apart");
        }
    }

    private void lose(
            byte[] piece, UnusableRecord why, boolean readable, @Nullable String unnamed, Set<String> monitors) {
        rows++;
        monitors.add(apparent(piece));
        monitors.add(Objects.requireNonNullElse(unnamed, UNKNOWN));
        monitors.remove(UNKNOWN);
        if (readable || monitors.size() > 1 || piece.length > Envelope.LARGEST_VALUE) {
            standIn(piece, why, monitors);
        } else {
            problems.add(new Problem(pieces, why.reason(), why.detail()));
            records.add(new Destination.Entry(monitors.stream().findFirst().orElse(UNKNOWN), piece));
        }
    }

    private void standIn(byte[] piece, UnusableRecord why, Set<String> monitors) {
        problems.add(new Problem(pieces, why.reason(), why.detail()));
        byte[] value = ArrayUtils.addAll(
                ("Refused over HTTP: " + why.detail() + ". It began: ").getBytes(StandardCharsets.UTF_8),
                Arrays.copyOf(piece, Math.min(piece.length, EXCERPT)));
        monitors.remove(UNKNOWN);
        (monitors.isEmpty() ? Set.of(UNKNOWN) : monitors)
                .forEach(monitor -> records.add(new Destination.Entry(monitor, value)));
    }

    /** The monitor that a record seems to name, or an array's first member, whether or not it is sound. */
    private String apparent(byte[] piece) {
        int brace = ArrayUtils.indexOf(piece, (byte) '{');
        String name = brace < 0 ? null : decoder.apparentMonitor(Arrays.copyOfRange(piece, brace, piece.length));
        return name == null ? UNKNOWN : name;
    }

    /** A record too broken to name its monitor is charged to that of the record before it, or at the start to the next. */
    private void placeUnknown() {
        String neighbour = records.stream()
                .map(Destination.Entry::monitor)
                .filter(monitor -> !monitor.equals(UNKNOWN))
                .findFirst()
                .orElse(Names.DEFAULT_MONITOR);
        for (int i = 0; i < records.size(); i++) {
            Destination.Entry record = records.get(i);
            if (record.monitor().equals(UNKNOWN)) {
                records.set(i, new Destination.Entry(neighbour, record.value()));
            } else {
                neighbour = record.monitor();
            }
        }
    }

    List<Destination.Entry> records() {
        return records;
    }

    List<Problem> problems() {
        return problems;
    }

    /** How many records could be read. */
    int accepted() {
        return pieces - problems.size();
    }

    /** A record that cannot be read counts as one. */
    int rows() {
        return rows;
    }
}
