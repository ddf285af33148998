package dev.ville.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.engine.Rig;
import dev.ville.engine.training.Candidate;
import dev.ville.error.FormatException;
import dev.ville.model.posterior.Posteriors;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class PosteriorFormatTest {
    private static final String SETTINGS = "threshold: 0.2, window: 100, trainer: {every: 200}";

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
