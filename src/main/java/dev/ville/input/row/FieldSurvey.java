package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.config.Role;
import dev.ville.model.UnusableRecord;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the fields that the user named, and that no row of an input has. It costs nothing once all have been seen. */
public final class FieldSurvey {
    private static final int MOST_SHAPES = 10_000;

    private final IdentityHashMap<SampleReader, Map<String, Input>> inputs = new IdentityHashMap<>();
    private final Map<Input, String> names = new LinkedHashMap<>();

    /** What one reader has missed in every row of one input so far. */
    public static final class Input {
        private final SampleReader reader;
        private final Set<Long> shapes = new HashSet<>();
        private List<String> absent = List.of();
        private boolean begun;

        private Input(SampleReader reader) {
            this.reader = reader;
        }

        public void see(Row row) {
            if (begun && absent.isEmpty()) {
                return;
            }
            try {
                // Finding the nearest field is slow, and rows of one shape lack the same fields.
                long shape = shape(row);
                if (shapes.contains(shape)) {
                    return;
                }
                List<String> missed = reader.check().absent(row);
                Set<String> still = missed.stream().map(FieldSurvey::subject).collect(Collectors.toSet());
                absent = begun
                        ? absent.stream()
                                .filter(each -> still.contains(subject(each)))
                                .toList()
                        : missed;
                begun = true;
                if (shapes.size() < MOST_SHAPES) {
                    shapes.add(shape);
                }
            } catch (UnusableRecord e) {
                // Whoever reads the row reports it.
            }
        }

        private boolean has(String sentence) {
            return begun && absent.stream().noneMatch(each -> subject(each).equals(subject(sentence)));
        }
    }

    public Input of(String input, SampleReader reader) {
        Input survey = inputs.computeIfAbsent(reader, unused -> new LinkedHashMap<>())
                .computeIfAbsent(input, unused -> new Input(reader));
        names.put(survey, input);
        return survey;
    }

    /** A sentence for each such field, after its input's name. */
    public List<String> absent() {
        return names.keySet().stream().flatMap(this::absent).distinct().toList();
    }

    /** Predictions and labels may come in files of their own, but each file needs its ids and its times. */
    private Stream<String> absent(Input input) {
        return input.absent.stream()
                .filter(sentence -> isOf(sentence, Role.ID)
                        || isOf(sentence, Role.TIME)
                        || inputs.getOrDefault(input.reader, Map.of()).values().stream()
                                .noneMatch(other -> other.has(sentence)))
                .map(sentence -> "in " + names.get(input) + ", " + sentence + ".");
    }

    private static boolean isOf(String sentence, Role role) {
        return subject(sentence).endsWith(" " + role.key());
    }

    /** A sentence of {@link FieldCheck#absent} without its suggestion, which differs from row to row. */
    private static String subject(String sentence) {
        int end = sentence.indexOf("; the nearest");
        return end < 0 ? sentence : sentence.substring(0, end);
    }

    private static long shape(Row row) {
        long shape = row.names().hashCode();
        for (int column = 0; column < row.names().size(); column++) {
            shape = 31 * shape + shapeOfCell(row, column);
        }
        return shape;
    }

    private static long shapeOfCell(Row row, int column) {
        try {
            return shape(Cells.unquoted(row.value(column)));
        } catch (UnusableRecord | UncheckedIOException e) {
            return 0;
        }
    }

    private static long shape(JsonNode value) {
        long shape = value.size();
        for (Map.Entry<String, JsonNode> member : value.properties()) {
            shape = 31 * shape + member.getKey().hashCode();
        }
        for (JsonNode member : value) {
            shape = 31 * shape + shape(member);
        }
        return shape;
    }
}
