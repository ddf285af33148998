package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.engine.Rig;
import dev.ville.report.Backlog;
import dev.ville.report.MonitorStatus;
import dev.ville.report.VariedMonitors;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class GateTest {
    /** The exit status, and what was said. */
    private static String pass(String flag, MonitorStatus status) {
        var err = new StringWriter();
        int exit = CommandLine.populateCommand(new Gate(), flag).pass(List.of(status), new PrintWriter(err));
        return (exit + " " + err).strip();
    }

    private static MonitorStatus aged(MonitorStatus status) {
        return status.asOf(status.staleAt().plusSeconds(1));
    }

    @Test
    void onlyAFreshCertificateOpensIt() {
        MonitorStatus certified =
                VariedMonitors.losses("threshold: 0.5", 100, 0).monitor.status();
        assertThat(pass("--gate", certified)).isEqualTo("0");
        assertThat(pass("--gate", aged(certified))).isEqualTo("3 The gate is closed: m (stale).");
        assertThat(pass("--gate", VariedMonitors.losses("", 100, 0).monitor.status()))
                .isEqualTo("3 The gate is closed: m (no threshold).");
    }

    @Test
    void aLongBacklogClosesItForTheModelAndItsChallenger() {
        MonitorStatus certified =
                VariedMonitors.losses("threshold: 0.5", 100, 0).monitor.status();
        var backlog = new Backlog(65_000, Rig.START);
        Instant later = Rig.START.plusSeconds(301);

        assertThat(pass("--gate", certified.asOf(Rig.START.plusSeconds(300), backlog)))
                .isEqualTo("0");
        assertThat(pass("--gate", certified.asOf(later, backlog))).isEqualTo("3 The gate is closed: m (doubtful).");
        assertThat(pass(
                        "--challenger=v2",
                        VariedMonitors.busy().monitor.status().asOf(later, backlog)))
                .contains("3 ", "behind");
    }

    @Test
    void aBetterChallengerOpensItUnlessThatIsOldNews() {
        MonitorStatus status = VariedMonitors.busy().monitor.status();
        assertThat(pass("--challenger=v2", status)).isEqualTo("0");
        assertThat(pass("--challenger=v2", aged(status))).isEqualTo("3 The gate is closed: m (stale).");
    }
}
