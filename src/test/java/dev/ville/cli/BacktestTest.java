package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files are read by the monitors that {@code serve} would give their rows to. */
class BacktestTest {
    private static final String ROWS = "old,new,label\n" + "1,0,1\n".repeat(200);
    private static final String APART =
            "monitors: {fraud: {topic: a, fields: {prediction: old}}, churn: {topic: b, fields: {prediction: new}}}";
    private static final String TOGETHER = APART.replace("topic: b", "topic: a");

    @TempDir
    Path folder;

    private Path file(String contents) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "file", ""), contents.replace('\'', '"'));
    }

    private Run run(String command, String configuration, String rows, Object... flags) throws IOException {
        return Run.of(Stream.concat(Stream.of(command, file(rows), "--config", file(configuration)), Stream.of(flags))
                .toArray());
    }

    /** Each monitor's name, samples and mean. */
    private List<String> means(String configuration, String rows, Object... flags) throws IOException {
        Object[] all =
                Stream.concat(Stream.of("--format=json"), Stream.of(flags)).toArray();
        return run("replay", configuration, rows, all)
                .json()
                .get("series")
                .valueStream()
                .map(each -> each.get("monitor").asText() + " " + each.get("n") + " "
                        + each.get("mean").asDouble())
                .toList();
    }

    private static String dumped(String topic, String key, String payload) {
        return "{'topic': '%s', 'partition': 0, 'offset': 0, 'key': '%s', 'payload': '%s'}\n"
                .formatted(topic, key, payload.replace("'", "\\'"));
    }

    @Test
    void theOnlyMonitorGetsTheRows() throws IOException {
        assertThat(means("monitors: {churn: {fields: {prediction: new}}}", ROWS))
                .containsExactly("churn 200 1.0");
        assertThat(means("defaults: {fields: {prediction: new}}", ROWS)).containsExactly("default 200 1.0");
    }

    @Test
    void monitorsOfOneTopicEachGetEveryRow() throws IOException {
        assertThat(means(TOGETHER, ROWS)).containsExactly("churn 200 1.0", "fraud 200 0.0");
        assertThat(run("replay", TOGETHER, ROWS).out()).contains("200 rows (400 over all monitors): 400 measured");
        assertThat(run("check", TOGETHER, ROWS, "--records=1").succeeded().out())
                .contains("line 2 → fraud", "line 2 → churn")
                .doesNotContain("line 3");
    }

    @Test
    void aRowThatOneMonitorRejectsCountsForTheOther() throws IOException {
        Run run = run("replay", TOGETHER, ROWS + "NaN,0,1\n", "--format=json");

        assertThat(run.err()).contains("line 202, for fraud:");
        assertThat(run.json().get("series").findValuesAsText("n")).containsExactly("201", "200");
    }

    @Test
    void otherwiseTheUserMustChoose() throws IOException {
        for (String command : List.of("replay", "check")) {
            run(command, APART, ROWS).failedWith(2, "'fraud', 'churn'", "--monitor");
            run(command, "monitors: {fraud: {}, churn: {}}", "{'loss': 1}").failedWith(2, "--monitor");
        }
        assertThat(means(APART, ROWS, "--monitor=churn")).containsExactly("churn 200 1.0");
        assertThat(means("monitors: {default: {}, churn: {}}", "{'loss': 1}")).containsExactly("default 1 1.0");
    }

    @Test
    void aFileOfLabelsIsNotSharedByMonitorsWhoseLabelsDiffer() throws IOException {
        String own = "monitors: {a: {topic: t, labels: {topic: x}}, b: {topic: t, labels: {topic: y}}}";
        Path labels = file("id,label\n1,0\n");

        run("replay", own, "id,prediction\n1,1\n", "--labels", labels).failedWith(2, "different labels", "--monitor");
        assertThat(means(own.replace("topic: y", "topic: x"), "id,prediction\n1,1\n", "--labels", labels))
                .containsExactly("a 1 1.0", "b 1 1.0");
    }

    @Test
    void rowsThatNameTheirMonitorGoThereAndItsHeaderIsChecked() throws IOException {
        String named = "monitor,old,new,label\nfraud,1,0,1\nchurn,1,0,1\n";

        assertThat(means(APART, named)).containsExactly("churn 1 1.0", "fraud 1 0.0");
        assertThat(means(APART, "monitor,old,loss\nfraud,1,0\n,1,1\n")).containsExactly("default 1 1.0", "fraud 1 0.0");
        run("replay", APART, named.replace("new", "newer")).failedWith(2, "for churn", "Did you mean 'newer'?");
    }

    @Test
    void aDumpGoesByItsTopicsAndOnVillesOwnByItsKeys() throws IOException {
        String row = "{'old': 1, 'new': 0, 'label': 1}";
        String late = "monitors: {fraud: {topic: a, labels: {topic: truth, fields: {label: paid}}}, other: {}}";

        assertThat(means(APART, dumped("b", "fraud", row) + dumped("ville.samples", "fraud", row)))
                .containsExactly("churn 1 1.0", "fraud 1 0.0");
        assertThat(means(
                        late,
                        dumped("a", "", "{'id': 1, 'prediction': 1}") + dumped("truth", "", "{'id': 1, 'paid': 0}")))
                .containsExactly("fraud 1 1.0");
        assertThat(means("", dumped("b", "customer-7", "{'loss': 1}"))).containsExactly("default 1 1.0");
    }

    @Test
    void aMonitorThatGotNoRowClosesTheGateUnlessAnotherWasChosen() throws IOException {
        String rows = "monitor,old,label\n" + "fraud,1,1\n".repeat(200);

        run("replay", APART, rows, "--threshold=0.3", "--gate").failedWith(3, "churn (no rows)");
        assertThat(run("replay", APART, rows).succeeded().out()).contains("no row was for the configured monitor");
        run("replay", APART, rows, "--threshold=0.3", "--gate", "--monitor=fraud")
                .succeeded();
        run("replay", APART, rows, "--threshold=0.3", "--gate", "--monitor=churn")
                .failedWith(3, "churn (no rows)");
    }

    @Test
    void aMistypedMonitorIsNamedWithTheNearestAlsoWhenNothingIsMeasured() throws IOException {
        assertThat(run("replay", APART, "loss\n1\n", "--monitor=chrun", "--format=json")
                        .json()
                        .get("warnings"))
                .map(JsonNode::asText)
                .anyMatch(warning -> warning.contains("no monitor 'chrun'") && warning.contains("'churn'?"));
        run("replay", APART, ROWS, "--monitor=chrun").failedWith(2, "Did you mean 'churn'?");
    }

    @Test
    void aFlagThatLosesAgainstAMonitorsOwnKeyIsNamed() throws IOException {
        String own = "monitors: {fraud: {threshold: 0.2, delta: 0.01, fields: {prediction: old}}}";
        Object[] flags = {"--threshold=0.1", "--prediction=new", "--delta=0.01", "--window=50"};

        for (String command : List.of("replay", "check")) {
            assertThat(run(command, own, ROWS, flags).succeeded().out().replaceAll("\\s+", " "))
                    .contains("--threshold is ignored for 'fraud', whose threshold is 0.2", "--prediction is ignored")
                    .doesNotContain("--delta is", "--window is");
        }
    }
}
