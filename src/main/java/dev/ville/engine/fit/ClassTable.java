package dev.ville.engine.fit;

import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The first classes of an epoch, and on which side each has been seen. All fractions share one entry, as do all lists and
 * all sets, since each of those kinds has one cause.
 */
final class ClassTable implements Stored {
    /** It is saved after every record. */
    private static final int MOST_CLASSES = 16;

    private static final int BETWEEN_SWEEPS = 16;

    /** No class starts with a space. */
    static final String FRACTION = " fraction";

    static final String LIST = " list";
    static final String SET = " set";

    /** One side's sightings of a class. */
    static final class Side {
        boolean seen;

        /** How often it was seen on this side since it last was on the other. */
        long run;
    }

    /** What has been seen of one class. */
    static final class Entry {
        final String key;
        final String example;
        final double number;
        final boolean nullWord;
        final Side predicted = new Side();
        final Side labelled = new Side();

        /** The number of the last sample that had it. */
        long last;

        Entry(String example) {
            this.example = example;
            key = key(example);
            number = Values.number(key);
            nullWord = Values.isNullWord(key);
        }

        boolean isOnlyPredicted() {
            return predicted.seen && !labelled.seen;
        }

        boolean isOnlyLabelled() {
            return labelled.seen && !predicted.seen;
        }

        /** Whether it is one class, and no kind of value. */
        boolean isClass() {
            return key.charAt(0) != ' ';
        }

        String quote() {
            return UnusableRecord.quote(example);
        }
    }

    final List<Entry> entries = new ArrayList<>(2);
    long samples;

    private static String key(String name) {
        if (name.length() == 1) {
            return name;
        }
        if (name.charAt(0) == '[' && name.endsWith("]") && (name.contains(",") || name.contains(" "))) {
            return LIST;
        }
        return name.charAt(0) == '{' && name.endsWith("}") ? SET : Values.isFraction(name) ? FRACTION : name;
    }

    @Nullable
    Entry find(String key) {
        for (Entry entry : entries) {
            if (entry.key.equals(key)) {
                return entry;
            }
        }
        return null;
    }

    boolean isFull() {
        return entries.size() >= MOST_CLASSES;
    }

    void note(@Nullable String name, boolean predicted, String positive) {
        Entry entry = name == null ? null : enter(name, positive);
        if (entry != null) {
            Side side = predicted ? entry.predicted : entry.labelled;
            side.seen = true;
            side.run++;
            (predicted ? entry.labelled : entry.predicted).run = 0;
        }
    }

    /** A sample has it on both sides. */
    void noteAgreed(String name, String positive) {
        Entry entry = enter(name, positive);
        if (entry != null) {
            entry.predicted.seen = true;
            entry.labelled.seen = true;
            entry.predicted.run = 0;
            entry.labelled.run = 0;
        }
    }

    /** Once the table is full it takes only the positive class, in any case of letters, and the kinds of values. */
    private @Nullable Entry enter(String name, String positive) {
        String key = key(name);
        Entry entry = find(key);
        if (entry == null) {
            boolean telling = key.charAt(0) == ' ' || name.equalsIgnoreCase(positive) || Values.isNullWord(name);
            if (entries.size() >= (telling ? MOST_CLASSES + 8 : MOST_CLASSES)) {
                return null;
            }
            entry = new Entry(name);
            entries.add(entry);
        }
        entry.last = samples;
        return entry;
    }

    /** The model knows this class, although it did not predict it. */
    void noteNamed(String name) {
        Entry entry = find(key(name));
        if (entry != null) {
            entry.predicted.seen = true;
            entry.labelled.run = 0;
        }
    }

    /** Ends the runs of classes that no sample has had for so long, as after a producer was mended. */
    void forget(long age) {
        if (samples % BETWEEN_SWEEPS != 0) {
            return;
        }
        for (Entry entry : entries) {
            if (samples - entry.last > age) {
                entry.predicted.run = 0;
                entry.labelled.run = 0;
            }
        }
    }

    /** The classes that pass a test, in order, for a message. */
    String quote(Predicate<Entry> test) {
        List<String> names =
                entries.stream().filter(test).map(Entry::quote).sorted().toList();
        return String.join(", ", names.subList(0, Math.min(names.size(), 8)));
    }

    @Override
    public void save(StateWriter out) {
        out.whole(samples)
                .list(
                        entries,
                        entry -> out.text(entry.example)
                                .whole(entry.predicted.seen ? entry.predicted.run : -1)
                                .whole(entry.labelled.seen ? entry.labelled.run : -1)
                                .whole(samples - entry.last));
    }

    @Override
    public void load(StateReader in) {
        samples = in.whole();
        in.each(() -> {
            var entry = new Entry(in.text());
            for (Side side : List.of(entry.predicted, entry.labelled)) {
                long run = in.whole();
                side.seen = run >= 0;
                side.run = Math.max(0, run);
            }
            entry.last = samples - in.whole();
            entries.add(entry);
        });
    }
}
