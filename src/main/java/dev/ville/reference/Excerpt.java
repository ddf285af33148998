package dev.ville.reference;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.input.row.Row;
import dev.ville.input.row.SampleReader;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Rows drawn evenly from all of one monitor's, since a file may be sorted by anything. Each row gets a seeded random
 * rank, and the lowest ranks are kept.
 */
final class Excerpt {
    private static final int MOST_COLUMNS = 1000;

    private record Drawn(
            double rank,
            Map<String, String> cells,
            @Nullable Sample sample) {}

    private final SampleReader reader;
    private final @Nullable String champion;
    private final SplittableRandom random = new SplittableRandom(1);
    private final PriorityQueue<Drawn> drawn =
            new PriorityQueue<>(Comparator.comparingDouble(Drawn::rank).reversed());
    private final Set<String> names = new LinkedHashSet<>();
    private boolean plain = true;

    Excerpt(MonitorConfiguration monitor) {
        reader = new SampleReader(monitor);
        champion = monitor.settings().champion();
    }

    /** Keeps at most {@code room} rows. */
    void offer(Row row, int room) {
        plain &= row.kind() == Sample.Kind.PLAIN;
        double rank = random.nextDouble();
        if (drawn.size() < room || rank < drawn.element().rank()) {
            drawn.add(new Drawn(rank, cells(row), sample(row)));
        }
        while (drawn.size() > room) {
            drawn.remove();
        }
    }

    private Map<String, String> cells(Row row) {
        Map<String, String> cells = new HashMap<>();
        for (int column = 0; column < row.names().size(); column++) {
            String name = row.names().get(column);
            try {
                add(name, JsonPointer.empty().appendProperty(name), row.value(column), cells);
            } catch (UnusableRecord | UncheckedIOException e) {
                // The replay reports it, if the monitor needs that cell.
                add(name, JsonPointer.empty(), NullNode.getInstance(), cells);
            }
        }
        return cells;
    }

    private void add(String name, JsonPointer path, JsonNode value, Map<String, String> cells) {
        if (names.size() >= MOST_COLUMNS && !names.contains(name) && !value.isObject()) {
            return;
        }
        if (value.isObject()) {
            value.forEachEntry((member, inner) -> {
                JsonPointer deeper = path.appendProperty(member);
                add(deeper.toString(), deeper, inner, cells);
            });
            return;
        }
        names.add(name);
        String text = value.isValueNode() ? Values.canonical(Names.tamed(Names.strip(value.asText()))) : null;
        if (text != null) {
            cells.put(name, text);
        }
    }

    private @Nullable Sample sample(Row row) {
        try {
            return reader.read(row, null);
        } catch (UnusableRecord e) {
            return null;
        }
    }

    int width() {
        return names.size();
    }

    /** Whether every field is a column here, and no envelope gave the rows or their fields a meaning. */
    boolean isPlain() {
        return plain && names.size() < MOST_COLUMNS;
    }

    boolean isTimed() {
        return drawn.stream()
                .anyMatch(row -> row.sample() != null && row.sample().timed());
    }

    boolean isReadable() {
        return drawn.stream().anyMatch(row -> row.sample() != null);
    }

    List<Column> columns() {
        return names.stream()
                .filter(name -> !name.isBlank() && !name.equalsIgnoreCase(Role.MONITOR) && !name.startsWith("@"))
                .map(name -> column(name, row -> row.cells().get(name)))
                .toList();
    }

    /** What the monitor reads for a role, by its usual name or the given one. A class's own probability is none. */
    Column read(Role role) {
        return column(role.key(), row -> {
            Sample sample = row.sample();
            if (sample == null) {
                return null;
            }
            Served output = output(sample);
            return switch (role) {
                case LABEL -> sample.label();
                case PREDICTION -> output.predictedClass();
                case PROBABILITY -> text(output.probability());
                case LOSS -> text(output.loss());
                default -> throw new IllegalArgumentException(role.key());
            };
        });
    }

    private Served output(Sample sample) {
        Served first = sample.models().values().stream().findFirst().orElse(Served.NOTHING);
        return !sample.served().isNothing()
                ? sample.served()
                : champion == null ? first : sample.models().getOrDefault(champion, first);
    }

    private static @Nullable String text(@Nullable Double number) {
        return number == null ? null : Values.canonical(number.toString());
    }

    private Column column(String name, Function<Drawn, @Nullable String> value) {
        List<@Nullable String> values = new ArrayList<>();
        drawn.forEach(row -> values.add(value.apply(row)));
        return new Column(name, values);
    }
}
