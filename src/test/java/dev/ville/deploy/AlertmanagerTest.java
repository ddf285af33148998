package dev.ville.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlertmanagerTest {
    @Test
    void anAlertMutesAndSharesANotificationWithOnlyThoseOfItsOwnMetricAndVersion(@TempDir Path folder)
            throws Exception {
        assumeTrue(Program.isInstalled(Program.ALERTMANAGER) && Program.isInstalled("amtool"), "no Alertmanager");
        String address = "127.0.0.1:" + new Ports().of("9093");
        var command = new ProcessBuilder(
                Program.ALERTMANAGER,
                "--config.file=deploy/alertmanager/alertmanager.yml",
                "--storage.path=" + folder,
                "--web.listen-address=" + address,
                "--cluster.listen-address=");
        try (var alertmanager = new Program(folder, command)) {
            alertmanager.awaitOk("http://" + address + "/-/ready");
            for (String alert : List.of(
                    "VilleBurning metric=recall",
                    "VilleBreached metric=recall",
                    "VilleOutlook metric=recall",
                    "VilleBreached metric=recall segment=a",
                    "VilleBreached metric=recall version=v2",
                    "VilleBreached metric=f1",
                    "VilleBreached",
                    "VilleBurning version=v1",
                    "VilleBreached version=v1",
                    "VilleBreached version=v2",
                    "VilleAssumptionBroken metric=mae",
                    "VilleDoubtful metric=mae",
                    "VilleDoubtful metric=rmse",
                    "VilleDoubtful metric=mae version=v2",
                    "VilleOutlook metric=precision")) {
                var amtool = new ProcessBuilder("amtool", "--alertmanager.url=http://" + address, "alert", "add");
                amtool.command().addAll(List.of(("alertname=" + alert + " monitor=m").split(" ", -1)));
                Program.run(folder, amtool);
            }
            String groups = "http://" + address + "/api/v2/alerts/groups?inhibited=false";
            alertmanager
                    .awaiting()
                    .untilAsserted(
                            () -> assertThat(Run.parse(Program.get(groups).body())
                                            .valueStream()
                                            .map(AlertmanagerTest::notification))
                                    .containsExactlyInAnyOrder(
                                            "page: VilleBreached recall a; VilleBurning recall",
                                            "page: VilleBreached recall v2",
                                            "page: VilleBreached f1",
                                            "page: VilleBreached",
                                            "page: VilleBurning v1",
                                            "page: VilleBreached v2",
                                            "ticket: VilleAssumptionBroken mae",
                                            "ticket: VilleDoubtful rmse",
                                            "ticket: VilleDoubtful mae v2",
                                            "ticket: VilleOutlook precision"));
        }
    }

    private static String notification(JsonNode group) {
        return group.get("alerts")
                .valueStream()
                .map(alert -> String.join(" ", Documents.texts(alert.get("labels"))))
                .map(labels -> labels.replaceAll(" m\\b", ""))
                .sorted()
                .collect(Collectors.joining("; ", group.at("/receiver/name").asText() + ": ", ""));
    }
}
