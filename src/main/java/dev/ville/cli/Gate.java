package dev.ville.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.bounds.State;
import java.io.PrintWriter;
import java.util.List;

/** {@code --gate}: only proof opens it. No monitor, no threshold and old news all keep it closed. */
final class Gate {
    private Gate() {}

    /** Returns the exit status, and says what keeps the gate closed. */
    static int pass(List<JsonNode> statuses, PrintWriter err) {
        List<String> closed = statuses.stream()
                .filter(status -> !StatusText.state(status).equals(State.CERTIFIED.label()))
                .map(status -> status.path("monitor").asText() + " (" + StatusText.state(status) + ")")
                .toList();
        if (statuses.isEmpty() || !closed.isEmpty()) {
            err.println("The gate is closed: " + (closed.isEmpty() ? "there is no monitor" : String.join(", ", closed))
                    + ".");
            return Main.GATE_CLOSED;
        }
        return Main.DONE;
    }
}
