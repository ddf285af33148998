package dev.ville.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

/** Jackson's generator and {@link Instant#toString} are the reference. */
class JsonWriterTest {
    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void numbersOfEverySizeGetJacksonsShortestDigits() {
        for (int i = 0; i < 1_000_000; i++) {
            requireAsJackson(Math.pow(10, random.nextDouble(-4, 8)));
            requireAsJackson(-random.nextInt(100_000) / Math.pow(10, random.nextInt(8)));
            requireAsJackson(Math.scalb((double) random.nextLong(1L << random.nextInt(1, 54)), -random.nextInt(64)));
        }
        random.longs(100_000)
                .mapToDouble(Double::longBitsToDouble)
                .filter(Double::isFinite)
                .forEach(JsonWriterTest::requireAsJackson);
    }

    @Test
    void soDoTheNeighboursOfPowersOfTwoAndOfTen() {
        for (int exponent = -30; exponent <= 30; exponent++) {
            for (double power : new double[] {Math.scalb(1.0, exponent), Double.parseDouble("1e" + exponent)}) {
                for (int step = -50; step <= 50; step++) {
                    requireAsJackson(Double.longBitsToDouble(Double.doubleToLongBits(power) + step));
                }
            }
        }
        DoubleStream.of(0.0, -0.0, Double.MIN_VALUE, -Double.MAX_VALUE, -Double.MIN_NORMAL)
                .forEach(JsonWriterTest::requireAsJackson);
    }

    @Test
    void timesAreWrittenAsInstantsAre() {
        List<Instant> times = new ArrayList<>(List.of(Instant.MIN, Instant.MAX, Instant.EPOCH));
        for (String edge : List.of("0000-01-01T00:00:00Z", "+10000-01-01T00:00:00Z")) {
            times.addAll(List.of(Instant.parse(edge), Instant.parse(edge).minusNanos(1)));
        }
        for (int i = 0; i < 100_000; i++) {
            long unit = (long) Math.pow(10, random.nextInt(10));
            times.add(Instant.ofEpochSecond(
                    random.nextLong(-70_000_000_000L, 260_000_000_000L), random.nextInt(1_000_000_000) / unit * unit));
        }
        times.forEach(time -> assertThat(text(new JsonWriter().value(time))).isEqualTo("\"" + time + "\""));
    }

    @Test
    void everyCharacterIsEscapedAsByJacksonInNamesAndInValues() throws IOException {
        for (int code = 0; code <= Character.MAX_VALUE; code++) {
            String text = "a" + (char) code + "b";
            assertThat(new JsonWriter()
                            .beginObject()
                            .name(text)
                            .value(text)
                            .endObject()
                            .toBytes())
                    .isEqualTo(Json.MAPPER.writeValueAsBytes(Map.of(text, text)));
        }
    }

    @Test
    void aRecordIsWholeWhereverItsValuesMeetTheEndOfTheBuffer() {
        for (int length = 0; length < 2100; length++) {
            String filler = "x".repeat(length);
            var out = new JsonWriter()
                    .beginObject()
                    .name("a")
                    .value(filler)
                    .name("b")
                    .beginArray();
            out.value(Long.MIN_VALUE)
                    .value(-Double.MIN_NORMAL)
                    .value(Instant.MAX)
                    .value(true)
                    .value("\n\n\n\n");
            out.beginObject()
                    .endObject()
                    .value(List.of("c", "d"))
                    .value(new byte[] {-1})
                    .endArray()
                    .endObject();

            assertThat(text(out))
                    .isEqualTo(("{'a':'" + filler + "','b':[-9223372036854775808,-2.2250738585072014E-308,"
                                    + "'+1000000000-12-31T23:59:59.999999999Z',true,'\\n\\n\\n\\n',{},['c','d'],'/w==']}")
                            .replace('\'', '"'));
        }
    }

    @Test
    void aNumberThatJsonLacksIsNull() {
        var out = new JsonWriter()
                .beginArray()
                .value(Double.NaN)
                .value(Double.POSITIVE_INFINITY)
                .value((Double) null);

        assertThat(text(out.endArray())).isEqualTo("[null,null,null]");
    }

    private static void requireAsJackson(double value) {
        assertEquals(NumberOutput.toString(value, true), text(new JsonWriter().value(value)));
    }

    private static String text(JsonWriter out) {
        return new String(out.toBytes(), UTF_8);
    }
}
