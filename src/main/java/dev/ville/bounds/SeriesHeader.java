package dev.ville.bounds;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The start of a saved {@link RiskSeries}: its format and its settings. All of format 2 is big-endian.
 *
 * <pre>
 * byte     0      1        2 … 5    6       7
 *          0xD6   format   window   range   0x80 + 1 if there is a threshold
 * double   δ
 * double   the threshold, if there is one
 * double   the largest loss or the rms-limit, if the range has one
 * </pre>
 *
 * <p>Format 1 has no header. It starts with n as a long, in the byte order of the caller's buffer. Bytes 0 and 7 of
 * every later format have their top bit set, so that they read as a negative n in either order.
 */
final class SeriesHeader {
    private static final byte MARK = (byte) 0xD6;
    private static final byte FORMAT = 2;

    private static final byte BINARY = 0;
    private static final byte BOUNDED = 1;
    private static final byte UNBOUNDED = 2;
    private static final byte RMS_LIMITED = 3;

    private static final byte WITHOUT_THRESHOLD = (byte) 0x80;
    private static final byte WITH_THRESHOLD = (byte) 0x81;

    private SeriesHeader() {}

    static boolean isNext(ByteBuffer in) {
        return in.remaining() >= Long.BYTES && in.getLong(in.position()) < 0;
    }

    static void write(SeriesSettings settings, ByteBuffer out) {
        LossRange range = settings.range();
        Double threshold = settings.threshold();
        Double rmsLimit = range instanceof LossRange.Unbounded unbounded ? unbounded.rmsLimit() : null;
        byte kind = range instanceof LossRange.Binary
                ? BINARY
                : range instanceof LossRange.Bounded ? BOUNDED : rmsLimit == null ? UNBOUNDED : RMS_LIMITED;
        out.put(MARK).put(FORMAT).putInt(settings.window()).put(kind);
        out.put(threshold == null ? WITHOUT_THRESHOLD : WITH_THRESHOLD).putDouble(settings.delta());
        if (threshold != null) {
            out.putDouble(threshold);
        }
        if (kind == BOUNDED) {
            out.putDouble(range.max());
        } else if (rmsLimit != null) {
            out.putDouble(rmsLimit);
        }
    }

    /** Reads past a header, which must be of a known format and hold these settings. */
    static void require(SeriesSettings settings, ByteBuffer in) {
        byte mark = in.get();
        int format = Byte.toUnsignedInt(in.get());
        if (mark != MARK || format < FORMAT) {
            throw notASeries();
        }
        if (format > FORMAT) {
            throw new IllegalArgumentException("the series was saved in format " + format
                    + ", and this version of Ville reads formats up to " + FORMAT);
        }
        int window = in.getInt();
        byte kind = in.get();
        boolean hasThreshold = in.get() == WITH_THRESHOLD;
        double delta = in.getDouble();
        Double threshold = hasThreshold ? in.getDouble() : null;
        LossRange range = switch (kind) {
            case BINARY -> new LossRange.Binary();
            case BOUNDED -> new LossRange.Bounded(in.getDouble());
            case UNBOUNDED -> new LossRange.Unbounded(null);
            case RMS_LIMITED -> new LossRange.Unbounded(in.getDouble());
            default -> throw notASeries();
        };

        var differences = new ArrayList<String>();
        compare("range", range, settings.range(), differences);
        compare("threshold", threshold, settings.threshold(), differences);
        compare("delta", delta, settings.delta(), differences);
        compare("window", window, settings.window(), differences);
        if (!differences.isEmpty()) {
            throw new IllegalArgumentException("the series was saved with " + String.join("; ", differences));
        }
    }

    private static void compare(String name, @Nullable Object saved, @Nullable Object given, List<String> differences) {
        if (!Objects.equals(saved, given)) {
            differences.add(name + " " + Objects.toString(saved, "none") + ", not " + Objects.toString(given, "none"));
        }
    }

    static IllegalArgumentException notASeries() {
        return new IllegalArgumentException("these bytes are not a saved series");
    }
}
