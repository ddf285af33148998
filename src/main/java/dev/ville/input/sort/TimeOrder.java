package dev.ville.input.sort;

import dev.ville.config.Configuration;
import dev.ville.input.row.Delivery;
import dev.ville.input.row.Row;
import dev.ville.input.row.SampleReader;
import dev.ville.input.row.SampleReaders;
import dev.ville.model.Sample;
import dev.ville.model.UnusableRecord;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the deliveries of some files, and hands them on in order of time. Those of equal time keep their file's order, or
 * its reverse if the file runs backward. That is known only at the file's end, so they wait on disk until all are read.
 *
 * <p>What has no time goes where it cannot hide:
 *
 * <ul>
 *   <li>A row whose time cannot be read goes last, so that its hole is in the recent range.
 *   <li>A row without a time stays beside its neighbours, if the file runs one way. Otherwise it is refused, and goes last:
 *       counting it there could push bad rows out of the recent range.
 *   <li>A label or a request without a time waits for its prediction, so it goes first, unless its neighbours place it.
 * </ul>
 */
public final class TimeOrder implements Delivery.Taker, AutoCloseable {
    private static final long MEMORY = 24 << 20;

    /** What a delivery's own fields say about its place. */
    private enum Clue {
        TIMED,
        UNTIMED,
        UNTIMED_AND_WAITS,
        UNREADABLE
    }

    private static final Clue[] CLUES = Clue.values();

    private static final int NANOS = Long.BYTES;
    private static final int SIDE = NANOS + Integer.BYTES;
    private static final int RECORD = SIDE + 1;
    private static final int PART = RECORD + Long.BYTES;
    private static final int STRETCH = PART + Integer.BYTES;
    private static final int CLUE = STRETCH + Integer.BYTES;

    /** An entry is the fields above, of which those before {@link #STRETCH} order it, and then its delivery. */
    private static final int DELIVERY = CLUE + 1;

    private final Configuration configuration;
    private final SampleReaders readers;
    private final String anyMonitor;
    private final DiskSort disk;
    private final Packer packer = new Packer();
    private final DeliveryFormat format = new DeliveryFormat();
    private final Steps steps = new Steps();
    private final List<Stretch> stretches = new ArrayList<>();
    private Stretch stretch = new Stretch(steps);
    private long record;
    private int part;

    private long timed;
    private long untimed;
    private long waiting;
    private long untimedOfStretch;
    private long besideNeighbours;
    private long unplaced;

    /** With {@code anyMonitor}'s fields it reads the time of a row whose own monitor cannot be told. */
    public TimeOrder(Configuration configuration, String anyMonitor) {
        this(configuration, anyMonitor, Path.of(System.getProperty("java.io.tmpdir")), MEMORY);
    }

    TimeOrder(Configuration configuration, String anyMonitor, Path folder, long memory) {
        this.configuration = configuration;
        this.readers = new SampleReaders(configuration);
        this.anyMonitor = anyMonitor;
        this.disk = new DiskSort(folder, memory);
    }

    @Override
    public void beginPart() {
        endStretch();
    }

    @Override
    public void beginRecord() {
        record++;
        part = 0;
    }

    /** Returns whether no row of the file had a time, though there were samples, or with {@code labelsToo} labels. */
    public boolean endFile(boolean labelsToo) {
        endStretch();
        boolean timeless = timed == 0 && (untimed > 0 || (labelsToo && waiting > 0));
        timed = 0;
        untimed = 0;
        waiting = 0;
        return timeless;
    }

