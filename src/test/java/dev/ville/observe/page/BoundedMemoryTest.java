package dev.ville.observe.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.bounds.SeriesReport;
import dev.ville.codec.OutputReader;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Epoch;
import dev.ville.report.SeriesName;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the page and the report keep of an endless stream. */
class BoundedMemoryTest {
    private long n;
    private int epoch;
    private long asked;

    private Supplier<BoundRecord> record(SeriesName name) {
        return () -> {
            asked++;
            return new BoundRecord(
                    name,
                    new Epoch(epoch, null, Epoch.Subject.SERVED),
                    null,
                    0,
                    "zero-one",
                    0.5,
                    null,
                    0,
                    0,
                    new SeriesReport(n, 0, 0, 1, n, 0, 0, 1, 0, 0, 1, null, false),
                    0,
                    0,
                    false,
                    List.of(),
                    null,
                    null,
                    null);
        };
    }

    private static Point point(int epoch, long n) {
        return new Point(epoch, n, 0, 0, 0, 1, 0, 0, Double.NaN);
    }

    private static List<Long> gaps(List<Point> points) {
        return IntStream.range(1, points.size())
                .mapToObj(i -> points.get(i).n() - points.get(i - 1).n())
                .toList();
    }

    @Test
    void tenMillionSamplesLeaveEvenPointsAndFewRecordsAreWorkedOut() {
        var sampler = new Sampler();
        SeriesName name = SeriesName.of("m");
        Supplier<BoundRecord> record = record(name);
        for (n = 1; n <= 10_000_000; n++) {
            sampler.offer(name, record);
        }
        List<Point> points = sampler.points(name);
        assertThat(points).hasSize(306);
        assertThat(gaps(points)).containsOnly(32_768L);
        assertThat(asked).as("512, and 256 for each of 15 doublings").isLessThanOrEqualTo(512 + 256 * 15);

        epoch = 1;
        for (n = 1; n <= 100_000; n++) {
            sampler.offer(name, record);
        }
        assertThat(sampler.points(name)).hasSizeGreaterThan(256).allMatch(point -> point.epoch() == 1);
    }

    @Test
    void monitorsThatComeLaterTakeRoomFromTheEarlierOnes() {
        var sampler = new Sampler();
        List<SeriesName> names =
                IntStream.range(0, 2000).mapToObj(i -> SeriesName.of("m" + i)).toList();
        for (SeriesName name : names) {
            for (n = 1; n <= 500; n++) {
                sampler.offer(name, record(name));
            }
        }
        assertThat(names.stream().mapToInt(name -> sampler.points(name).size()).sum())
                .isBetween(Sampler.MOST_IN_ALL / 4, Sampler.MOST_IN_ALL);
        assertThat(gaps(sampler.points(names.get(0)))).containsOnly(8L);
    }

    @Test
    void aLiveChartKeepsItsStartAndIsSharpestAtItsEnd() {
        var trace = new Trace();
        for (long i = 1; i <= 10_000; i++) {
            trace.add(point(1, 500 * i));
        }
        assertThat(trace.points()).hasSize(Trace.MOST).startsWith(point(1, 500));
        assertThat(gaps(trace.points())).endsWith(500L, 500L, 500L).allMatch(gap -> gap < 5_000_000 / 50);

        trace.add(point(2, 9));
        trace.add(point(1, 7));
        trace.add(point(2, 4));
        assertThat(trace.points()).containsExactly(point(2, 4), point(2, 9));
    }

