package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.ville.bounds.State;
import dev.ville.model.Served;
import dev.ville.report.Alert;
import dev.ville.report.Count;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesStatus;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SegmentsTest {
    private static String sample(String country, int prediction) {
        return "{'features': {'country': " + country + "}, 'prediction': " + prediction + ", 'label': 1}";
    }

    @Test
    void segmentsSplitOneDeltaAndThosePastTheCapCountInTheWhole() {
        var rig = new Rig("segment-by: [country], max-segments: 4");
        Stream.of("'DE'", "1", "'1.0'", "null", "'NA'", "'FR'", "'DE'")
                .forEach(country -> rig.send(sample(country, 1)).restart());
        MonitorStatus status = rig.monitor.status();

        assertThat(status.parts())
                .extracting(
                        part -> part.bound().name().segment(),
                        part -> part.bound().series().n(),
                        SeriesStatus::delta)
                .containsExactly(
                        tuple("country=DE", 2L, 0.05 * (10.0 / 110)),
                        tuple("country=1", 2L, 0.05 * (10.0 / 132)),
                        tuple("country=(missing)", 1L, 0.05 * (10.0 / 156)),
                        tuple("country=NA", 1L, 0.05 * (10.0 / 182)));
        assertThat(status.bound().series().n()).isEqualTo(7);
        assertThat(status.count(Count.UNSEGMENTED)).isEqualTo(1);
    }

    @Test
    void aSmallSegmentIsBreachedWhileTheWholeIsCertified() {
        var rig = new Rig("threshold: 0.2, window: 1000, segment-by: country");
        IntStream.range(0, 5000).forEach(i -> rig.send(i % 20 == 0 ? sample("'FR'", 0) : sample("'DE'", 1)));

        assertThat(rig.monitor.status().bound().series().state()).isEqualTo(State.CERTIFIED);
        assertThat(rig.alerts)
                .filteredOn(alert -> alert.kind() == Alert.Kind.BREACH)
                .singleElement()
                .satisfies(alert -> assertThat(alert.message()).startsWith("m [country=FR]: "));

        rig.reset("new model");
        assertThat(rig.alerts(Alert.Kind.BREACH)).containsExactly("firing 200", "resolved 250");
        assertThat(rig.states).containsOnlyKeys("m", "m\0c");
    }

    @Test
    void aChangeOfFieldsWithinAnEpochSpendsNoShareTwice() {
        var rig = new Rig("segment-by: country");
        rig.send(sample("'DE'", 1)).configure("segment-by: [country, city]");

        assertThat(rig.send(sample("'DE'", 1)).monitor.status().parts())
                .extracting(SeriesStatus::delta)
                .containsExactly(0.05 * (10.0 / 132));
    }

    @ParameterizedTest
    @CsvSource({"miss-rate, 4, 0.75", "false-positive-rate, 6, 0.3333", "false-discovery-rate, 3, 0.6667"})
    void aConditionalRateCountsOnlyTheSamplesThatMeetItsCondition(String loss, long n, double mean) {
        var rig = new Rig("threshold: 0.5, loss: " + loss);
        rig.take(1, Served.ofPrediction("1"), "1");
        rig.take(3, Served.ofPrediction("0"), "1");
        rig.take(2, Served.ofPrediction("1"), "0");
        rig.take(4, Served.ofPrediction("0"), "0");

        assertThat(rig.last().series().n()).isEqualTo(n);
        assertThat(rig.last().series().mean()).isCloseTo(mean, within(1e-4));
        assertThat(rig.count(Count.EXCLUDED)).isEqualTo(10 - n);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        segment-by: country         | segment-by: plan                       | plan=team
        segment-by: [country, plan] | segment-by: country                    | country=DE
        segment-by: country         | segment-by: [country, plan]            | country=DE,plan=team
        max-segments: 5             | segment-by: plan                       | plan=team
        segment-by: country         | segment-by: plan, threshold: 0.5       | plan=team
        """)
    void aPredictionThatWaitedThroughAChangeOfFieldsCountsInTheWholeOnly(String before, String after, String segment) {
        String prediction = "{'id': %s, 'country': 'DE', 'plan': 'team', 'prediction': 0}";
        var rig = new Rig(before).send(prediction.replace("%s", "1")).configure(after);

        rig.send(prediction.replace("%s", "2"), "{'id': 1, 'label': 1}", "{'id': 2, 'label': 1}");

        MonitorStatus status = rig.monitor.status();
        assertThat(status.parts())
                .extracting(
                        part -> part.bound().name().segment(),
                        part -> part.bound().series().n())
                .containsExactly(tuple(segment, 1L));
        assertThat(status.bound().series().n()).isEqualTo(2);
        assertThat(status.count(Count.UNSEGMENTED)).isEqualTo(1);
    }

    @Test
    void aValueThatLooksLikeAFurtherFieldIsStillOneValue() {
        var rig = new Rig("segment-by: country").send(sample("'DE,plan=a\\\\'", 1));
        assertThat(rig.monitor.status().parts())
                .extracting(part -> part.bound().name().segment())
                .containsExactly("country=DE\\,plan=a\\\\");
    }
}
