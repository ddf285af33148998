package dev.ville.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.Configurations;
import dev.ville.config.Revision;
import dev.ville.error.FormatException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RevisionFormatTest {
    private static final RevisionFormat.Note NOTE =
            new RevisionFormat.Note("apply", "root", Instant.EPOCH, null, List.of());

    private static Revision file(String yaml) {
        return Configurations.of(yaml).revision();
    }

    private static String text(Revision revision) {
        return RevisionFormat.write(revision, "id", NOTE).stream()
                .peek(part -> assertThat(part).hasSizeLessThan(1_000_000))
                .map(part -> ((RevisionFormat.Part) RevisionFormat.read(part)).text())
                .collect(Collectors.joining());
    }

    private static Revision again(Revision revision) {
        return RevisionFormat.revision(revision.number(), text(revision));
    }

    private static Double threshold(Revision revision, String monitor) {
        return revision.running().monitor(monitor).settings().series().threshold();
    }

    @Test
    void aRevisionComesBackWithEveryKeyAndWithoutAnySecret() {
        Revision revision = file("""
                kafka: {sasl.jaas.config: hush}
                schema-registry: {url: 'http://user:hush@registry'}
                max-monitors: 7
                defaults: {window: 500, labels: {wait: 2h}}
                monitors:
                  "né 😀": {metrics: {recall: 0.6, precision: {target: 0.8}}, segment-by: [a, b], predicted-as: {0: no, 1: yes}}
                  "no": {topic: t, trainer: {model: linear}, fields: {id: /a/b}}
                """)
                .applying(Configurations.settings("defaults: {threshold: 0.1}\nmonitors: {other: }"))
                .deleting(List.of("no"), 3)
                .numbered(3);

        Revision read = again(revision);
        assertThat(read.running().saysTheSame(revision.running())).isTrue();
        assertThat(read.served().saysTheSame(revision.served())).isTrue();
        assertThat(read.served().saysTheSame(read.running())).isFalse();
        assertThat(read.running().monitor("né 😀").settings().goal().name()).isEqualTo("recall");
        assertThat(read.deleted()).isEqualTo(Map.of("no", 3));
        assertThat(text(revision)).doesNotContain("hush");
    }

    @Test
    void aFleetLargerThanARecordTravelsInParts() {
        Revision revision = file(IntStream.range(0, 3000)
                .mapToObj(number -> "  " + "😀".repeat(40) + number + ": {}\n")
                .collect(Collectors.joining("", "monitors:\n", "")));
        assertThat(text(revision)).hasSizeGreaterThan(1 << 20);
        assertThat(again(revision).running().monitors().keySet())
                .isEqualTo(revision.running().monitors().keySet());
    }

    @Test
    void aKeyOfANewerVilleIsRefusedByName() {
        String newer = text(file("monitors: {m: {window: 500}}")).replace("window", "horizon");
        assertThatThrownBy(() -> RevisionFormat.revision(1, newer))
                .isInstanceOf(FormatException.class)
                .hasMessageContaining("horizon");
    }

    @Test
    void oneTeamsDefaultsChangeNoMonitorOfAnotherFile() {
        Revision revision = again(file("defaults: {threshold: 0.1}\nmonitors: {a: {}}")
                .applying(Configurations.settings("monitors: {b: {}}"))
                .applying(Configurations.settings("defaults: {threshold: 0.4}\nmonitors: {c: {}}")));
        assertThat(Stream.of("a", "b", "c", "unnamed").map(name -> threshold(revision, name)))
                .containsExactly(0.1, 0.1, 0.4, 0.4);
    }

    @Test
    void aChangedFileUndoesOnlyWhatItSpeaksOf() {
        String before = "monitors: {a: {threshold: 0.1}, b: {threshold: 0.1}, deleted: {}, dropped: {}}";
        Revision revision = again(file(before)
                        .applying(
                                Configurations.settings("monitors: {a: {threshold: 0.2}, b: {threshold: 0.2}, c: {}}"))
                        .deleting(List.of("deleted"), 2))
                .serving(file("monitors: {a: {threshold: 0.1}, b: {threshold: 0.3}, deleted: {}}")
                        .running());
        assertThat(revision.running().monitors()).containsOnlyKeys("a", "b", "c");
        assertThat(Stream.of("a", "b").map(name -> threshold(revision, name))).containsExactly(0.2, 0.3);
    }

    @Test
    void editedDefaultsUndoNoApplyAndNoDelete() {
        String monitors = "\nmonitors: {strict: {threshold: 0.3}, heir: {}, apart: {}, plain: {}, deleted: {}}";
        Revision revision = again(file("defaults: {threshold: 0.2}" + monitors)
                        .applying(Configurations.settings(
                                "monitors: {strict: {threshold: 0.01}, heir: {window: 100}, added: {}}"))
                        .applying(Configurations.settings("defaults: {threshold: 0.05}\nmonitors: {apart: {}}"))
                        .deleting(List.of("deleted"), 2))
                .serving(file("defaults: {threshold: 0.1, window: 500}" + monitors)
                        .running());
        assertThat(revision.running().monitors()).doesNotContainKey("deleted");
        assertThat(Stream.of("strict", "heir", "apart", "plain", "added").map(name -> threshold(revision, name)))
                .containsExactly(0.01, 0.1, 0.05, 0.1, 0.2);
        assertThat(revision.running().monitor("heir").given().byName()).containsEntry("window", 100);
    }

    @Test
    void anAppliedMonitorThatTheEditedDefaultsDoNotFitStaysAsItIs() {
        Revision applied = file("monitors: {m: {}}").applying(Configurations.settings("monitors: {m: {loss: given}}"));
        Revision revision = applied.serving(
                file("defaults: {trainer: true}\nmonitors: {m: {}}").running());
        assertThat(revision.running().monitor("m")).isSameAs(applied.running().monitor("m"));
    }
}
