package dev.ville.cli;

import dev.ville.Configurations;
import dev.ville.config.Configuration;
import dev.ville.history.Shelf;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.EmbeddedBroker;
import dev.ville.kafka.trainer.TrainerLoop;
import dev.ville.observe.TrainerMeters;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** Main classes for processes that only the fault test needs. */
final class FaultProcesses {
    private FaultProcesses() {}

    /** A broker alone, so that it can die alone. Takes its folder and its port. */
    static final class Broker {
        private Broker() {}

        public static void main(String[] args) throws InterruptedException {
            Logs.configure(false);
            try (var broker = EmbeddedBroker.start(Path.of(args[0]), Integer.parseInt(args[1]), Map.of())) {
                System.out.println("listening on " + broker.bootstrapServers());
                Thread.currentThread().join();
            }
        }
    }

    /** A trainer in a group of its own, which answers the same jobs as a zombie would. Takes the servers and the prefix. */
    static final class RivalTrainer {
        private RivalTrainer() {}

        public static void main(String[] args) {
            Logs.configure(false);
            Configuration configuration = Configurations.of("topic-prefix: " + args[1])
                    .withKafka(Cluster.BOOTSTRAP_SERVERS, args[0])
                    .withKafka("consumer.group.id", "rival-" + UUID.randomUUID());
            try (var cluster = Cluster.connect(configuration);
                    var loop = new TrainerLoop(
                            cluster,
                            Wiring.trainer(),
                            new TrainerMeters(new SimpleMeterRegistry()),
                            Shelf.usualFolder())) {
                loop.runUntil(() -> false);
            }
        }
    }
}
