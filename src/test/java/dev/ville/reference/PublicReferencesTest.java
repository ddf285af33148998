package dev.ville.reference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.PublicData;
import dev.ville.Run;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.Role;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PublicReferencesTest {
    private static String log(String name) {
        return PublicData.file("logs/" + name);
    }

    private static List<String> fired(JsonNode result) {
        return result.get("alerts")
                .valueStream()
                .map(alert -> alert.get("kind").asText())
                .toList();
    }

    @Test
    void theHotelReferenceIsWithinItsThresholdAndTheLaterLogIsNot(@TempDir Path folder) {
        var logs = new Logs(folder);
        String reference = log("hotel_booking_reference_march.csv");
        Run init = Logs.init(reference);
        MonitorConfiguration monitor = logs.loaded(init).defaults();
        assertThat(monitor.settings().series().threshold()).isEqualTo(0.1976);
        assertThat(monitor.fields().named())
                .containsEntry(Role.LABEL, "is_canceled")
                .containsEntry(Role.ID, "Index");
        assertThat(fired(Run.of("replay", reference, "--config", logs.saved(init), "--format", "json")
                        .json()))
                .doesNotContain("breach", "burn");

        String later = log("hotel_booking_analysis_march.csv");
        JsonNode unlabelled = Run.of("replay", later, "--config", logs.saved(init), "--format", "json")
                .json();
        assertThat(unlabelled.at("/series/0/outlook/value").asDouble()).isCloseTo(0.285, within(5e-4));
        assertThat(fired(unlabelled)).contains("outlook");

        JsonNode result = Run.of(
                        "replay",
                        later,
                        "--labels",
                        log("hotel_booking_gt_march.csv"),
                        "--reference",
                        reference,
                        "--format",
                        "json")
                .json();
        assertThat(result.at("/series/0/verdict").asText()).isEqualTo("breached");
        assertThat(result.at("/difference/value").asDouble()).isCloseTo(0.229 - 0.169, within(1e-3));
        assertThat(result.at("/difference/answer").asText()).isEqualTo("worse");
        Logs.init(later).failedWith(2, "--label");
    }

    @Test
    void theEmploymentReferenceGivesItsThresholdAndTeachesTheOutlook(@TempDir Path folder) {
        var logs = new Logs(folder);
        Run init = Logs.init(log("employment_MA_reference.pq"));
        MonitorConfiguration monitor = logs.loaded(init).defaults();
        assertThat(monitor.settings().series().threshold()).isEqualTo(0.1958);
        assertThat(monitor.fields().named())
                .containsEntry(Role.LABEL, "employed")
                .containsEntry(Role.PROBABILITY, "predicted_probability");
        assertThat(Logs.unwrapped(init.out())).contains("It was never breached.");

        Run later = Run.of(
                "replay", log("employment_MA_analysis.pq"), "--config", logs.saved(init), "--format", "json", "--gate");
        later.failedWith(3, "The gate is closed");
        assertThat(Run.parse(later.out()).at("/series/0/outlook/value").asDouble())
                .isCloseTo(0.167, within(5e-4));
    }

    @EnabledIfSystemProperty(named = "ville.simulation", matches = "long")
    @ParameterizedTest
    @CsvSource({"car_price,absolute", "credit_card,zero-one"})
    void aRegressionAndSeveralClassesGetTheirLoss(String name, String loss, @TempDir Path folder) {
        MonitorConfiguration monitor = new Logs(folder).monitor(log("monitoring_synthetic_" + name + ".parquet"));
        assertThat(monitor.settings().loss().name()).isEqualTo(loss);
        assertThat(monitor.settings().hasOutlook()).isEqualTo(loss.equals("zero-one"));
    }
}
