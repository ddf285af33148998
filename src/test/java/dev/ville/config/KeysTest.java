package dev.ville.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Run;
import dev.ville.engine.Rig;
import dev.ville.model.Served;
import dev.ville.model.posterior.Posteriors;
import dev.ville.report.BoundRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeysTest {
    private static final String BASE = "loss: log, labels: {}, trainer: {}";

    /** Each stored key with another value, and what that does. A key that is missing here fails the last test. */
    private static final List<String> CHANGES = List.of(
            "loss           | margin     | posteriors",
            "max-loss       | 5          | posteriors",
            "clip           | 5          | posteriors",
            "alpha          | 3          | posteriors",
            "cutoff         | 0.4        | posteriors",
            "positive-class | 1          | posteriors",
            "delta          | 0.01       | posteriors",
            "costs          | [20, 1]    | posteriors",
            "metrics        | {recall: 0.6} | nothing",
            "clip-excess    | 0.1        | nothing",
            "max-versions   | 5          | nothing",
            "retire-after   | 1h         | nothing",
            "outlook        | true       | nothing",
            "outlook-cells  | [3 9 0.5 1 0] | nothing",
            "threshold      | 0.3        | nothing",
            "window         | 100        | epoch",
            "window         | 4999       | nothing",
            "champion       | v2         | epoch",
            "labels.missing | worst-case | epoch",
            "labels.order   | prediction | epoch",
            "labels.wait    | 1h         | nothing",
            "alarm          | fast       | nothing",
            "allowance      | 5          | nothing",
            "stale-after    | 1h         | nothing",
            "segment-by     | country    | nothing",
            "max-segments   | 5          | nothing",
            "id-horizon     | 90d        | nothing",
            "trainer.every  | 300        | nothing",
            "trainer.history | 400       | nothing",
            "trainer.model  | mlp        | nothing");

    static Stream<Object[]> changes() {
        return CHANGES.stream().map(line -> line.split(" *\\| *", -1));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void aChangedKeyIsStoredAndStartsAnEpochOnlyIfTheClaimRestsOnIt(String name, String value, String ends) {
        var rig = new Rig(BASE);
        rig.take(5000, new Served(null, 0.9, Map.of(), null), "1");
        rig.activate(Posteriors.answering(rig.jobs.get(0), 1));
        String[] path = name.split("\\.", -1);
        String changed = path.length == 2
                ? BASE.replace(path[0] + ": {}", path[0] + ": {" + path[1] + ": " + value + "}")
                : (name.equals("loss") ? BASE.replace("log", value) : BASE + ", " + name + ": " + value);

        BoundRecord after = rig.configure(changed).restart().monitor.status().bound();

        assertThat(rig.monitor.settings()).isEqualTo(Rig.settings(changed));
        assertThat(after.series().n()).isEqualTo(ends.equals("nothing") ? 5000 : 0);
        assertThat(after.posteriors()).hasSize(ends.equals("posteriors") ? 0 : 1);
        if (!ends.equals("nothing")) {
            assertThat(after.epoch().reason()).startsWith(path[path.length - 1] + " changed from ");
        }
    }

    @Test
    void anEpochsReasonNamesEachChange() {
        assertThat(Rig.settings("loss: given, rms-limit: 2")
                        .reasonForEpoch(Rig.settings("loss: given, rms-limit: 3, labels: {missing: {label: 0.0}}")))
                .hasValue("rms-limit changed from 2.0 to 3.0; missing changed from ignore to label 0");
    }

    @Test
    void checkShowsAKeyThatHasNoColumn() {
        assertThat(Run.of("check", "--offline", "--delta=0.01", "--stale-after=90m", "--label=truth")
                        .succeeded()
                        .out())
                .contains("Any other also has delta '0.01', stale-after '90m', fields.label 'truth'.");
    }

    @Test
    void theManualHasEveryKeyAndFlagAndSaysWhichStartAnEpoch() throws IOException {
        String manual = Files.readString(Path.of("docs", "configuration.md"));
        String rules = manual.substring(manual.indexOf("## Changing a key"), manual.indexOf("## Losses"));
        for (Key<?> key : Keys.all()) {
            if (!Keys.RECIPE.containsValue(key)) {
                assertThat(manual).contains("`" + key.word() + "`");
            }
            key.flags().stream()
                    .map(Key.Flag::name)
                    .filter(flag -> !flag.equals("--" + key.word()))
                    .forEach(flag -> assertThat(manual).contains("`" + flag + "`"));
            if (key.change().startsEpoch()) {
                assertThat(rules.lines().filter(line -> line.startsWith("|") && line.contains("`" + key.word() + "`")))
                        .singleElement()
                        .asString()
                        .contains("epoch");
            }
        }
    }

    @Test
    void everyStoredKeyIsTriedAbove() {
        Stream<String> tried =
                Stream.concat(changes().map(row -> (String) row[0]), Stream.of("rms-limit", "labels", "trainer"));
        assertThat(tried)
                .containsAll(Keys.all().stream()
                        .filter(key -> key.change().isStored() && !Keys.RECIPE.containsValue(key))
                        .map(Key::name)
                        .toList());
    }
}
