package dev.ville.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RulesTest {
    private static final List<Path> TESTS = Documents.in("deploy/prometheus/tests");
    private static final List<JsonNode> ALERTS = Documents.tree(Documents.RULES).findParents("alert");

    @Test
    void theRulesPassTheirTests(@TempDir Path folder) throws Exception {
        assumeTrue(Program.isInstalled("promtool"), "promtool is not installed");
        var promtool = new ProcessBuilder("promtool", "test", "rules");
        TESTS.forEach(file -> promtool.command().add(file.toString()));
        assertThat(Program.run(folder, promtool)).contains("SUCCESS");
    }

    @Test
    void everyAlertIsTestedBothFiringAndSilent() {
        List<JsonNode> checks = TESTS.stream()
                .flatMap(file -> Documents.tree(file).findParents("exp_alerts").stream())
                .toList();
        assertThat(ALERTS)
                .isNotEmpty()
                .allSatisfy(alert -> assertThat(checks)
                        .filteredOn(check -> check.get("alertname").equals(alert.get("alert")))
                        .extracting(check -> check.get("exp_alerts").isEmpty())
                        .contains(true, false));
    }

    @Test
    void everyAlertLinksToItsRunbookWhichGivesItsSeverity() {
        String manual = Documents.text("docs/alerts.md");
        assertThat(ALERTS).isNotEmpty().allSatisfy(alert -> {
            String name = alert.get("alert").asText();
            String anchor = "#" + name.toLowerCase(Locale.ROOT);
            assertThat(alert.at("/annotations/runbook_url").asText()).endsWith("/alerts.md" + anchor);
            assertThat(manual)
                    .contains("## " + name + "\n")
                    .contains(
                            "(" + anchor + ") | " + alert.at("/labels/severity").asText() + " |");
        });
    }
}
