package dev.ville.kafka.stream;

import dev.ville.error.Failure;
import dev.ville.kafka.client.TopicSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/**
 * Remembers the changelogs' topic ids in a file beside the local state. Streams makes a deleted changelog again at its next
 * rebalance, empty and with the right settings, and a later start could not otherwise tell it from the old one.
 */
record ChangelogIds(Path file) {

    /** Throws if some of these ids have changed and others have not. If all have, the monitors start from zero. */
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
            if (changed.size() == lines.size()) {
                Files.createDirectories(file.getParent());
                Path part = Files.write(Path.of(file + ".part"), lines);
                Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
            } else if (!changed.isEmpty()) {
                throw new Failure(
                        TopicSetup.lost(String.join(" and ", changed)) + " Once it is restored, delete " + file + ".");
            }
        } catch (IOException e) {
            throw new Failure("cannot keep " + file + ": " + e, e);
        }
    }
}
