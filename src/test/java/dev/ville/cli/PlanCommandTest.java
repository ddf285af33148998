package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import org.junit.jupiter.api.Test;

class PlanCommandTest {
    @Test
    void theAllowanceSetsTheDelayOfABurnAndNoOther() {
        JsonNode none = plan("0");
        JsonNode some = plan("12");
        JsonNode endless = plan("1e6");

        assertThat(some.get("allowance").asDouble()).isEqualTo(12);
        assertThat(none.get("burn")).isEqualTo(none.get("spike"));
        // Each sample overspends by 0.28, and a proof comes later than the truth.
        assertThat(some.at("/burn/median").asDouble())
                .isGreaterThan(some.at("/spike/median").asDouble() + 12 / 0.28);
        assertThat(endless.at("/burn/median").isNull()).isTrue();
        assertThat(endless.get("spike")).isEqualTo(none.get("spike"));
        assertThat(endless.get("breach")).isEqualTo(none.get("breach"));
    }

    @Test
    void theTextHasTheBurnAndItsDefaultAllowance() {
        assertThat(Run.of("plan", "--risk=0.1", "--threshold=0.12", "--rise-to=0.4", "--window=500")
                        .succeeded()
                        .out())
                .contains("allowance 12.")
                .containsPattern("for a burn after a rise to 0.4 +"
                        + plan("12").at("/burn/median").asInt() + " ");
    }

    @Test
    void aNegativeAllowanceIsRefused() {
        Run.of("plan", "--risk=0.1", "--threshold=0.12", "--allowance=-1").failedWith(2, "allowance");
    }

    private static JsonNode plan(String allowance) {
        return Run.of(
                        "plan",
                        "--risk=0.1",
                        "--threshold=0.12",
                        "--rise-to=0.4",
                        "--window=500",
                        "--allowance=" + allowance,
                        "--format=json")
                .json();
    }
}
