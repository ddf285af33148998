package dev.ville.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.engine.Rig;
import dev.ville.error.FormatException;
import dev.ville.report.Alert;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesStatus;
import dev.ville.report.VariedMonitors;
import dev.ville.report.Verdict;
import dev.ville.report.Wording;
import java.util.List;
import org.junit.jupiter.api.Test;

class PublishedStatusTest {
    private final Rig rig = VariedMonitors.busy();
    private final MonitorStatus status = rig.monitor.status();
    private final byte[] whole = OutputFormat.status(status);
    private final List<byte[]> parts =
            status.parts().stream().map(OutputFormat::status).toList();

    @Test
    void aStatusIsStaleOnceItsTimeHasPassedAndABreachOutlastsThat() {
        assertThat(new PublishedStatus(whole, parts, status.staleAt(), null)
                        .status()
                        .verdict())
                .isEqualTo(Verdict.BREACHED);

        var later = new PublishedStatus(whole, parts, status.staleAt().plusMillis(1), null);
        assertThat(later.status().verdict()).isEqualTo(Verdict.BREACHED);
        assertThat(later.status().segments())
                .extracting(SeriesStatus::verdict)
                .containsExactly(Verdict.BREACHED, Verdict.STALE);
        assertThat(later.status().whole().firing())
                .as("no monitor has raised it")
                .doesNotContain(Alert.Kind.STALE);
        assertThat(later.json().toList()).hasSize(5).first().asString().contains("\"stale\":true", Wording.STALE);
    }

    @Test
    void partsOfAnEarlierEpochAreLeftOut() {
        assertThat(new PublishedStatus(whole, parts, Rig.START, null).status().parts())
                .isEqualTo(status.parts());

        rig.reset("again");
        var reset = new PublishedStatus(OutputFormat.status(rig.monitor.status()), parts, Rig.START, null);
        assertThat(reset.status().parts()).isEmpty();
        assertThat(reset.json()).hasSize(1);
    }

    @Test
    void aPartThatCannotBeReadIsNotPassedOver() {
        List<byte[]> damaged = List.of("{\"format\":1,\"monitor\":\"m\",\"segment\":\"a\"}".getBytes(UTF_8));
        assertThatThrownBy(() -> new PublishedStatus(whole, damaged, Rig.START, null))
                .isInstanceOf(FormatException.class);
    }

    @Test
    void fieldsThatANewerVilleAddedStayInTheJson() {
        String newer = "{\"novelty\":1," + new String(whole, UTF_8).substring(1);
        assertThat(new PublishedStatus(newer.getBytes(UTF_8), List.of(), Rig.START, null).json())
                .containsExactly(newer);
    }
}