    @Test
    void aSeriesThatFlapsKeepsEveryIncidentCountedAndCovered() {
        var log = new IncidentLog();
        log.add(alert("uncertified", 0, "firing", 5));
        for (int i = 1; i <= 1000; i++) {
            String kind = i % 3 == 0 ? "breach" : "spike";
            log.add(alert(kind, i, "firing", 100L * i));
            log.add(alert(kind, i, "resolved", 100L * i + 10));
        }
        List<JsonNode> entries =
                log.json(Scale.LOSS, point(0, 200_000)).valueStream().toList();
        assertThat(entries).hasSize(IncidentLog.MOST);
        assertThat(entries.stream()
                        .mapToInt(entry -> entry.get("count").asInt())
                        .sum())
                .isEqualTo(1001);
        assertThat(entries.get(0).has("end")).as("the one that stands").isFalse();
        assertThat(IntStream.rangeClosed(1, 333).map(i -> 300 * i))
                .allMatch(fired -> entries.stream()
                        .anyMatch(entry -> entry.get("kind").asText().equals("breach")
                                && entry.at("/start/0").asInt() <= fired
                                && fired < entry.at("/end/0").asInt()));
    }

    private static Alert alert(String kind, int number, String status, long at) {
        return OutputReader.alert(Statuses.bytes(Statuses.of("m", "certified")
                .put("kind", kind)
                .put("incident", "i" + number)
                .put("status", status)
                .put("n", at)
                .putNull("onset")));
    }

    @Test
    void segmentsPastTheRoomAreLeftOutUnlessTheyHaveAnAlert() {
        var statuses = new LatestStatuses(10_000);
        statuses.put("m", Statuses.bytes(Statuses.of("m", "certified")));
        for (int i = 0; i < 100; i++) {
            assertThat(statuses.isPartial())
                    .isEqualTo(statuses.parts(statuses.monitor("m")).count() < i);
            ObjectNode segment = Statuses.segment("m", "s" + i, i == 99 ? "breached" : "certified");
            statuses.put(Statuses.key(segment), Statuses.bytes(segment));
        }
        assertThat(statuses.parts(statuses.monitor("m"))).hasSizeBetween(5, 15);
        assertThat(statuses.worstFirst(Instant.EPOCH, monitor -> null).get(0).breachedSegments())
                .isOne();
    }

    @Test
    void aVersionPastTheRoomIsKeptIfAFurtherMetricBreachesIt() {
        var statuses = new LatestStatuses(0);
        statuses.put("m", Statuses.bytes(Statuses.of("m", "certified")));
        for (String verdict : List.of("certified", "breached")) {
            ObjectNode version = Statuses.version("m", verdict, 0, verdict).put("own_verdict", "certified");
            statuses.put(Statuses.key(version), Statuses.bytes(version));
        }
        assertThat(statuses.parts(statuses.monitor("m")))
                .extracting(part -> part.standing().name())
                .containsExactly("breached");
    }

    @Test
    void theVersionThatHasBeenQuietForLongestGivesUpItsPoints() {
        var sampler = new Sampler();
        SeriesName steady = SeriesName.of("m").ofVersion("steady");
        for (n = 1; n <= Sampler.MOST_VERSIONS + 1; n++) {
            for (SeriesName name : List.of(steady, steady.ofVersion("v" + n))) {
                sampler.offer(name, record(name));
            }
        }
        assertThat(sampler.points(steady.ofVersion("v2"))).isEmpty();
        assertThat(sampler.points(steady.ofVersion("v3"))).hasSize(1);
        assertThat(sampler.points(steady).get(0).n()).isOne();
    }

    @Test
    void aVersionThatReturnsHasNoPointsOfItsEarlierSeries() {
        var sampler = new Sampler();
        SeriesName name = SeriesName.of("m").ofVersion("v1");
        for (int samples : List.of(400, 3)) {
            for (n = 1; n <= samples; n++) {
                sampler.offer(name, record(name));
            }
        }
        assertThat(sampler.points(name)).extracting(Point::n).containsExactly(1L, 2L, 3L);
    }

    @Test
    void onlyTheSeriesLookedAtLastHaveAHistory() {
        var histories = new Histories();
        for (int i = 0; i <= Histories.MOST; i++) {
            for (String name : List.of("m" + i, "favourite")) {
                histories.look(SeriesName.of(name), Statuses.bytes(Statuses.of(name, "certified")), 0);
            }
        }
        assertThat(histories.watched("m1")).isNull();
        assertThat(histories.watched("m2")).isNotNull();
        assertThat(histories.watched("favourite")).isNotNull();
    }
}
