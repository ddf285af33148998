package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.config.Role;
import dev.ville.input.payload.serving.Answers;
import dev.ville.input.payload.serving.Question;
import dev.ville.input.payload.tree.Budget;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.input.payload.tree.Trees;
import dev.ville.model.UnusableRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SageMaker's data capture, its ground truth, the two merged, and the output of its batch transform. */
final class SageMaker {
    static final String METADATA = "eventMetadata";
    static final String BATCH_ID = "SageMakerInferenceId";

    private static final String CAPTURE = "captureData";
    private static final String TRUTH = "groundTruthData";

    private SageMaker() {}

    static boolean isEvent(JsonNode value) {
        return value.has(METADATA)
                && (value.path(CAPTURE).isObject() || value.path(TRUTH).isObject());
    }

    static Payload event(ObjectNode event, JsonText json, Budget budget) {
        JsonNode metadata = event.path(METADATA);
        String chosen = CloudEvent.text(metadata.path("inferenceId"));
        String id = chosen == null ? CloudEvent.text(metadata.path("eventId")) : chosen;
        // Whoever adds a label to a capture means the truth, which must not pass for a part of the response.
        ObjectNode added = Trees.copy(event).retain(Role.LABEL.aliases());
        ObjectNode rest = Trees.copy(event).remove(Role.LABEL.aliases());
        List<Payload> parts = new ArrayList<>();
        if (event.path(CAPTURE).isObject()) {
            parts.add(capture(rest, id, CloudEvent.text(metadata.path("inferenceTime")), json, budget));
        }
        if (event.path(TRUTH).isObject()) {
            parts.add(truth(rest, id, new CapturedBody(event.path(TRUTH), json, budget).lines()));
        } else if (!added.isEmpty()) {
            parts.add(truth(rest, id, List.of(added)));
        }
        return Payload.joined(parts.stream());
    }

    private static Payload capture(
            ObjectNode event, @Nullable String id, @Nullable String time, JsonText json, Budget budget) {
        JsonNode capture = event.path(CAPTURE);
        var input = new CapturedBody(capture.path("endpointInput"), json, budget);
        JsonNode output =
                capture.path(capture.hasNonNull("endpointOutput") ? "endpointOutput" : "batchTransformOutput");
        if (!output.isObject()) {
            return request(id, time, input);
        }
        Question question = readable(input);
        List<ObjectNode> answers = new CapturedBody(output, json, budget).answers(question.count());
        if (answers.isEmpty()) {
            throw Refusals.missing("the captured response holds no prediction; see what the endpoint answered");
        }
        List<ObjectNode> rows = new ArrayList<>();
        for (ObjectNode answer : answers) {
            // Null keeps the answer's own fields from being taken for features.
            JsonNode features = question.rows().size() == answers.size()
                    ? question.rows().get(rows.size())
                    : NullNode.getInstance();
            rows.add(withOwnFields(Trees.copy(answer).set(Role.FEATURES.key(), features), event));
        }
        return Inferences.numbered(Payload.Kind.RESPONSES, id, time, rows);
    }

    private static Question readable(CapturedBody input) {
        try {
            return input.question();
        } catch (UnusableRecord e) {
            return Question.UNKNOWN;
        }
    }

    private static Payload request(@Nullable String id, @Nullable String time, CapturedBody input) {
        try {
            return Inferences.requests(id, time, input.question().rows());
        } catch (UnusableRecord e) {
            return Inferences.unreadableRequest(id, time, e);
        }
    }

    /** A line for each row. Several values on the only line stay a list, for the reader of labels to judge. */
    private static Payload truth(ObjectNode event, @Nullable String id, List<JsonNode> lines) {
        if (lines.size() > 1) {
            return Inferences.numbered(
                    Payload.Kind.LABELS,
                    id,
                    null,
                    lines.stream().map(SageMaker::label).toList());
        }
        ObjectNode row = Trees.object().put(Role.ID.key(), id);
        label(lines.isEmpty() ? NullNode.getInstance() : lines.get(0)).forEachEntry(row::putIfAbsent);
        // Only a record with nothing else in it is read as a list with a label for each row.
        return Payload.of(Payload.Kind.LABELS, row.path(Role.LABEL.key()).isArray() ? row : withOwnFields(row, event));
    }

    private static ObjectNode label(JsonNode line) {
        return line instanceof ObjectNode fields
                ? fields
                : Trees.field(Role.LABEL.key(), line.size() == 1 ? line.path(0) : line);
    }

    /** A pointer may reach into the event, and whoever put it on a topic may have added a monitor or a segment. */
    private static ObjectNode withOwnFields(ObjectNode row, ObjectNode event) {
        event.forEachEntry(row::putIfAbsent);
        return row;
    }

    static boolean isTransformed(JsonNode value) {
        return value.has(BATCH_ID);
    }

    /**
     * A job that joins its input puts the answer in {@code SageMakerOutput}. The other fields are then the user's own,
     * and may hold the truth.
     */
    static Payload transformed(ObjectNode line) {
        boolean joined = line.has("SageMakerOutput");
        JsonNode output = line.path(joined ? "SageMakerOutput" : "output");
        ObjectNode row = joined ? line : Answers.fields(line);
        if (!output.isMissingNode()) {
            ObjectNode answer = Answers.fields(output);
            row = Defaults.fill(row, Role.PREDICTION, first(answer, Role.PREDICTION.key(), "predicted_label", "label"));
            row = Defaults.fill(row, Role.PROBABILITY, first(answer, Role.PROBABILITY.key(), "probabilities"));
        }
        row = Defaults.fill(row, Role.ID, CloudEvent.text(line.path(BATCH_ID)));
        row = Defaults.fill(row, Role.TIME, CloudEvent.text(line.path("SageMakerInferenceTime")));
        return Payload.of(joined ? Payload.Kind.ROWS : Payload.Kind.RESPONSES, row);
    }

    private static @Nullable JsonNode first(JsonNode answer, String... names) {
        return Stream.of(names)
                .filter(answer::has)
                .map(answer::path)
                .findFirst()
                .orElse(null);
    }
}
