package dev.ville.cli;

import dev.ville.engine.training.Trainer;
import dev.ville.error.Failure;
import dev.ville.observe.HttpRoutes;
import dev.ville.train.BoundTrainer;
import dev.ville.train.net.Backend;
import java.io.IOException;

/** Starts the parts that several commands need, with one clear message if one cannot start. */
final class Wiring {
    static final String LOOPBACK = "127.0.0.1";

    private Wiring() {}

    static HttpRoutes listen(String host, int port) {
        try {
            return new HttpRoutes(host, BrokerOptions.checked("--http-port", port));
        } catch (IOException e) {
            throw new Failure(
                    "cannot listen on " + host + ", port " + port + ": " + e.getMessage()
                            + ". Choose another --http-port or --http-host.",
                    e);
        }
    }

    static Trainer trainer() {
        startBackend();
        return new BoundTrainer();
    }

    static void startBackend() {
        try {
            Backend.start();
        } catch (IllegalStateException e) {
            throw new Failure(String.valueOf(e.getMessage()), e);
        } catch (OutOfMemoryError e) {
            throw new Failure(
                    "ND4J has too little memory to start (" + e.getMessage()
                            + "). Raise -Xmx in JAVA_OPTS, and org.bytedeco.javacpp.maxphysicalbytes if you have set it.",
                    e);
        }
    }
}
