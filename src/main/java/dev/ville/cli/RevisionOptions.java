package dev.ville.cli;

import dev.ville.codec.ControlFormat;
import dev.ville.config.Revision;
import dev.ville.error.Failure;
import dev.ville.error.InputException;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.revision.RevisionLog;
import java.io.PrintWriter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** What the commands share that change the running configuration. */
final class RevisionOptions {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @Option(names = "--dry-run", description = "Say what would happen, and change nothing.")
    private boolean dryRun;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why; it is recorded with the change.")
    private @Nullable String reason;

    /** Works out a revision from the running one, and says what it does. */
    interface Change {
        /** Null if nothing would change. */
        @Nullable
        Revision of(Revision running, int number);
    }

    /** Returns once the change is in effect. */
    void make(Cluster cluster, CommandSpec command, Change change) {
        if (reason != null && reason.length() > ControlFormat.LONGEST_REASON) {
            throw new InputException("--reason may have " + ControlFormat.LONGEST_REASON + " characters at most");
        }
        PrintWriter out = command.commandLine().getOut();
        try (var log = new RevisionLog(cluster)) {
            Revision revision = log.publish(command.name(), reason, (running, number) -> {
                if (log.unreadable() != null) {
                    throw new Failure(log.unreadable());
                }
                if (running == null) {
                    throw new Failure(
                            cluster.topics().control()
                                    + " holds no configuration. Start this release's 'ville serve' first, or check topic-prefix.");
                }
                Revision next = change.of(running, number);
                out.flush();
                return dryRun ? null : next;
            });
            if (dryRun) {
                out.println("Nothing was changed, because of --dry-run.");
                return;
            }
            if (!log.awaitAdopted(revision.number(), PATIENCE)) {
                throw new Failure("revision " + revision.number()
                        + " is stored, but 'ville serve' has not put it into effect within " + PATIENCE.toSeconds()
                        + " seconds. It will once it runs; its log says if it cannot.");
            }
            out.println("Revision " + revision.number() + " is in effect.");
        }
    }
}
