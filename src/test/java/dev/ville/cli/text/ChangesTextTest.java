package dev.ville.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Configurations;
import dev.ville.config.Revision;
import dev.ville.config.Setting;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChangesTextTest {
    private static String applying(String yaml) {
        Revision running = Configurations.of(
                        "defaults: {threshold: 0.1}\nmonitors: {m: {topic: old, labels: {topic: truth}}}")
                .revision();
        Setting file = Configurations.settings(yaml);
        return new ChangesText(running.running(), running.applying(file).running(), List.of("m", "theirs"))
                .of(file, List.of());
    }

    @Test
    void aFilesDefaultsNameTheOtherMonitorsThatTheyChange() {
        assertThat(applying("defaults: {threshold: 0.7}")).contains("which no file names: theirs.");
        assertThat(applying("max-monitors: 9")).doesNotContain("Warning");
    }

    @Test
    void aMonitorThatLeavesATopicIsWarnedOfWhatStaysUnread() {
        assertThat(applying("monitors: {m: {topic: new, labels: {topic: truth}}}"))
                .containsOnlyOnce("Warning")
                .contains("m leaves the topic old.");
        assertThat(applying("monitors: {m: {topic: old}}")).contains("m leaves the topic truth.");
    }
}
