package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class TimesTest {
    @Test
    void theOnsetAndTheRecentRangeHaveTheTimesOfTheirOwnSamples() {
        var series = new RiskSeries(new SeriesSettings(new LossRange.Binary(), 0.1, 0.05, 250, false));
        assertThat(series.recentFrom()).isEmpty();
        var random = new SplittableRandom(1);
        List<OptionalLong> times = new ArrayList<>();
        int timedOnsets = 0;
        int untimedOnsets = 0;
        for (int t = 0; t < 30_000; t++) {
            boolean before = series.spike();
            boolean timed = random.nextInt(4) > 0;
            long time = timed ? random.nextLong() : RiskSeries.NO_TIME;
            if (t > 15_000 && random.nextInt(4) == 0) {
                series.addZeroOrNothing();
            } else {
                times.add(timed ? OptionalLong.of(time) : OptionalLong.empty());
                if (random.nextInt(50) == 0) {
                    series.addMissing(1, time);
                } else {
                    series.add(random.nextDouble() < (t / 300 % 2 == 0 ? 0.04 : 0.4) ? 1 : 0, time);
                }
            }
            assertThat(series.recentFrom()).isEqualTo(times.get((int) (series.n() - series.recentN())));
            assertThat(series.onsetTime())
                    .isEqualTo(
                            series.spike() ? times.get((int) series.onset().orElseThrow() - 1) : OptionalLong.empty());
            if (series.spike() && !before) {
                timedOnsets += series.onsetTime().isPresent() ? 1 : 0;
                untimedOnsets += series.onsetTime().isPresent() ? 0 : 1;
            }
        }
        assertThat(timedOnsets).isPositive();
        assertThat(untimedOnsets).isPositive();
    }
}
