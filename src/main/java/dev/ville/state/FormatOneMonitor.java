package dev.ville.state;

import static dev.ville.state.FormatOne.flag;
import static dev.ville.state.FormatOne.number;
import static dev.ville.state.FormatOne.repeat;
import static dev.ville.state.FormatOne.text;
import static dev.ville.state.FormatOne.texts;

import dev.ville.bounds.LossRange;
import dev.ville.config.Choices;
import dev.ville.config.Keys;
import dev.ville.config.MonitorSettings;
import dev.ville.model.posterior.Recipe;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Converts a monitor's state of {@link FormatOne format 1}, which was one entry and one for each segment, to {@link Entries}. */
final class FormatOneMonitor {
    /** The sizes of what the classes of {@code bounds} wrote. They still read it, so it is carried over as it is. */
    private static final int MOMENTS = 88;

    private static final int RECENT_RANGE = 200;
    private static final int SPIKE_AND_BREACH = 401;
    private static final int EVIDENCE = 56;

    private final ByteBuffer in;
    private final Store own;
    private final Map<String, byte[]> entries;
    private final StateWriter apart = new StateWriter();
    private final Choices choices;
    private final boolean bounded;

    private FormatOneMonitor(ByteBuffer in, Store own, Map<String, byte[]> entries) {
        this.in = in;
        this.own = own;
        this.entries = entries;
        choices = settings();
        bounded = !(new MonitorSettings(choices).series().range() instanceof LossRange.Unbounded);
    }

    /** Writes the head to {@code out}, and the other entries to {@code entries}. */
    static void upgrade(ByteBuffer in, Store own, StateWriter out, Map<String, byte[]> entries) {
        new FormatOneMonitor(in, own, entries).head(out);
    }

    private Choices settings() {
        Map<String, @Nullable Object> values = new HashMap<>();
        values.put("loss", text(in));
        List.of("max-loss", "clip", "rms-limit").forEach(key -> values.put(key, number(in)));
        values.put("alpha", in.getDouble());
        values.put("cutoff", in.getDouble());
        values.put("positive-class", text(in));
        values.put("threshold", number(in));
        values.put("delta", in.getDouble());
        values.put("window", in.getInt());
        values.put("alarm", flag(in) ? "fast" : "window");
        values.put("stale-after", Duration.ofMillis(in.getLong()));
        if (flag(in)) {
            values.put("trainer", true);
            values.put("trainer.every", in.getInt());
            values.put("trainer.history", in.getInt());
            Recipe.parse(texts(in)).given().forEach((key, value) -> values.put("trainer." + key.label(), value));
        }
        if (flag(in)) {
            values.put("labels", true);
            values.put("labels.wait", Duration.ofMillis(in.getLong()));
            values.put("labels.order", flag(in) ? "prediction" : "arrival");
            String policy = flag(in) ? "worst-case" : "ignore";
            String label = text(in);
            values.put("labels.missing", label == null ? policy : "label " + label);
        }
        values.put("id-horizon", Duration.ofMillis(in.getLong()));
        values.put("segment-by", texts(in));
        values.put("max-segments", in.getInt());
        values.put("champion", text(in));
        values.values().removeIf(Objects::isNull);
        return new Choices(values);
    }

    private void head(StateWriter out) {
        out.section(Section.SILENCE, to -> wholes(2, to).flag(flag(in)));
        out.section(Section.COUNTS, to -> FormatOne.tally(in, to));
        FormatOne.rejected(in, out);
        out.section(
                Section.POSITIONS,
                to -> repeat(in.getInt(), to, () -> {
                    to.text(text(in));
                    repeat(in.getInt(), to, () -> wholes(2, to.whole(in.getInt())));
                }));
        out.section(Section.QUEUE, to -> wholes(3, to));
        out.section(Section.WAIT_CLOCK, to -> wholes(4, to));
        out.section(
                Section.LABEL_DELAY, to -> wholes(1, to).number(in.getDouble()).number(in.getDouble()));
        entries.put(
                Entries.SETUP,
                apart.entry(setup -> setup.section(Section.SETTINGS, to -> StoredSettings.save(choices, to))
                        .section(
                                Section.EPOCH,
                                to -> to.whole(in.getInt()).text(text(in)).text(text(in)))));
        out.section(Section.OWN_SERIES, to -> watched(in, to));
        out.section(Section.SEGMENTS, this::segments);
        out.section(Section.MODELS, this::models);
        out.section(Section.HABITS, to -> to.whole(in.getInt()).section(Section.CLASSES, this::classes));
        out.section(Section.JOBS, to -> {
            wholes(5, to);
            for (int left = in.get(); left > 0; left--) {
                to.section(Section.POSTERIOR, this::posterior);
            }
        });
    }

