package dev.ville.cli;

import dev.ville.config.Configuration;
import dev.ville.error.InputException;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.EmbeddedBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import picocli.CommandLine.Option;

/** Where Kafka is when no bootstrap servers are given: the broker that {@code serve} starts. */
final class BrokerOptions {
    private static final int LAST_PORT = 65_535;

    @Option(
            names = "--kafka-port",
            paramLabel = "PORT",
            defaultValue = "9092",
            description = "The embedded broker's port (default: ${DEFAULT-VALUE}).")
    private int port;

    int port() {
        return checked("--kafka-port", port);
    }

    static int checked(String flag, int port) {
        if (port < 0 || port > LAST_PORT) {
            throw new InputException(flag + " is " + port + ", but must lie between 0 and " + LAST_PORT);
        }
        return port;
    }

    static boolean isExternal(Configuration configuration) {
        return configuration.kafka().containsKey(Cluster.BOOTSTRAP_SERVERS);
    }

    /** Whether anything listens where the embedded broker would. */
    boolean isListening() {
        try (var socket = new Socket(InetAddress.getAllByName(EmbeddedBroker.HOST)[0], port())) {
            return socket.isConnected();
        } catch (IOException e) {
            return false;
        }
    }

    Cluster connect(Configuration configuration) {
        return Cluster.connect(
                isExternal(configuration)
                        ? configuration
                        : configuration.withKafka(Cluster.BOOTSTRAP_SERVERS, EmbeddedBroker.HOST + ":" + port()));
    }
}
