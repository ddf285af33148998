package dev.ville.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.awt.Rectangle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What can be told of the dashboards without Grafana. {@link ComposeIT} runs their queries. */
class DashboardsTest {
    private static final List<Path> FILES = Documents.in("grafana/dashboards");

    @Test
    void everyPanelHasADescriptionAUnitAndTheChosenDataSource() {
        assertThat(Documents.panels()).isNotEmpty().allSatisfy(panel -> {
            assertThat(panel.path("description").asText()).endsWith(".");
            assertThat(panel.at("/fieldConfig/defaults/unit").asText()).isNotEmpty();
            assertThat(panel.at("/datasource/uid").asText()).isEqualTo("${datasource}");
            assertThat(panel.get("targets").findValuesAsText("refId"))
                    .isNotEmpty()
                    .doesNotHaveDuplicates();
        });
    }

    @Test
    void stylesAndSortingNameSeriesThatThePanelHas() {
        assertThat(Documents.panels()).isNotEmpty().allSatisfy(panel -> {
            List<String> names = new ArrayList<>(panel.findValuesAsText("legendFormat"));
            names.addAll(Documents.texts(panel.findPath("renameByName")));
            List<String> used = new ArrayList<>(panel.get("options").findValuesAsText("displayName"));
            for (JsonNode override : panel.at("/fieldConfig/overrides")) {
                used.add(override.at("/matcher/options").asText());
                override.get("properties")
                        .valueStream()
                        .filter(property -> property.get("id").asText().equals("custom.fillBelowTo"))
                        .forEach(property -> used.add(property.get("value").asText()));
            }
            assertThat(used).isSubsetOf(names);
        });
    }

    @Test
    void everyVariableIsDeclared() {
        assertThat(FILES)
                .isNotEmpty()
                .allSatisfy(file -> assertThat(Pattern.compile("\\$\\{?([a-z]\\w*)")
                                .matcher(Documents.text(file))
                                .results()
                                .map(variable -> variable.group(1)))
                        .isSubsetOf(Documents.tree(file).get("templating").findValuesAsText("name")));
    }

    @Test
    void panelsLieOnTheGridWithoutOverlapping() {
        for (Path file : FILES) {
            List<Rectangle> taken = new ArrayList<>();
            for (JsonNode at : Documents.tree(file).findValues("gridPos")) {
                var place = new Rectangle(
                        at.get("x").asInt(),
                        at.get("y").asInt(),
                        at.get("w").asInt(),
                        at.get("h").asInt());
                assertThat(place.x + place.width).isLessThanOrEqualTo(24);
                assertThat(taken).as("%s: %s", file, at).noneMatch(place::intersects);
                taken.add(place);
            }
        }
    }

    @Test
    void grafanaIsProvisionedFromWhereComposeMountsTheDashboards() {
        String path = Documents.tree("grafana/provisioning/dashboards/ville.yml")
                .at("/providers/0/options/path")
                .asText();
        assertThat(Documents.texts(Compose.SERVICES.at("/grafana/volumes")))
                .contains("./grafana/dashboards:" + path + ":ro");
    }
}