    private void segments(StateWriter out) {
        wholes(2, out);
        places(Entries.SEGMENT, out, (key, to) -> {
            byte[] bytes = own.get(key);
            if (bytes == null || bytes.length == 0 || bytes[0] != 1) {
                throw new IllegalArgumentException("its entry " + key + " is missing, or of another format");
            }
            ByteBuffer segment = ByteBuffer.wrap(bytes).position(1);
            watched(segment, named(segment, to));
            StateReader.requireEnd(segment);
        });
    }

    private void models(StateWriter out) {
        String champion = text(in);
        places(Entries.MODEL, out.text(champion), (key, to) -> watched(in, named(in, to)));
        if (champion != null && bounded && !choices.get(Keys.LOSS).equals("false-discovery-rate")) {
            entries.put(
                    Entries.COMPARISON,
                    new StateWriter()
                            .entry(comparison -> comparison
                                    .section(
                                            Section.PAIRS,
                                            pairs -> places(
                                                    Entries.PAIR,
                                                    pairs,
                                                    (key, to) -> named(in, to)
                                                            .section(Section.SUMS, sums -> sums(in, sums.flag(false)))))
                                    .section(Section.ENSEMBLE, to -> {
                                        to.whole(in.getLong()).whole(in.getInt());
                                        List<String> members = texts(in);
                                        copy(in, members.size() * MOMENTS, to.list(members, to::text));
                                    })));
        }
    }

    /** Writes how many entries of a kind there are, and makes each. */
    private void places(String kind, StateWriter out, BiConsumer<String, StateWriter> entry) {
        int count = in.getInt();
        out.whole(count);
        for (int place = 0; place < count; place++) {
            String key = kind + place;
            entries.put(key, apart.entry(to -> entry.accept(key, to)));
        }
    }

    private void posterior(StateWriter out) {
        out.whole(in.getLong())
                .section(Section.CERTIFICATE, to -> copy(in, MOMENTS, to))
                .section(Section.EVIDENCE, to -> copy(in, EVIDENCE, to))
                .section(Section.DEPLOYED, to -> copy(in, lifetime(), to));
    }

    private static StateWriter named(ByteBuffer from, StateWriter out) {
        return out.section(Section.NAME, to -> to.text(text(from)));
    }

    private void watched(ByteBuffer from, StateWriter out) {
        out.section(
                Section.LAST_LOSS,
                to -> to.time(FormatOne.time(from)).number(from.getDouble()).whole(from.getLong()));
        out.section(Section.SUMS, to -> sums(from, to));
        out.section(Section.INCIDENTS, to -> {
            to.whole(from.getLong());
            repeat(
                    from.get(),
                    to,
                    () -> to.text(text(from))
                            .whole(from.getLong())
                            .whole(from.getLong())
                            .time(null)
                            .whole(from.getInt()));
        });
    }

    /** A second set of sums follows if a loss was missing. */
    private void sums(ByteBuffer from, StateWriter out) {
        copy(from, lifetime() + RECENT_RANGE + SPIKE_AND_BREACH, out);
        long missing = from.getLong();
        out.embedded(Long.BYTES, bytes -> bytes.putLong(missing));
        copy(from, missing > 0 ? lifetime() + RECENT_RANGE : 0, out);
    }

    private int lifetime() {
        return bounded ? MOMENTS : 2 * MOMENTS;
    }

    private StateWriter wholes(int count, StateWriter out) {
        for (int left = count; left > 0; left--) {
            out.whole(in.getLong());
        }
        return out;
    }

    private static void copy(ByteBuffer from, int length, StateWriter out) {
        byte[] bytes = FormatOne.bytes(from, length);
        out.embedded(length, to -> to.put(bytes));
    }

    /** Format 1 kept the classes only until one was shared. The samples are taken to be too many for one to tell anything. */
    private void classes(StateWriter out) {
        boolean shared = flag(in);
        List<String> predicted = texts(in);
        List<String> labelled = texts(in);
        out.whole(1000).whole(predicted.size() + labelled.size());
        predicted.forEach(name -> out.text(name).whole(1).whole(-1).whole(0));
        labelled.forEach(name -> out.text(name).whole(-1).whole(1).whole(0));
        out.flag(shared).flag(false).flag(false).whole(0).whole(0).whole(0);
    }
}
