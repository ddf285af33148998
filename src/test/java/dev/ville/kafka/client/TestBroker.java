package dev.ville.kafka.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;

/** A real broker: in a container where a Docker engine runs, and embedded elsewhere or with {@code -Dville.broker=embedded}. */
public record TestBroker(String servers, Runnable stop) implements AutoCloseable {
    private static final String IMAGE = "apache/kafka:4.1.0";

    public static TestBroker start(Path folder) throws IOException {
        if (!"embedded".equals(System.getProperty("ville.broker"))
                && DockerClientFactory.instance().isDockerAvailable()) {
            var container = new KafkaContainer(IMAGE);
            container.start();
            System.out.println("The broker runs in a container, from " + IMAGE);
            return new TestBroker(container.getBootstrapServers(), container::stop);
        }
        var broker = EmbeddedBroker.start(Files.createTempDirectory(folder, "broker"), 0, Map.of());
        System.out.println("The broker is the embedded one");
        return new TestBroker(broker.bootstrapServers(), broker::close);
    }

    @Override
    public void close() {
        stop.run();
    }
}
