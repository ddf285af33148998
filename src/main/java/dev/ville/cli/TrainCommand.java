package dev.ville.cli;

import dev.ville.config.Configuration;
import dev.ville.engine.training.Trainer;
import dev.ville.error.InputException;
import dev.ville.history.Shelf;
import dev.ville.kafka.client.Watchdog;
import dev.ville.kafka.trainer.TrainerLoop;
import dev.ville.observe.TrainerMeters;
import dev.ville.train.net.Backend;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "train",
        description = "Runs the sidecar, which retrains posteriors for the monitors that have a trainer.")
final class TrainCommand implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(TrainCommand.class);

    @Spec
    private CommandSpec command;

    @Option(
            names = "--http-port",
            paramLabel = "PORT",
            defaultValue = "9465",
            description = "The port of the sidecar's metrics and health routes (default: ${DEFAULT-VALUE}).")
    private int httpPort;

    @Option(
            names = "--http-host",
            paramLabel = "HOST",
            defaultValue = Wiring.LOOPBACK,
            description = "The address to listen on (default: ${DEFAULT-VALUE}).")
    private String httpHost;

    @Option(
            names = "--history-dir",
            paramLabel = "FOLDER",
            description = "Holds the monitors' samples while the sidecar runs (default: Java's temporary folder).")
    private Path folder = Shelf.usualFolder();

    @Mixin
    private BrokerOptions broker;

    @Override
    public void run() {
        Configuration configuration = ConfigurationOptions.read(command);
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new InputException("cannot keep the monitors' samples in " + folder
                    + "; give --history-dir a folder that exists and is writable");
        }
        try (var stop = new Stop();
                var routes = Wiring.listen(httpHost, httpPort)) {
            Trainer trainer = Wiring.trainer();
            try (var cluster = broker.connect(configuration);
                    var watchdog = new Watchdog(cluster);
                    var loop = new TrainerLoop(cluster, trainer, new TrainerMeters(routes.registry()), folder)) {
                routes.readyWhen(loop::isReady);
                LOG.info(
                        "The trainer runs on {}, and takes the jobs that the monitor writes to {}. Its metrics: {}metrics",
                        Backend.name(),
                        cluster.topics().training(),
                        routes.address());
                loop.runUntil(stop::isRequested);
                LOG.info("Stopping.");
            }
        }
    }
}
