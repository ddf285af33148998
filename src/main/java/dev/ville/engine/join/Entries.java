package dev.ville.engine.join;

import dev.ville.model.Feature;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.state.StateBytes;
import dev.ville.state.Store;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The bytes of a monitor's entries in its {@link Store}. Each starts with its format, since it outlives upgrades. */
public final class Entries {
    private static final int FORMAT = 1;

    /** A waiting prediction may grow by a label and by its request, and must still fit a changelog's record. */
    private static final int LARGEST_SAMPLE = 480_000;

    private static final int LARGEST_ENTRY = 1_000_000;

    private Entries() {}

    /** Writes an entry that probably fits in {@code room} bytes. */
    public static byte[] write(int room, Consumer<ByteBuffer> fields) {
        var out = ByteBuffer.allocate(Math.min(room, LARGEST_ENTRY)).put((byte) FORMAT);
        if (fits(fields, out)) {
            return Arrays.copyOf(out.array(), out.position());
        }
        if (room >= LARGEST_ENTRY) {
            throw tooLarge();
        }
        return write(8 * room, fields);
    }

    static int room(@Nullable Sample sample) {
        return sample == null
                ? 128
                : 256
                        + 64
                                * (sample.features().size()
                                        + sample.served().probabilities().size()
                                        + 2 * sample.models().size());
    }

    private static boolean fits(Consumer<ByteBuffer> fields, ByteBuffer out) {
        try {
            fields.accept(out);
            return true;
        } catch (BufferOverflowException e) {
            return false;
        }
    }

    public static <T> @Nullable T read(Store store, String key, Function<ByteBuffer, T> fields) {
        byte[] bytes = store.get(key);
        if (bytes == null) {
            return null;
        }
        var in = ByteBuffer.wrap(bytes);
        if (in.get() != FORMAT) {
            throw new IllegalStateException("a stored entry has format " + bytes[0] + ", and this Ville reads up to"
                    + " format " + FORMAT + ". Run the newer Ville that wrote it.");
        }
        return fields.apply(in);
    }

    /** Refuses a sample that is too large to wait. */
    static void requireStorable(Sample sample) {
        if (write(room(sample), out -> putSample(out, sample)).length > LARGEST_SAMPLE) {
            throw tooLarge();
        }
    }

    private static UnusableRecord tooLarge() {
        return new UnusableRecord(
                UnusableRecord.Reason.TOO_LARGE,
                "the sample takes more than " + LARGEST_SAMPLE + " bytes, too many to wait for its label");
    }

    /** The id is left out, since whatever holds a sample knows it. So is all that a label does not have. */
    static void putSample(ByteBuffer out, @Nullable Sample sample) {
        StateBytes.putFlag(out, sample != null);
        if (sample == null) {
            return;
        }
        StateBytes.putTime(out, sample.time());
        StateBytes.putFlag(out, sample.timed());
        StateBytes.putText(out, sample.label());
        boolean more = !sample.served().equals(Served.NOTHING)
                || !sample.features().isEmpty()
                || !sample.models().isEmpty()
                || sample.segment() != null
                || sample.width() > 0;
        StateBytes.putFlag(out, more);
        if (more) {
            putMap(out, sample.features(), feature -> putFeature(out, feature));
            out.putInt(sample.width());
            StateBytes.putText(out, sample.segment());
            putServed(out, sample.served());
            putMap(out, sample.models(), served -> putServed(out, served));
        }
    }

    static @Nullable Sample sample(ByteBuffer in) {
        if (!StateBytes.flag(in)) {
            return null;
        }
        Instant time = StateBytes.time(in);
        boolean timed = StateBytes.flag(in);
        String label = StateBytes.text(in);
        return StateBytes.flag(in)
                ? new Sample(
                        null,
                        time,
                        timed,
                        map(in, Entries::feature),
                        in.getInt(),
                        StateBytes.text(in),
                        served(in),
                        map(in, Entries::served),
                        label)
                : new Sample(null, time, timed, Map.of(), 0, null, Served.NOTHING, Map.of(), label);
    }

    private static void putFeature(ByteBuffer out, Feature feature) {
        StateBytes.putFlag(out, feature instanceof Feature.Numeric);
        if (feature instanceof Feature.Numeric number) {
            out.putDouble(number.value());
        } else if (feature instanceof Feature.Category category) {
            StateBytes.putText(out, category.name());
        }
    }

    private static Feature feature(ByteBuffer in) {
        return StateBytes.flag(in)
                ? new Feature.Numeric(in.getDouble())
                : new Feature.Category(StateBytes.requiredText(in));
    }

    private static void putServed(ByteBuffer out, Served served) {
        StateBytes.putText(out, served.prediction());
        StateBytes.putNumber(out, served.probability());
        putMap(out, served.probabilities(), out::putDouble);
        StateBytes.putNumber(out, served.loss());
    }

    private static Served served(ByteBuffer in) {
        return new Served(
                StateBytes.text(in), StateBytes.number(in), map(in, ByteBuffer::getDouble), StateBytes.number(in));
    }

    private static <T> void putMap(ByteBuffer out, Map<String, T> map, Consumer<T> putValue) {
        out.putInt(map.size());
        map.forEach((name, value) -> {
            StateBytes.putText(out, name);
            putValue.accept(value);
        });
    }

    private static <T> Map<String, T> map(ByteBuffer in, Function<ByteBuffer, T> value) {
        Map<String, T> map = new LinkedHashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
            map.put(StateBytes.requiredText(in), value.apply(in));
        }
        return map;
    }
}
