package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.ville.config.Role;
import dev.ville.input.payload.tree.Trees;
import dev.ville.model.UnusableRecord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one call to a model: each has the call's id, and its own number. */
final class Inferences {
    private Inferences() {}

    static Payload numbered(Payload.Kind kind, @Nullable String id, @Nullable String time, List<ObjectNode> fields) {
        List<ObjectNode> rows = new ArrayList<>(fields.size());
        for (ObjectNode own : fields) {
            ObjectNode row = Trees.object().put(Role.ID.key(), id).put(Role.ROW.key(), rows.size());
            own.forEachEntry(row::putIfAbsent);
            rows.add(Defaults.fill(row, Role.TIME, time));
        }
        return new Payload(kind, rows);
    }

    static Payload requests(@Nullable String id, @Nullable String time, List<JsonNode> features) {
        return numbered(
                Payload.Kind.REQUESTS,
                id,
                time,
                features.stream()
                        .map(row -> Trees.field(Role.FEATURES.key(), row))
                        .toList());
    }

    /**
     * A record that is refused whole counts as a lost prediction, which a request is not. So the cause stands in for the
     * features: a monitor that reads them rejects the row, as a request, and any other has lost nothing.
     */
    static Payload unreadableRequest(@Nullable String id, @Nullable String time, UnusableRecord why) {
        return requests(id, time, List.of(TextNode.valueOf("unreadable: " + why.detail())));
    }
}
