package dev.ville.kafka.stream;

import dev.ville.error.Failure;
import dev.ville.kafka.client.TopicSetup;
import dev.ville.kafka.client.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/**
 * Remembers the ids of the changelogs and of the repartition topic, in a file beside the local state. A deleted one is made again,
 * empty and with the right settings, and a later start could not otherwise tell it from the old one.
 */
record RememberedIds(Topics topics, Path file) {
    /** Throws if one of these ids has changed, unless those of all changelogs have. Then the monitors start from zero. */
    void require(Map<String, Long> ids) {
        List<String> lines = ids.entrySet().stream()
                .map(each -> each.getKey() + " " + each.getValue())
                .sorted()
                .toList();
        try {
            List<String> before = Files.exists(file) ? Files.readAllLines(file) : List.of();
            List<String> changed = lines.stream()
                    .filter(line -> !before.contains(line))
                    .map(line -> StringUtils.substringBefore(line, ' '))
                    .toList();
            List<String> changelogs =
                    changed.stream().filter(topics::isChangelog).toList();
            if (changelogs.size()
                    == ids.keySet().stream().filter(topics::isChangelog).count()) {
                Files.createDirectories(file.getParent());
                Path part = Files.write(Path.of(file + ".part"), lines);
                Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
            } else if (!changelogs.isEmpty()) {
                throw new Failure(TopicSetup.lost(String.join(" and ", changelogs)) + " Once it is restored, delete "
                        + file + ".");
            } else if (!changed.isEmpty()) {
                throw lostInTransit(
                        "If Ville was stopped at the time, delete its consumer group, so that it reads them again; otherwise send them again");
            }
        } catch (IOException e) {
            throw new Failure("cannot keep " + file + ": " + e, e);
        }
    }

    Failure lostInTransit(String remedy) {
        return new Failure(
                topics.repartition() + " was deleted, and any samples that were on their way through it are lost. "
                        + "The monitors' state is whole. " + remedy + ". Then delete " + file + ", and start again.");
    }
}
