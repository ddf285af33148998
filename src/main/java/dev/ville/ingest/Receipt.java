package dev.ville.ingest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.model.UnusableRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the sender is told once its batch is stored. A request of which anything counts is accepted, or a sender that tries
 * again would have its rows without ids counted twice.
 *
 * @param problems the first few
 */
record Receipt(int accepted, int rejected, List<Batch.Problem> problems) {
    private static final int MOST_PROBLEMS = 10;

    static Receipt of(Batch batch) {
        return new Receipt(
                batch.accepted(),
                batch.problems().size(),
                batch.problems().stream().limit(MOST_PROBLEMS).toList());
    }

    /** Null if the request is accepted. */
    @Nullable
    Refusal refusal() {
        if (accepted > 0) {
            return null;
        }
        if (problems.isEmpty()) {
            return Refusal.Reason.MALFORMED.because("The body is empty. Send JSON or JSON Lines.");
        }
        Batch.Problem first = problems.get(0);
        return (first.reason() == UnusableRecord.Reason.TOO_LARGE ? Refusal.Reason.TOO_LARGE : Refusal.Reason.MALFORMED)
                .because("Nothing could be used: " + first.message() + ".");
    }

    String json() {
        ObjectNode json =
                JsonNodeFactory.instance.objectNode().put("accepted", accepted).put("rejected", rejected);
        if (rejected > 0) {
            ArrayNode list = json.putArray("problems");
            problems.forEach(problem -> list.addObject()
                    .put("record", problem.record())
                    .put("reason", problem.reason().label())
                    .put("message", problem.message()));
        }
        return json + "\n";
    }
}
