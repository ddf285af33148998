package dev.ville.cli;

import dev.ville.codec.ControlFormat;
import dev.ville.error.Failure;
import dev.ville.error.InputException;
import dev.ville.kafka.client.Sender;
import dev.ville.kafka.client.Statuses;
import java.time.Duration;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "reset", description = "Starts a new epoch of a monitor, for example after a new model is deployed.")
final class ResetCommand implements Runnable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Spec
    private CommandSpec command;

    @Parameters(paramLabel = "MONITOR")
    private String monitor;

    @Option(
            names = "--reason",
            paramLabel = "TEXT",
            defaultValue = "reset by hand",
            description = "Why; it is recorded with the epoch.")
    private String reason;

    @Mixin
    private BrokerOptions broker;

    @Override
    public void run() {
        if (reason.isBlank() || reason.length() > ControlFormat.LONGEST_REASON) {
            throw new InputException("--reason must have 1 to " + ControlFormat.LONGEST_REASON + " characters");
        }
        try (var cluster = broker.connect(ConfigurationOptions.read(command));
                var statuses = new Statuses(cluster)) {
            int before = epoch(statuses);
            try (var sender = new Sender(cluster)) {
                sender.send(cluster.topics().control(), monitor, ControlFormat.reset(reason));
            }
            Instant deadline = Instant.now().plus(PATIENCE);
            while (epoch(statuses) == before) {
                if (Instant.now().isAfter(deadline)) {
                    throw new Failure(
                            "the reset is stored, but 'ville serve' has not applied it within " + PATIENCE.toSeconds()
                                    + " seconds. It will once it runs and has caught up; do not repeat it.");
                }
                statuses.follow();
            }
            command.commandLine().getOut().println(monitor + ": epoch " + epoch(statuses) + " has begun: " + reason);
        }
    }

    private int epoch(Statuses statuses) {
        return statuses.bound(monitor).epoch().number();
    }
}
