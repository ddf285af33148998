package dev.ville.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.engine.Rig;
import dev.ville.engine.training.Candidate;
import dev.ville.error.FormatException;
import dev.ville.model.UnusableRecord;
import dev.ville.model.posterior.Posteriors;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class StateFormatTest {
    private static final String SETTINGS = "threshold: 0.2, window: 100, trainer: {every: 200}";

    private final StateFormat format = new StateFormat();

    /** Drift, recovery, posteriors, a rejection and a reset; {@code between} runs after each step. */
    private static Rig life(Rig rig, Runnable between) {
        for (int t = 1; t <= 1500; t++) {
            rig.predict(1, t % 10 == 0 || (t > 500 && t < 600) || t > 1400 ? "0" : "1");
            if (t % 300 == 0) {
                rig.monitor.activate(Posteriors.answering(rig.jobs.get(rig.jobs.size() - 1), 0.1));
                rig.monitor.countRejected(UnusableRecord.Reason.MALFORMED);
            }
            if (t == 1000) {
                rig.monitor.startEpoch("new model", rig.now);
            }
            between.run();
        }
        return rig;
    }

    @Test
    void aMonitorRestoredAfterEverySampleSaysExactlyTheSame() {
        Rig steady = life(new Rig(SETTINGS), () -> {});
        var rig = new Rig(SETTINGS);
        life(rig, () -> {
            rig.stored.replaceAll((version, candidate) -> PosteriorFormat.read(PosteriorFormat.write(candidate)));
            rig.monitor = StateFormat.read("m", format.write(rig.monitor), rig.around);
        });
        assertThat(rig.bounds).isEqualTo(steady.bounds);
        assertThat(rig.alerts).hasSizeGreaterThan(6).isEqualTo(steady.alerts);
        assertThat(rig.jobs).isEqualTo(steady.jobs);
        assertThat(rig.monitor.status()).isEqualTo(steady.monitor.status());
        assertThat(format.write(rig.monitor)).hasSizeLessThan(2048);
    }

    @Test
    void stateOfALaterFormatOrCutShortIsRefused() {
        Rig rig = life(new Rig(SETTINGS), () -> {});
        byte[] bytes = format.write(rig.monitor);
        assertThatThrownBy(() -> StateFormat.read("m", Arrays.copyOf(bytes, 500), rig.around))
                .isInstanceOf(FormatException.class)
                .hasMessageContaining("monitor m is damaged");
        bytes[0] = 2;
        assertThatThrownBy(() -> StateFormat.read("m", bytes, rig.around)).hasMessageContaining("has format 2");
    }

    private static String unsealed(Candidate candidate) {
        return PosteriorFormat.tree(candidate).toString();
    }

    private static Candidate readResealed(String json) {
        return PosteriorFormat.read(PosteriorFormat.sealed(json.getBytes(StandardCharsets.UTF_8)));
    }

    @Test
    void aPosteriorWithAnyBitChangedOrCutShortIsRefused() {
        var rig = new Rig(SETTINGS);
        rig.predict(200, "1");
        byte[] whole = PosteriorFormat.write(Posteriors.answering(rig.jobs.get(0), 2));

        for (int at = 0; at < whole.length; at++) {
            byte[] changed = whole.clone();
            changed[at] ^= 1;
            for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, at))) {
                assertThatThrownBy(() -> PosteriorFormat.read(damaged)).isInstanceOf(FormatException.class);
            }
        }
    }

    @Test
    void aPosteriorsKlIsWorkedOutFromItsWeightsAndNeverBelieved() {
        var rig = new Rig(SETTINGS);
        rig.predict(200, "1");
        Candidate candidate = Posteriors.answering(rig.jobs.get(0), 2);
        String moved = unsealed(candidate).replace("\"mean\":[0.0,2.0", "\"mean\":[0.0,3.0");
        assertThat(readResealed(moved).posterior().weights().kl()).isGreaterThan(49);
    }

    @Test
    void aPosteriorWithAnyFieldBrokenIsRefusedOrReadWithoutACrash() {
        var rig = new Rig(SETTINGS);
        rig.predict(200, "1");
        String json = unsealed(Posteriors.answering(rig.jobs.get(0), 2));
        int refused = 0;
        for (int at = 0; at < json.length(); at++) {
            for (String filler : new String[] {"", "-", "9999999999", "/"}) {
                try {
                    String broken = json.substring(0, at) + filler + json.substring(at + 1);
                    Candidate read = readResealed(broken);
                    assertThat(read.certificate().upper()).isBetween(0.0, 1.0);
                    assertThat(read.certificate().variationUpper()).isBetween(0.0, 1.0);
                } catch (FormatException e) {
                    refused++;
                }
            }
        }
        assertThat(refused).isGreaterThan(json.length());
    }
}
