package dev.ville.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.Browser;
import dev.ville.Configurations;
import dev.ville.HostileNames;
import dev.ville.codec.Json;
import dev.ville.config.Configuration;
import dev.ville.input.row.JsonRow;
import dev.ville.input.row.Row;
import dev.ville.input.row.SampleReader;
import dev.ville.model.Sample;
import dev.ville.model.SampleSink;
import dev.ville.observe.page.Report;
import dev.ville.replay.Replay;
import dev.ville.report.result.Explanation;
import dev.ville.report.result.ReplayOutcome;
import dev.ville.report.steps.Commands;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An explanation beside a replay, as far as the report. */
class ExplainerTest {
    private static final PrintWriter SILENT = new PrintWriter(new StringWriter());
    private static final Configuration SETTINGS =
            Configurations.of("defaults: {threshold: 0.1, window: 500, labels: {order: prediction}}");

    private record Result(ReplayOutcome outcome, Report report, Optional<Explanation> explanation) {}

    /** Each label follows its prediction. From {@code onset} on, the rows of one value are all wrong. */
    private static Result replay(boolean recorded, int onset, UnaryOperator<Sample> change) {
        var report = new Report(name -> SETTINGS.monitor(name).settings());
        var reader = new SampleReader(SETTINGS.defaults());
        try (var replay = new Replay(SETTINGS, null, report::offer, SILENT);
                var explainer = new Explainer()) {
            if (recorded) {
                explainer.record(replay);
            }
            for (int i = 0; i < 3200; i++) {
                int id = i / 2;
                ObjectNode record = Json.MAPPER.createObjectNode().put("id", id);
                if (i % 2 == 0) {
                    record.put("prediction", 0);
                    HostileNames.ALL.forEach(name -> record.put(name, id % 3 == 1 ? name : "s" + id % 3));
                } else {
                    record.put("label", id % 23 == 0 || (id >= onset && id % 3 == 1) ? 1 : 0);
                }
                Row row = JsonRow.of(JsonRow.decoder(SETTINGS)
                                .decode(record.toString().getBytes(StandardCharsets.UTF_8), Map.of()))
                        .get(0);
                SampleSink sink = replay.sink("m", false, reader, row);
                reader.feed(row, Instant.EPOCH, (kind, sample) -> sink.take(kind, change.apply(sample)));
            }
            replay.finish();
            return new Result(
                    new ReplayOutcome(replay.statuses(), replay.alerts(), List.of(), List.of()),
                    report,
                    recorded ? explainer.ofWorst(Assertions::fail) : Optional.empty());
        }
    }

    @Test
    void recordingChangesNoFigureAndNoAlert() {
        ReplayOutcome plain = replay(false, 1000, sample -> sample).outcome();
        ReplayOutcome recorded = replay(true, 1000, sample -> sample).outcome();

        assertThat(recorded.alerts()).isNotEmpty().isEqualTo(plain.alerts());
        assertThat(recorded.statuses().get(0).bound())
                .isEqualTo(plain.statuses().get(0).bound());
    }

    @Test
    void aReplayWithoutAnOnsetHasNoExplanationAndNoWarning() {
        assertThat(replay(true, Integer.MAX_VALUE, sample -> sample).explanation())
                .isEmpty();
    }

    @Test
    void theModelsVersionIsAFeature() {
        Result result = replay(true, 1000, sample -> {
            boolean canary = Integer.parseInt(sample.id()) >= 1000 && Integer.parseInt(sample.id()) % 3 == 1;
            return sample.marked(sample.marks().withVersion(canary ? "1.10" : "1.1"));
        });

        assertThat(result.explanation().orElseThrow().slices())
                .map(Explanation.Slice::condition)
                .contains("model-version = 1.10");
    }

    @Test
    void theReportDrawsEachSliceToScaleWithItsTextAsText(@TempDir Path folder) throws IOException {
        Result result = replay(true, 1000, sample -> sample);
        Explanation explanation = result.explanation().orElseThrow();
        var input = new Report.Input(List.of("log"), "", Map.of(), List.of());
        Path page = Files.writeString(
                folder.resolve("report.html"),
                result.report().html(input, result.outcome(), explanation, Commands.LIVE));
        Explanation.Slice first = explanation.slices().get(0);

        try (Browser browser = Browser.start(folder)) {
            for (int width : new int[] {1300, 360}) {
                browser.open(page.toUri(), width);
                assertThat(browser.text("#changes")).contains("What changed", explanation.summary());
                assertThat(browser.texts("#changes .change .name"))
                        .hasSameSizeAs(HostileNames.ALL)
                        .isEqualTo(explanation.slices().stream()
                                .map(Explanation.Slice::condition)
                                .toList());
                double track = browser.of("#changes .track", "getBoundingClientRect().width")
                        .asDouble();
                assertThat(browser.of("#changes rect.after", "getBBox().width").asDouble() / track)
                        .isCloseTo(first.shareAfter(), within(0.01));
                assertThat(browser.evaluate("document.documentElement.scrollWidth")
                                .asInt())
                        .isLessThanOrEqualTo(width);
                assertThat(browser.faults).isEmpty();
            }
        }
    }
}
