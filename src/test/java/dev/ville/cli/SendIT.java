package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import dev.ville.kafka.client.TestBroker;
import dev.ville.kafka.client.TopicReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SendIT {
    @TempDir
    static Path folder;

    private static TestBroker broker;

    @BeforeAll
    static void startBroker() throws IOException {
        broker = TestBroker.start(folder);
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @Test
    void aLogThatRunsNewestFirstReachesTheOnlyMonitorInOrderWithItsEnvelopes() throws IOException {
        var ville = new Deployment(folder, broker.servers(), "monitors: {fraud: {}}");
        ville.send(
                List.of(
                        "{\"id\": 3, \"time\": \"2026-03-02\", \"loss\": 1}",
                        "{\"schema\": null, \"payload\": {\"id\": 2, \"time\": \"2026-03-01\", \"loss\": 1}}",
                        "{\"id\": 1, \"time\": \"2026-03-01\", \"loss\": 0}"),
                "--sort");

        List<String> sent = new ArrayList<>();
        try (var cluster = ville.connect();
                var reader = new TopicReader(cluster, cluster.topics().samples())) {
            reader.drain((key, value) -> {
                JsonNode record = Run.parse(new String(value, StandardCharsets.UTF_8));
                sent.add(key + " " + record.findValue("id") + (record.has("payload") ? " in its envelope" : ""));
            });
        }
        assertThat(sent).containsExactly("fraud 1", "fraud 2 in its envelope", "fraud 3");
    }

    @Test
    void monitorsOfOneTopicGetOneRecordInWhichEachFindsItsFields() throws IOException {
        var ville = new Deployment(
                folder,
                broker.servers(),
                "monitors: {a: {topic: both, fields: {prediction: old}}, b: {topic: both, fields: {prediction: new}}}");
        Run sent = ville.run("send", ville.file(List.of("{\"old\": 1, \"new\": 0, \"paid\": 1}")), "--label=paid");

        assertThat(sent.succeeded().out()).contains("Sent 1 row to both");
        assertThat(ville.run("check").succeeded().out())
                .contains("prediction '1', label '1'", "prediction '0', label '1'")
                .doesNotContain("Warning");
        assertThat(ville.run("check", "--time=when").out()).contains("there is no field 'when'");
    }

    @Test
    void whatIsNotSentOrNotUnderstoodIsExplained() throws IOException {
        var ville = new Deployment(folder, broker.servers(), "monitors: {a: {}, b: {}}");
        Path row = ville.file(List.of("{\"pred\": 1, \"truth\": 1}"));
        Path unplaced = ville.file(IntStream.of(3, 1, 0, 4, 2, 5)
                .mapToObj(day -> day == 0 ? "{\"loss\": 1}" : "{\"loss\": 0, \"time\": \"2026-03-0" + day + "\"}")
                .toList());

        ville.run("send", row).failedWith(2, "Choose one with --monitor");
        ville.run("send", unplaced, "--monitor=a", "--sort").failedWith(2, "cannot place 1 row");
        ville.run("send", ville.file(List.of("null")), "--monitor=a", "--sort").succeeded();
        ville.run("send", ville.file(List.of()), "--monitor=a").failedWith(2, "nothing was sent", "has no rows");
        assertThat(ville.run("send", row, "--monitor=aa").succeeded().err())
                .contains("Did you mean 'a'?", "--prediction 'pred' --label 'truth'");
    }
}
