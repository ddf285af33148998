package dev.ville.input.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.ville.input.payload.tree.Budget;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.model.UnusableRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Parses JSON within a record's budget, and words the parser's complaints for a user. */
public final class JsonText {
    private static final int LONGEST_PROBLEM = 200;

    /** What follows these marks is about the parser's own options and classes. */
    private static final Pattern PARSER_TALK = Pattern.compile(
            "(?s)( \\(start marker| \\(for \\w+ starting| for `|, from `|: enable `|: was expecting \\(JSON| \\(not recognized| \\(consider).*");

    private static final Pattern ENCODED = Pattern.compile("\\s*[{\\[\"]");

    private final ObjectMapper mapper;
    private final ObjectReader trees;

    JsonText(ObjectMapper mapper) {
        this.mapper = mapper;
        trees = mapper.readerFor(JsonNode.class);
    }

    JsonNode parse(String text, Budget budget) {
        return parse(text.getBytes(UTF_8), 0, budget);
    }

    JsonNode parse(byte[] bytes, int start, Budget budget) {
        int length = bytes.length - start;
        try (JsonParser in = mapper.createParser(bytes, start, length)) {
            if (budget.mustCountValues(length)) {
                countValues(bytes, start, budget);
            }
            if (in.nextToken() == null) {
                throw Refusals.malformed("the record is empty; send a JSON object");
            }
            JsonNode value = trees.readTree(in);
            if (in.nextToken() != null) {
                throw Refusals.malformed("the record goes on after its JSON value; put several rows in an array");
            }
            return value;
        } catch (IOException e) {
            throw refusal(e);
        }
    }

    /** Values one after another, as in JSON Lines. */
    List<JsonNode> sequence(String text, Budget budget) {
        byte[] bytes = text.getBytes(UTF_8);
        try (JsonParser in = mapper.createParser(bytes)) {
            if (budget.mustCountValues(bytes.length)) {
                countValues(bytes, 0, budget);
            }
            List<JsonNode> values = new ArrayList<>();
            while (in.nextToken() != null) {
                values.add(trees.readTree(in));
                Budget.rows(values.size());
            }
            return values;
        } catch (IOException e) {
            throw refusal(e);
        }
    }

    /** Whether this is a string that holds an object or an array, or such a string. */
    static boolean isEncoded(JsonNode value) {
        return value.isTextual() && ENCODED.matcher(value.textValue()).lookingAt();
    }

    /** A tree takes up to forty times the memory of its text. */
    private void countValues(byte[] bytes, int start, Budget budget) throws IOException {
        try (JsonParser in = mapper.createParser(bytes, start, bytes.length - start)) {
            for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
                if (token.isScalarValue() || token.isStructStart()) {
                    budget.spendValue();
                }
            }
        }
    }

    public static UnusableRecord refusal(IOException cause) {
        String problem = String.valueOf(
                cause instanceof JsonProcessingException json ? json.getOriginalMessage() : cause.getMessage());
        problem = PARSER_TALK.matcher(problem).replaceAll("").replaceAll("\\p{Cc}", " ");
        String detail =
                "the record is not usable JSON: " + problem.substring(0, Math.min(problem.length(), LONGEST_PROBLEM));
        return cause instanceof StreamConstraintsException
                ? Refusals.tooLarge(detail + (detail.contains("(") && !detail.endsWith(")") ? ")" : ""))
                : Refusals.malformed(detail);
    }
}
