package dev.ville.codec;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.stream.LongStream;

/**
 * Writes numbers and times as ASCII, straight into an array. Each method returns the place after what it wrote.
 *
 * <p>The text is that of Jackson and of {@link Instant#toString}, which take over outside the usual ranges. They go by
 * way of a string, which costs several times as much, and a bound record holds up to fifty numbers.
 */
final class Digits {
    /** The room that any method needs, with the seven bytes that it may overwrite past its end. */
    static final int LONGEST = 48;

    private static final int FRACTION_BITS = 52;
    private static final int EXPONENT_BIAS = 1075;
    private static final int LAST_YEAR = 9999;
    private static final long FIRST_SECOND = LocalDate.of(0, 1, 1).toEpochDay() * 86_400;
    private static final long END_SECOND = LocalDate.of(LAST_YEAR + 1, 1, 1).toEpochDay() * 86_400;
    private static final long[] FIVES =
            LongStream.iterate(1, power -> 5 * power).limit(20).toArray();
    private static final long[] TENS =
            LongStream.iterate(1, power -> 10 * power).limit(19).toArray();

    private static final VarHandle EIGHT_BYTES =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int EIGHT_DIGITS = 100_000_000;

    private Digits() {}

    static int whole(long value, byte[] out, int at) {
        return NumberOutput.outputLong(value, out, at);
    }

    /** The shortest decimal that reads back as this finite value. */
    static int decimal(double value, byte[] out, int at) {
        double size = Math.abs(value);
        if (size >= 1e7 || (size < 1e-3 && size != 0)) {
            return ascii(NumberOutput.toString(value, true), out, at);
        }
        int next = at;
        if (Double.doubleToRawLongBits(value) < 0) {
            out[next++] = '-';
        }
        int whole = (int) size;
        next = NumberOutput.outputInt(whole, out, next);
        out[next++] = '.';
        return size == whole ? padded(0, 1, out, next) : fraction(size, whole, out, next);
    }

    /**
     * The choice of Giulietti's Schubfach, in exact integers, which suffice in this range.
     *
     * <p>Scale the value by the 10^m that puts the gap between doubles in [1, 10). Every integer within half a gap reads back as
     * the value. At most one of them is a multiple of ten, and it is the shortest; else the nearest is. The gap is 5^m units,
     * an odd number, so no integer lies on the edge. A power of two, whose lower gap is narrower, is itself that multiple of ten.
     */
    private static int fraction(double size, int whole, byte[] out, int at) {
        long bits = Double.doubleToRawLongBits(size);
        long significand = (bits & ((1L << FRACTION_BITS) - 1)) | (1L << FRACTION_BITS);
        int halvings = EXPONENT_BIAS - (int) (bits >>> FRACTION_BITS);
        // 1233 / 4096 is log₁₀ 2, closely enough.
        int places = ((halvings * 1233) >> 12) + 1;
        int shift = halvings - places;
        long gap = FIVES[places];
        long one = 1L << shift;

        long low = significand * gap;
        long scaled = (Math.multiplyHigh(significand, gap) << (Long.SIZE - shift)) | (low >>> shift);
        long rest = low & (one - 1);
        long last = scaled % 10;
        long overTen = last * one + rest;
        if (2 * overTen < gap) {
            scaled -= last;
        } else if (2 * (10 * one - overTen) < gap) {
            scaled += 10 - last;
        } else if (2 * rest + (scaled & 1) > one) {
            scaled++;
        }

        long digits = whole == 0 ? scaled : scaled - whole * TENS[places];
        for (; digits % 10_000 == 0; places -= 4) {
            digits /= 10_000;
        }
        for (; digits % 10 == 0; places--) {
            digits /= 10;
        }
        return padded(digits, places, out, at);
    }

    static int time(Instant time, byte[] out, int at) {
        if (time.getEpochSecond() < FIRST_SECOND || time.getEpochSecond() >= END_SECOND) {
            return ascii(time.toString(), out, at);
        }
        var utc = LocalDateTime.ofEpochSecond(time.getEpochSecond(), time.getNano(), ZoneOffset.UTC);
        int next = padded(utc.getYear(), 4, out, at);
        next = marked('-', utc.getMonthValue(), 2, out, next);
        next = marked('-', utc.getDayOfMonth(), 2, out, next);
        next = marked('T', utc.getHour(), 2, out, next);
        next = marked(':', utc.getMinute(), 2, out, next);
        next = marked(':', utc.getSecond(), 2, out, next);
        int part = utc.getNano();
        if (part != 0) {
            int places = 9;
            for (; part % 1000 == 0; places -= 3) {
                part /= 1000;
            }
            next = marked('.', part, places, out, next);
        }
        out[next] = 'Z';
        return next + 1;
    }

    private static int marked(char mark, int value, int places, byte[] out, int at) {
        out[at] = (byte) mark;
        return padded(value, places, out, at + 1);
    }

    private static int padded(long value, int places, byte[] out, int at) {
        if (places <= 8) {
            EIGHT_BYTES.set(out, at, eightDigits(value) >>> (64 - 8 * places));
        } else {
            EIGHT_BYTES.set(out, padded(value / EIGHT_DIGITS, places - 8, out, at), eightDigits(value % EIGHT_DIGITS));
        }
        return at + places;
    }

    /** The first digit is the lowest byte. Each step halves all groups at once, dividing by a product and a shift. */
    private static long eightDigits(long value) {
        long fours = (value / 10_000) | ((value % 10_000) << 32);
        long hundreds = ((fours * 10_486) >>> 20) & 0x7f_0000_007fL;
        long twos = hundreds | ((fours - 100 * hundreds) << 16);
        long tens = ((twos * 103) >>> 10) & 0x000f_000f_000f_000fL;
        return tens | ((twos - 10 * tens) << 8) | 0x3030_3030_3030_3030L;
    }

    private static int ascii(String text, byte[] out, int at) {
        System.arraycopy(text.getBytes(StandardCharsets.US_ASCII), 0, out, at, text.length());
        return at + text.length();
    }
}
