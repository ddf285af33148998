package dev.ville.report.steps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.HostileNames;
import dev.ville.engine.Rig;
import dev.ville.report.ComparisonReport;
import dev.ville.report.MonitorStatus;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NextStepsTest {
    private static final String SETTINGS = "loss: zero-one, threshold: 0.2, window: 100";

    private static NextSteps of(MonitorStatus status) {
        return NextSteps.of(status, status.whole(), Commands.LIVE);
    }

    private static MonitorStatus erring(int samples, IntPredicate wrong) {
        return new Rig(SETTINGS)
                .offer(0, samples, i -> "{'label': 1, 'prediction': %d}".formatted(wrong.test(i) ? 0 : 1))
                .monitor
                .status();
    }

    @Test
    void aShellReadsEveryWordAsItIs(@TempDir Path folder) throws Exception {
        List<String> words = new ArrayList<>(HostileNames.ALL);
        words.addAll(List.of(
                "",
                "$(echo x)",
                "`echo x`",
                "a'; echo x; '",
                "~",
                "*",
                "#",
                "{a,b}",
                "a\\",
                "a\u202eb",
                "a\nb",
                "é 😀"));
        Path script = Files.writeString(folder.resolve("words.sh"), "printf '%s\\0' " + Shell.line(words));

        Process shell = new ProcessBuilder("bash", script.toString())
                .directory(folder.toFile())
                .start();

        assertThat(new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8).split("\0"))
                .containsExactlyElementsOf(words);
        assertThat(Shell.line(words)).doesNotContain("\u202e", "\n");
    }

    @Test
    void aNameThatLooksLikeAFlagIsNotTakenForOne() {
        assertThat(Commands.LIVE.explain("-x", null, null)).isEqualTo("ville explain --monitor=-x");
        assertThat(Commands.LIVE.export("-x", 3)).isEqualTo("ville export --posterior 3 --output model.onnx -- -x");
    }

    @Test
    void eachTroubleNamesASectionThatTheRunbookHas() throws IOException {
        Rig holed = new Rig(SETTINGS)
                .offer(0, 400, i -> "{'label': 1, 'prediction': %s}".formatted(i % 2 == 0 ? "1" : "'NaN'"));
        MonitorStatus healthy = erring(200, i -> false);
        List<String> sections = Stream.of(
                        erring(300, i -> i >= 200),
                        erring(200, i -> i % 6 == 0),
                        holed.monitor.status(),
                        healthy.asOf(Rig.START.plus(Duration.ofDays(2))))
                .map(status -> of(status).runbook())
                .toList();

        assertThat(sections).containsExactly("VilleBurning", "VilleUncertified", "VilleDoubtful", "VilleLabelsStopped");
        assertThat(Files.readAllLines(Path.of("docs/alerts.md")))
                .containsAll(sections.stream().map(each -> "## " + each).toList());
        assertThat(of(healthy).steps()).isEmpty();
    }

    @Test
    void aModelThatWasNeverGoodNeedsAReference() {
        assertThat(of(erring(100, i -> true)).steps().get(0).text()).contains("from its first sample", "--reference");
    }

    @Test
    void aChallengerIsOfferedOnlyWhileItIsPromotable() {
        IntFunction<String> row =
                i -> "{'label': 1, 'predictions': {'champion': %d, 'next': %d}}".formatted(i % 2, i < 600 ? 1 : 0);
        Rig rig = new Rig(SETTINGS).offer(0, 600, row);
        assertThat(of(rig.monitor.status()).steps().get(1).text())
                .contains("challenger 'next'", "proven lower", "points");

        rig.offer(600, 700, row);
        assertThat(rig.monitor
                        .status()
                        .bound()
                        .comparison()
                        .challengers()
                        .get(0)
                        .verdict())
                .isEqualTo(ComparisonReport.Verdict.BETTER);
        assertThat(of(rig.monitor.status()).toString())
                .contains("no other model is proven fit")
                .doesNotContain("challenger");
    }

    @Test
    void aBreachedVersionIsExplainedByTheMetricThatItMissesAndHasTheBetterOneNamed() {
        Rig rig = new Rig("metrics: {recall: 0.7, precision: 0.7}, window: 200, fields: {model-version: release}")
                .offer(
                        0,
                        600,
                        i -> "{'time': '%s', 'release': '%s', 'label': %d, 'prediction': %d}"
                                .formatted(
                                        Rig.START.plusSeconds(i), i < 200 ? "old" : "new", i % 2, i < 200 ? i % 2 : 1));
        MonitorStatus status = rig.monitor.status();

        NextSteps next = NextSteps.of(status, status.versions().get(1), Commands.LIVE);

        assertThat(next.steps().get(0).command())
                .isEqualTo("ville explain --monitor m --for-metric precision --from " + Rig.START.plusSeconds(200));
        assertThat(next.steps().get(1).text()).contains("version 'old'", "precision");
        assertThat(next.steps()).as("a version needs no reset").hasSize(2);
    }
}
