package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.Envelope;
import dev.ville.input.payload.serving.CsvBody;
import dev.ville.input.payload.serving.Question;
import dev.ville.input.payload.serving.Reply;
import dev.ville.input.payload.tree.Budget;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.input.payload.tree.Trees;
import dev.ville.model.UnusableRecord;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** A body as SageMaker stores it: {@code data} in an {@code encoding}, which is base64 for a content type that it was not told of. */
final class CapturedBody {
    private static final Pattern MEDIUM = Pattern.compile("image|audio|video");
    private static final Pattern BINARY = Pattern.compile("[\\p{Cc}&&[^\\t\\r\\n]]");
    private static final Pattern JSON_START = Pattern.compile("\\s*(\\{|\\[|\"\\{)");

    /** A server that joins its rows with commas does so even if each is a list. */
    private static final Pattern LISTS = Pattern.compile("\\[[^\\[\\]]*+] *, *\\[");

    private final JsonNode data;
    private final String encoding;
    private final String contentType;
    private final JsonText json;
    private final Budget budget;

    CapturedBody(JsonNode body, JsonText json, Budget budget) {
        data = body.path("data");
        encoding = body.path("encoding").asText().toLowerCase(Locale.ROOT);
        contentType = body.path("observedContentType").asText().toLowerCase(Locale.ROOT);
        this.json = json;
        this.budget = budget;
    }

    Question question() {
        if (MEDIUM.matcher(contentType).find()) {
            return Question.MEDIUM;
        }
        String text = text();
        if (is("csv") && !text.startsWith("{")) {
            return Question.ofLines(CsvBody.lines(text, budget));
        }
        if (!isJson(text)) {
            throw Refusals.malformed("it is neither CSV nor JSON");
        }
        List<JsonNode> values = jsonValues(text);
        return values.size() == 1 ? Question.ofJson(values.get(0)) : Question.ofLines(values);
    }

    /** A server's content type is often just its web framework's default, so the text itself decides. */
    List<ObjectNode> answers(int asked) {
        String text = text();
        if (text.isBlank()) {
            return List.of();
        }
        if (!isJson(text)) {
            return Reply.ofCsv(CsvBody.lines(text, budget), asked);
        }
        List<JsonNode> values = jsonValues(text);
        return values.size() == 1 ? Reply.ofJson(values.get(0), asked) : Reply.ofJsonLines(values);
    }

    List<JsonNode> lines() {
        String text = text();
        return isJson(text) ? jsonValues(text) : CsvBody.lines(text, budget);
    }

    private boolean is(String format) {
        return encoding.contains(format) || contentType.contains(format);
    }

    private boolean isJson(String text) {
        return JSON_START.matcher(text).lookingAt() || (is("json") && text.startsWith("\""));
    }

    private String text() {
        if (!encoding.equals("base64")) {
            return data.isContainerNode() ? data.toString() : data.asText("");
        }
        String text = Envelope.utf8(Trees.base64("the captured data", data));
        if (text == null || BINARY.matcher(text).find()) {
            throw Refusals.malformed("the captured body is binary, of type " + UnusableRecord.quote(contentType)
                    + "; have the endpoint use CSV or JSON");
        }
        return text;
    }

    private List<JsonNode> jsonValues(String text) {
        List<JsonNode> values = json.sequence(LISTS.matcher(text).lookingAt() ? "[" + text + "]" : text, budget);
        // A handler that returns JSON text has it encoded once more by its server.
        return values.size() == 1 && JsonText.isEncoded(values.get(0))
                ? json.sequence(values.get(0).asText(), budget)
                : values;
    }
}