    private void endStretch() {
        besideNeighbours += stretch.isOrderly() ? untimedOfStretch : 0;
        unplaced += stretch.isOrderly() ? 0 : untimedOfStretch;
        untimedOfStretch = 0;
        stretch.end();
        stretches.add(stretch);
        stretch = new Stretch(steps);
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // The bytes never outlive the process.
    public void take(Delivery delivery, @Nullable Row first) {
        String monitor = Objects.requireNonNullElse(delivery.monitor(), anyMonitor);
        SampleReader reader = delivery.ofLabels() ? readers.ofLabels(monitor) : readers.of(monitor);
        Instant time = null;
        Clue clue;
        try {
            time = first == null ? null : reader.time(first);
            clue = time == null ? clueOfUntimed(delivery, monitor, reader, first) : Clue.TIMED;
        } catch (UnusableRecord e) {
            delivery.stopIfAmbiguous(e);
            clue = Clue.UNREADABLE;
        }
        if (time != null) {
            stretch.add(monitor, record, time);
            timed++;
        } else {
            time = clue == Clue.UNREADABLE ? Instant.MAX : stretch.addUntimed(monitor);
            untimed += clue == Clue.UNTIMED ? 1 : 0;
            waiting += clue == Clue.UNTIMED_AND_WAITS && first != null ? 1 : 0;
            untimedOfStretch += clue == Clue.UNTIMED ? 1 : 0;
        }
        packer.room(DELIVERY)
                .putLong(time.getEpochSecond())
                .putInt(time.getNano())
                .put((byte) 0)
                .putLong(record)
                .putInt(++part)
                .putInt(stretches.size())
                .put((byte) clue.ordinal());
        format.write(delivery, packer);
        disk.add(packer.take());
    }

    private Clue clueOfUntimed(Delivery delivery, String monitor, SampleReader reader, @Nullable Row row) {
        if (delivery instanceof Delivery.Refused refused) {
            throw refused.why();
        }
        if (row == null || delivery.ofLabels() || row.kind() == Sample.Kind.REQUEST) {
            return Clue.UNTIMED_AND_WAITS;
        }
        boolean labelsComeApart = configuration.monitor(monitor).settings().labels() != null;
        List<Boolean> labels = new ArrayList<>();
        try {
            reader.feed(
                    row,
                    null,
                    (kind, sample) -> labels.add(kind == Sample.Kind.LABEL
                            || (labelsComeApart
                                    && sample.id() != null
                                    && sample.label() != null
                                    && sample.lacksOutputs())));
        } catch (UnusableRecord e) {
            // It is rejected in its turn, which is that of a sample.
        }
        return labels.contains(true) ? Clue.UNTIMED_AND_WAITS : Clue.UNTIMED;
    }

    /** How many samples of the ended files have no time, and stay beside their neighbours. */
    public long besideNeighbours() {
        return besideNeighbours;
    }

    /** How many have no time and no such place, and will be refused. */
    public long unplaced() {
        return unplaced;
    }

    /** Hands on the deliveries of all files, which must have ended. */
    public void drain(Consumer<Delivery> taker) {
        disk.drain(this::place, entry -> {
            var in = ByteBuffer.wrap(entry);
            Delivery delivery = format.read(in.position(DELIVERY));
            taker.accept(
                    CLUES[entry[CLUE]] == Clue.UNTIMED && !stretchOf(in).isOrderly()
                            ? new Delivery.Refused(
                                    delivery.file(), delivery.line(), delivery.monitor(), false, 1, noTime())
                            : delivery);
        });
    }

    private static UnusableRecord noTime() {
        return new UnusableRecord(
                UnusableRecord.Reason.MISSING_FIELD,
                "the row has no time, and its file is in no order, so --sort cannot place it");
    }

    private Stretch stretchOf(ByteBuffer entry) {
        return stretches.get(entry.getInt(STRETCH));
    }

    /** Turns the entry's first fields into bytes that sort as it must. Flipping the sign's bit does that for a number. */
    private byte[] place(byte[] bytes) {
        var entry = ByteBuffer.wrap(bytes);
        Stretch its = stretchOf(entry);
        Instant time = timeOf(CLUES[bytes[CLUE]], its, Instant.ofEpochSecond(entry.getLong(0), entry.getInt(NANOS)));
        long number = entry.getLong(RECORD);
        int within = entry.getInt(PART);
        entry.putLong(0, time.getEpochSecond() ^ Long.MIN_VALUE)
                .putInt(NANOS, time.getNano())
                .put(SIDE, (byte) (1 + its.side(time)))
                .putLong(RECORD, (its.runsBackward() ? -number : number) ^ Long.MIN_VALUE)
                .putInt(PART, (its.batchesRunBackward() ? -within : within) ^ Integer.MIN_VALUE);
        return bytes;
    }

    private static Instant timeOf(Clue clue, Stretch its, Instant noted) {
        Instant beside = noted.equals(Instant.MIN) ? Objects.requireNonNullElse(its.opening(), noted) : noted;
        return switch (clue) {
            case TIMED, UNREADABLE -> noted;
            case UNTIMED -> its.isOrderly() ? beside : Instant.MAX;
            case UNTIMED_AND_WAITS -> its.isOrderly() && its.isInterleaved() ? beside : Instant.MIN;
        };
    }

    @Override
    public void close() {
        disk.close();
    }
}
