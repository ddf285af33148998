package dev.ville.explain;

import dev.ville.config.Names;
import dev.ville.input.row.FeatureReader;
import dev.ville.model.Feature;
import dev.ville.model.Marks;
import dev.ville.model.UnusableRecord;
import dev.ville.replay.ScratchStore;
import dev.ville.report.Figures;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/**
 * The features of all rows, on a {@link Tape}. Features are numbered as their names first come.
 *
 * <p>A row is its length, the id of its request (usually empty), and its cells. A cell is 14 bits for the feature and 2
 * for the form of the value, which follows: a short, a double, or text with its length.
 */
final class FeatureSpool implements AutoCloseable {
    static final int MOST_FEATURES = 10_000;

    private static final int SHORT = 0;
    private static final int DOUBLE = 1;
    private static final int TEXT = 2;
    private static final int LONGEST_CELL = 4 + 3 * Names.LONGEST;
    private static final int MOST_NAMES_IN_A_NOTE = 10;

    private final Tape tape = new Tape();
    private final ByteBuffer row = ByteBuffer.allocate(Tape.LONGEST);
    private final Map<String, Integer> numbers = new HashMap<>();
    private final Map<String, Integer> byFolded = new HashMap<>();
    private final List<String> names = new ArrayList<>();
    private final Set<String> unreadable = new LinkedHashSet<>();
    private final Writer writer = new Writer();
    private final Cell cell = new Cell();

    /** The reading in which each feature last had a cell, by which a second cell of that name is passed over. */
    private final long[] seenIn = new long[MOST_FEATURES];

    private long readings;
    private @Nullable String firstWithoutRoom;

    /** Where the row of a model server's request is, by its id. Null until one has come. */
    private @Nullable ScratchStore requests;

    /** One value of the row that is being read. It is valid only while its visitor runs. */
    static final class Cell {
        int feature;

        /** NaN for text. */
        double number;

        private ByteBuffer bytes = ByteBuffer.allocate(0);
        private int start;
        private int length;

        boolean isText() {
            return Double.isNaN(number);
        }

        /** Stands for the value: a number's bits, or the hash of a text. */
        long key() {
            return isText()
                    ? MurmurHash3.hash128x64(bytes.array(), bytes.arrayOffset() + start, length, 0)[0]
                    : Double.doubleToLongBits(number);
        }

        String text() {
            return new String(bytes.array(), bytes.arrayOffset() + start, length, StandardCharsets.UTF_8);
        }
    }

    /**
     * Writes the features that {@code source} gives, and returns the number by which they are read.
     *
     * @param request the id of a request whose features are this row's too, whether it came earlier or comes later
     */
    long write(String request, Consumer<FeatureReader.Receiver> source) {
        putText(row.clear().putInt(0), request);
        source.accept(writer);
        return tape.append(row.putInt(0, row.position() - Integer.BYTES).flip());
    }

    /** An id's first request counts, as its first prediction does. */
    void writeRequest(String id, Consumer<FeatureReader.Receiver> source) {
        requests = requests == null ? new ScratchStore() : requests;
        if (requests.get(id) == null) {
            requests.put(
                    id,
                    ByteBuffer.allocate(Long.BYTES).putLong(write("", source)).array());
        }
    }

    private final class Writer implements FeatureReader.Receiver {
        @Override
        public void take(String name, Feature value) {
            Integer feature = numbers.get(name);
            if (feature == null && names.size() < MOST_FEATURES && name.length() <= Names.LONGEST) {
                // A later export may write its header in other letters.
                feature = byFolded.computeIfAbsent(Names.fold(name), unused -> names.size());
                if (feature == names.size()) {
                    names.add(name);
                }
                if (numbers.size() < 2 * MOST_FEATURES) {
                    numbers.put(name, feature);
                }
            }
            if (feature == null && names.size() == MOST_FEATURES) {
                firstWithoutRoom = Objects.requireNonNullElse(firstWithoutRoom, name);
            } else if (feature == null || row.remaining() < LONGEST_CELL) {
                unreadable(name);
            } else if (value instanceof Feature.Numeric numeric) {
                putNumber(feature, numeric.value());
            } else {
                putText(row.putChar(head(feature, TEXT)), Names.tamed(((Feature.Category) value).name()));
            }
        }

        @Override
        public void unreadable(String name) {
            if (unreadable.size() < MOST_NAMES_IN_A_NOTE) {
                unreadable.add(name);
            }
        }
    }

    private void putNumber(int feature, double number) {
        if (number == (short) number) {
            row.putChar(head(feature, SHORT)).putShort((short) number);
        } else {
            row.putChar(head(feature, DOUBLE)).putDouble(number);
        }
    }

    private static char head(int feature, int form) {
        return (char) (feature << 2 | form);
    }

    private static void putText(ByteBuffer out, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.putChar((char) bytes.length).put(bytes);
    }

    /** Shows each feature of a row once. {@link Marks#NO_ROW} has none. */
    void read(long position, Consumer<Cell> visitor) {
        readings++;
        String id = position == Marks.NO_ROW ? "" : visit(position, visitor);
        byte[] request = id.isEmpty() || requests == null ? null : requests.get(id);
        if (request != null) {
            String unused = visit(ByteBuffer.wrap(request).getLong(), visitor);
        }
    }

    /** Returns the id of the row's request. */
    private String visit(long position, Consumer<Cell> visitor) {
        int length = tape.read(position, Integer.BYTES).getInt();
        ByteBuffer in = tape.read(position, Integer.BYTES + length).position(Integer.BYTES);
        cell.bytes = in;
        passText(in);
        String request = cell.text();
        while (in.hasRemaining()) {
            int head = in.getChar();
            cell.feature = head >> 2;
            switch (head & 3) {
                case SHORT -> cell.number = in.getShort();
                case DOUBLE -> cell.number = in.getDouble();
                default -> passText(in);
            }
            if (seenIn[cell.feature] != readings) {
                seenIn[cell.feature] = readings;
                visitor.accept(cell);
            }
        }
        return request;
    }

    private void passText(ByteBuffer in) {
        cell.number = Double.NaN;
        cell.length = in.getChar();
        cell.start = in.position();
        in.position(cell.start + cell.length);
    }

    /** A feature's value in a row that has one. */
    Feature value(long position, int feature) {
        List<Feature> found = new ArrayList<>();
        read(position, each -> {
            if (each.feature == feature) {
                found.add(each.isText() ? new Feature.Category(each.text()) : new Feature.Numeric(each.number));
            }
        });
        return found.get(0);
    }

    /** In the order of their numbers. */
    List<String> names() {
        return names;
    }

    /** What the spool lacks of the rows. */
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (firstWithoutRoom != null) {
            notes.add("The rows have more than " + Figures.count(MOST_FEATURES) + " names of features. Those from "
                    + UnusableRecord.quote(firstWithoutRoom) + " on were left out.");
        }
        if (!unreadable.isEmpty()) {
            notes.add("Some values of " + Names.listed(List.copyOf(unreadable))
                    + (unreadable.size() == MOST_NAMES_IN_A_NOTE ? ", and perhaps of others," : "")
                    + " could not be read or are too large, and count as missing.");
        }
        return notes;
    }

    @Override
    public void close() {
        tape.close();
        if (requests != null) {
            requests.close();
        }
    }
}
