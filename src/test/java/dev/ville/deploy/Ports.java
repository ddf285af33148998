package dev.ville.deploy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashMap;
import java.util.Map;

/** A free port on loopback in place of each that a container listens on. */
final class Ports {
    private final Map<String, Integer> chosen = new HashMap<>();

    int of(String port) {
        while (!chosen.containsKey(port)) {
            try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                if (!chosen.containsValue(socket.getLocalPort())) {
                    chosen.put(port, socket.getLocalPort());
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return chosen.get(port);
    }

    /** Moves Ville's two flags, and leaves any other argument alone. */
    String argument(String argument) {
        String flag = "--http-port=";
        return argument.startsWith(flag)
                ? flag + of(argument.substring(flag.length()))
                : argument.replace("--http-host=0.0.0.0", "--http-host=127.0.0.1");
    }
}
