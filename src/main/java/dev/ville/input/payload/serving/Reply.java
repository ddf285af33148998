package dev.ville.input.payload.serving;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.input.payload.tree.Budget;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.model.UnusableRecord;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows of a response that follows no fixed protocol. {@code 0.1,0.9} may be two rows' scores or one row's
 * probabilities, and only the number of rows in the request, {@code asked}, tells which. It is 0 if that is not known.
 */
public final class Reply {
    private Reply() {}

    public static List<ObjectNode> ofCsv(List<JsonNode> lines, int asked) {
        if (lines.size() == 1 && lines.get(0).isArray() && asked != 1) {
            JsonNode line = lines.get(0);
            if (line.size() == asked && !CsvAnswer.isOneRow(line)) {
                return each(line);
            }
            if (asked > 1 || !CsvAnswer.isOneRow(line)) {
                throw uncounted(line.size(), asked);
            }
        }
        if (asked > 0 && lines.size() != asked) {
            throw uncounted(lines.size(), asked);
        }
        return lines.stream().map(CsvAnswer::fields).toList();
    }

    public static List<ObjectNode> ofJsonLines(List<JsonNode> lines) {
        List<ObjectNode> rows = new ArrayList<>();
        for (JsonNode line : lines) {
            rows.addAll(ofJson(line, 1));
            Budget.rows(rows.size());
        }
        return rows;
    }

    public static List<ObjectNode> ofJson(JsonNode body, int asked) {
        if (body.isArray()) {
            return ofList(body, asked);
        }
        // Random Cut Forest's form.
        if (body.size() == 1 && body.path("scores").path(0).has("score")) {
            return each(body.path("scores"));
        }
        JsonNode answers = Protocol.answers(body);
        // Beside other fields, a name such as result is the endpoint's own, and the user may have named any of them.
        boolean inProtocol = !answers.isMissingNode()
                && (body.size() == 1 || body.path("predictions").isArray() || Protocol.areTensors(answers));
        if (!inProtocol) {
            return List.of(Answers.fields(body));
        }
        boolean mayBeOneRow = asked == 1 || (asked == 0 && CsvAnswer.areProbabilities(answers));
        return mayBeOneRow && isFlat(answers) ? ofList(answers, asked) : Protocol.response(body);
    }

    private static List<ObjectNode> ofList(JsonNode list, int asked) {
        if (!isFlat(list) || list.size() == asked) {
            return each(list);
        }
        if (asked != 1) {
            throw uncounted(list.size(), asked);
        }
        boolean mayStartWithAClass = list.path(0).isTextual()
                || (list.path(0).isIntegralNumber() && list.path(1).isFloatingPointNumber());
        return List.of(mayStartWithAClass ? CsvAnswer.fields(list) : Answers.fields(list));
    }

    /** Whether the list could as well hold something for each class as for each row. */
    private static boolean isFlat(JsonNode list) {
        return list.size() > 1 && (list.path(0).isValueNode() || Answers.isLabelAndScore(list.path(0)));
    }

    private static List<ObjectNode> each(JsonNode list) {
        return list.valueStream()
                .limit(Budget.rows(list.size()))
                .map(Answers::fields)
                .toList();
    }

    private static UnusableRecord uncounted(int values, int asked) {
        return Refusals.ambiguous(
                asked == 0
                        ? "the response's " + values + " values may be for one row or for " + values
                                + "; capture the input too, as CSV or as JSON instances"
                        : "the response has " + values + " answers and its request " + asked
                                + (asked == 1 ? " row" : " rows")
                                + "; have the endpoint answer with one line or one object for each row");
    }
}
