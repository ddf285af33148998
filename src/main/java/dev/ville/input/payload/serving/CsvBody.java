package dev.ville.input.payload.serving;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.ville.input.payload.tree.Budget;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.input.payload.tree.Trees;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A request or a response in CSV. */
public final class CsvBody {
    /** A cell may hold a list as Python prints it. */
    private static final ObjectReader CELL = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build()
            .readerFor(JsonNode.class);

    private static final Pattern WHOLE = Pattern.compile("[-+]?\\d+");

    /** Digits that start with a needless zero are a name. */
    private static final Pattern CODE = Pattern.compile("0\\d");

    private CsvBody() {}

    /** A list for each line, or an object if the first line is a header. A number keeps whether it had a point. */
    public static List<JsonNode> lines(String text, Budget budget) {
        text.chars().filter(c -> c == ',' || c == '\n' || c == '\r' || c == '[').forEach(unused -> budget.spendValue());
        List<JsonNode> lines = new ArrayList<>();
        try {
            for (CsvRecord line : CsvReader.builder()
                    .trimWhitespacesAroundQuotes(true)
                    .allowUnclosedQuote(false)
                    .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                    // An empty line is a row with no answer, and the rows after it keep their numbers.
                    .skipEmptyLines(false)
                    .ofCsvRecord(text.stripTrailing())) {
                ArrayNode cells = Trees.array();
                line.getFields().forEach(cell -> cells.add(cell(cell.strip())));
                lines.add(cells);
                Budget.rows(lines.size());
            }
        } catch (CsvParseException e) {
            throw Refusals.malformed("the body " + UnusableRecord.quote(text) + " is not usable CSV; check its quotes");
        }
        return lines.size() > 1 && isHeader(lines.get(0), lines.get(1)) ? named(lines) : lines;
    }

    private static JsonNode cell(String text) {
        if (text.startsWith("[") && text.lastIndexOf('[') == 0) {
            try {
                return CELL.readTree(text);
            } catch (JsonProcessingException e) {
                return TextNode.valueOf(text);
            }
        }
        double number = Values.number(text);
        if (!Double.isFinite(number) || CODE.matcher(text).lookingAt()) {
            return TextNode.valueOf(text);
        }
        return WHOLE.matcher(text).matches()
                ? BigIntegerNode.valueOf(new BigInteger(text))
                : DoubleNode.valueOf(number);
    }

    private static boolean isHeader(JsonNode first, JsonNode second) {
        return first.size() > 1
                && first.valueStream().distinct().count() == second.size()
                && first.valueStream().allMatch(cell -> cell.isTextual() && !Values.isMissing(cell.asText()))
                && second.valueStream().anyMatch(JsonNode::isNumber);
    }

    private static List<JsonNode> named(List<JsonNode> lines) {
        JsonNode header = lines.get(0);
        return lines.stream()
                .skip(1)
                .<JsonNode>map(line -> {
                    ObjectNode fields = Trees.object();
                    for (int i = 0; i < Math.min(header.size(), line.size()); i++) {
                        fields.set(header.path(i).asText(), line.path(i));
                    }
                    return fields;
                })
                .toList();
    }
}
