package dev.ville.kafka.revision;

import dev.ville.codec.RevisionFormat;
import dev.ville.config.Changes;
import dev.ville.config.Revision;
import dev.ville.config.Roster;
import dev.ville.error.Failure;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.Group;
import dev.ville.report.Figures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides what the file of a starting {@code serve} means for the shared configuration.
 *
 * <p>A file is news if it is not the last that was put into effect. While others run, it is still no news if this
 * instance had it last time too: that is an old instance which restarts in the middle of a rolling change, and not a roll back.
 */
final class StartingFile {
    private static final Logger LOG = LoggerFactory.getLogger(StartingFile.class);
    private static final int MOST_LOGGED = 10;

    private StartingFile() {}

    /** Returns the revision to run. {@code memory} is where this instance keeps its last file's monitors. */
    static Revision offer(Cluster cluster, RevisionLog log, Path memory) {
        Roster file = cluster.configuration().revision().running();
        String text = RevisionFormat.text(file);
        try {
            boolean restarted = Files.exists(memory) && Files.readString(memory).equals(text);
            Revision revision = log.publish("serve", null, (latest, number) -> {
                if (latest == null) {
                    return Revision.unshared(file);
                }
                boolean known = latest.served().saysTheSame(file)
                        || (restarted && !Group.members(cluster).isEmpty());
                return known ? null : latest.serving(file);
            });
            Files.createDirectories(memory.getParent());
            Files.writeString(memory, text);
            warn(file, revision);
            return revision;
        } catch (IOException e) {
            throw new Failure("cannot use " + memory + ": " + ExceptionUtils.getMessage(e) + ". Check --data-dir.", e);
        }
    }

    private static void warn(Roster file, Revision revision) {
        List<Changes.Change> changes = Changes.between(file, revision.running());
        if (!changes.isEmpty()) {
            LOG.warn(
                    "Revision {} of the shared configuration runs, and not this instance's file. 'ville apply' puts a file into effect. The {} since that file: {}",
                    revision.number(),
                    Figures.count(changes.size(), "change"),
                    changes.stream()
                            .limit(MOST_LOGGED)
                            .map(Changes.Change::text)
                            .collect(Collectors.joining(". ")));
        }
    }
}
