package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import dev.ville.cli.text.StatusText;
import dev.ville.engine.Rig;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code replay} and {@code status} tell somebody who has been woken up. */
class OnCallTextTest {
    private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

    @TempDir
    static Path folder;

    private static Path rows;
    private static String text;

    /** A sample a minute. After the first 1,200, all of churn's are wrong, and those of fraud from Brazil. */
    @BeforeAll
    static void replay() throws IOException {
        List<String> lines = new ArrayList<>(List.of("monitor,time,country,label,prediction"));
        for (int i = 0; i < 2400; i++) {
            String middle = "," + START.plusSeconds(60L * i) + "," + (i % 16 == 0 ? "BR" : "DE") + ",1,";
            lines.add("it's churn" + middle + (i < 1200 ? 1 : 0));
            lines.add("fraud" + middle + (i >= 1200 && i % 16 == 0 ? 0 : 1));
        }
        rows = Files.write(folder.resolve("two models.csv"), lines);
        text = run("--progress").out();
    }

    private static Run run(String flag) {
        return Run.of("replay", rows, "--threshold=0.2", "--window=1000", "--segment-by=country", flag)
                .succeeded();
    }

    @Test
    void itLeadsWithTimesAndGivesRatesAsPercentages() {
        assertThat(text)
                .containsPattern("it's churn: breached since 2026-03-01 20:\\d\\d:00 UTC \\(sample 1,2\\d\\d\\)\n"
                        + "  The rise began near 2026-03-01 20:00:00 UTC \\(sample 1,201\\)")
                .contains("above the threshold 20%", "true error rate")
                .doesNotContain("true risk");
    }

    @Test
    void aBreachedMonitorDoesNotAnnounceUncertifiedAndItsRecordsStillDo() {
        assertThat(text).contains("Alerts that stand: spike, breach, burn.").doesNotContain("uncertified");
        JsonNode churn = run("--format=json")
                .json()
                .get("series")
                .valueStream()
                .filter(each -> each.get("monitor").asText().equals("it's churn")
                        && each.get("segment").isNull())
                .findFirst()
                .orElseThrow();
        assertThat(churn.get("firing").toString()).contains("uncertified");
        assertThat(churn.get("onset").asInt()).isEqualTo(1201);
        assertThat(churn.get("onset_time").asText()).isEqualTo("2026-03-01T20:00:00Z");
    }

    @Test
    void aBreachedSegmentLeadsItsCertifiedMonitor() {
        assertThat(text)
                .containsPattern(
                        "fraud: breached in part; as a whole, certified since .*\n  Its segment country=BR is breached since 2026-03-0.*\n"
                                + "  The rise began near .*\n  The error rate has been above the threshold 20% .*\n.*\n\n  As a whole\n  The true error rate .* is at most");
    }

    @Test
    void theStatisticsArePrintedOnlyOnRequest() {
        assertThat(text).doesNotContain("[M]", "⟨M⟩");
        assertThat(run("--details").out()).contains("[M] is about", "⟨M⟩ about");
    }

    @Test
    void theSuggestedCommandsRunAndExplainTheirOwnMonitors() throws IOException {
        List<String> answers = new ArrayList<>();
        for (String line : text.lines()
                .filter(each -> each.startsWith("      ville explain "))
                .toList()) {
            Process shell = new ProcessBuilder("bash", "-c", "ville() { printf '%s\\0' \"$@\"; };" + line).start();
            String words = new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            answers.add(Run.of((Object[]) words.split("\0")).succeeded().out());
        }
        assertThat(answers)
                .satisfiesExactly(
                        fraud -> assertThat(fraud)
                                .contains("fraud: The error rate rose from 0% to 6.25%", "country = BR"),
                        churn -> assertThat(churn).contains("it's churn: The error rate rose from 0% to 100%"));
    }

    @Test
    void aPasswordInAnAddressStaysOutOfTheCommand() {
        assertThat(run("--schema-registry=http://ann:a,secret@127.0.0.1:1").out())
                .contains("--schema-registry http://USER:PASSWORD@127.0.0.1:1")
                .doesNotContain("secret");
    }

    @Test
    void theOverviewNamesABreachedSegmentAndSaysSinceWhen() {
        Rig rig = new Rig("loss: zero-one, threshold: 0.2, window: 1000, segment-by: country")
                .offer(
                        0,
                        1600,
                        i -> "{'time': '%s', 'country': '%s', 'label': 1, 'prediction': %d}"
                                .formatted(START, i % 16 == 0 ? "BR" : "DE", i % 16 == 0 ? 0 : 1));
        assertThat(StatusText.overview(List.of(rig.monitor.status()), rig.now))
                .contains(
                        "since (UTC)",
                        "certified (segment country=BR breached)   2026-03-01 00:00:00",
                        "error rate 6.2",
                        "20%");
    }
}
