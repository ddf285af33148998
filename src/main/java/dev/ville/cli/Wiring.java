package dev.ville.cli;

import dev.ville.observe.HttpRoutes;
import dev.ville.train.LinearTrainer;
import java.io.IOException;
import org.apache.commons.lang3.exception.ExceptionUtils;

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

    static LinearTrainer trainer() {
        try {
            return new LinearTrainer();
        } catch (LinkageError e) {
            throw new Failure(
                    "ND4J's native libraries do not load on " + System.getProperty("os.name") + " "
                            + System.getProperty("os.arch") + " (" + ExceptionUtils.getRootCauseMessage(e)
                            + "). An archive holds one platform's: build Ville on this one.",
                    e);
        }
    }
}
