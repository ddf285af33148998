package dev.ville.kafka.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.kafka.client.Topics;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RememberedIdsTest {
    private static final Topics TOPICS = new Topics("ville");

    @TempDir
    private Path folder;

    @Test
    void aNewRepartitionTopicIsRefusedAtEveryStartUnlessAllStateIsNew() {
        var remembered = new RememberedIds(TOPICS, folder.resolve("ids"));
        remembered.require(ids(1, 1));

        for (int start = 0; start < 2; start++) {
            assertThatThrownBy(() -> remembered.require(ids(1, 2)))
                    .hasMessageContainingAll(
                            TOPICS.repartition() + " was deleted",
                            remembered.file().toString());
        }
        remembered.require(ids(2, 2));
        assertThat(remembered.file()).content().contains(TOPICS.repartition() + " 2");
    }

    private static Map<String, Long> ids(long ofChangelogs, long ofRepartition) {
        return TOPICS.all().keySet().stream()
                .filter(TOPICS::isInternal)
                .collect(Collectors.toMap(
                        topic -> topic, topic -> TOPICS.isChangelog(topic) ? ofChangelogs : ofRepartition));
    }
}
