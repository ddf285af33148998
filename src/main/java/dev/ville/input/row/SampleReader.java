package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.Envelope;
import dev.ville.config.Fields;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.MonitorSettings;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.error.InputException;
import dev.ville.model.Clues;
import dev.ville.model.Feature;
import dev.ville.model.Marks;
import dev.ville.model.Sample;
import dev.ville.model.SampleSink;
import dev.ville.model.SegmentNames;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads rows as one monitor's samples, alike from files and from Kafka. Not safe for use by several threads. */
public final class SampleReader {
    private static final int MOST_LAYOUTS = 64;
    private static final String NO_VALUE = "(missing)";
    private static final Pattern ADVICE = Pattern.compile(" \\(name its field with ([^)]*)\\)");

    private final Fields fields;
    private final boolean ofLabels;
    private final boolean withFeatures;
    private final boolean labelsComeApart;
    private final boolean withKey;
    private final List<String> segmentBy;
    private final Layout.Purpose purpose;
    private final Outcomes outcomes;
    private final ServedReader outputs;
    private final Times times;
    private final ClueReader clues;
    private final MarkReader marks;
    private final Map<Shape, Layout> layouts = new HashMap<>();
    private @Nullable Layout last;

    /** While a Kafka record whose id is its key is being read: the key as text, which format 1 took for the id. */
    private @Nullable String formerKey;

    private record Shape(List<String> names, boolean response) {}

    public SampleReader(MonitorConfiguration configuration) {
        this(configuration, false);
    }

    /** With {@code ofLabels}, the rows come from a source of labels, and nothing else in them is read. */
    SampleReader(MonitorConfiguration configuration, boolean ofLabels) {
        MonitorSettings settings = configuration.settings();
        this.ofLabels = ofLabels;
        Fields given = ofLabels ? configuration.labelFields() : configuration.fields();
        String label = given.named().get(Role.LABEL);
        // Where labels come apart, one name may serve the label in their records and the prediction in the others.
        boolean shared = !ofLabels
                && settings.labels() != null
                && label != null
                && label.equals(given.named().get(Role.PREDICTION));
        fields = shared ? given.without(Role.LABEL) : given;
        withFeatures = !ofLabels && settings.trainer() != null;
        labelsComeApart = settings.labels() != null;
        withKey = fields.named().values().stream().anyMatch(field -> field.startsWith(Fields.KEY));
        segmentBy = ofLabels ? List.of() : settings.segmentBy();
        purpose = new Layout.Purpose(fields, segmentBy, withFeatures, settings.input());
        marks = new MarkReader(fields, settings.limitedLoss());
        outcomes = new Outcomes(configuration.spelling(), settings.loss());
        outputs = new ServedReader(configuration, outcomes);
        times = new Times(fields.dateOrder());
        clues = new ClueReader(fields.dateOrder());
    }

    /**
     * The same as {@link #feed(Row, Instant, SampleSink)}, for a row of a Kafka record.
     *
     * @param keys is asked for the id that the key stands for, but only if some field is the key
     */
    public void feed(
            JsonRow row, byte @Nullable [] key, Function<byte[], JsonNode> keys, Instant sent, SampleSink sink) {
        if (!withKey) {
            feed(row, sent, sink);
            return;
        }
        try {
            row.addKey(key == null ? NullNode.getInstance() : keys.apply(key));
        } catch (UnusableRecord e) {
            sink.lose(ofLabels ? Sample.Kind.LABEL : row.kind(), remains(row, sent), e);
            throw e;
        }
        formerKey = key != null && Fields.KEY.equals(fields.named().get(Role.ID)) ? Envelope.utf8(key) : null;
        try {
            feed(row, sent, sink);
        } finally {
            formerKey = null;
        }
    }

    /**
     * Reads a row and hands it on. A label may be a list, with one for each row of its request.
     *
     * @throws UnusableRecord if the row cannot be read, of which the sink has then heard, or if the sink refuses it
     */
    public void feed(Row row, @Nullable Instant fallbackTime, SampleSink sink) {
        Sample.Kind kind = ofLabels ? Sample.Kind.LABEL : row.kind();
        int count = 1;
        List<Sample> samples;
        try {
            Layout layout = layout(row);
            kind = layout.isBareLabel() ? Sample.Kind.LABEL : kind;
            boolean mayList = (ofLabels || layout.isBareLabel()) && !layout.has(Role.ROW);
            JsonNode labels = mayList ? outcomes.rows(layout.value(row, Role.LABEL)) : layout.value(row, Role.LABEL);
            count = mayList && labels.isArray() ? Math.max(1, labels.size()) : 1;
            samples = count == 1
                    ? List.of(read(row, fallbackTime, layout.value(row, Role.ROW), labels))
                    : IntStream.range(0, count)
                            .mapToObj(number -> read(row, fallbackTime, IntNode.valueOf(number), labels.get(number)))
                            .toList();
        } catch (UnusableRecord e) {
            Sample remains = remains(row, fallbackTime);
            for (int lost = 0; lost < count; lost++) {
                sink.lose(kind, remains, e);
            }
            throw e;
        }
        try {
            takeAll(kind, samples, sink);
        } catch (UnusableRecord e) {
            throw withCause(e, row);
        }
    }

    /** Advice to name a field that the user did name gives way to what is wrong with that field. */
    private UnusableRecord withCause(UnusableRecord refusal, Row row) {
        Matcher advice = ADVICE.matcher(refusal.detail());
        if (refusal.reason() != UnusableRecord.Reason.MISSING_FIELD || !advice.find()) {
            return refusal;
        }
        Layout layout = layout(row);
        List<String> flags = List.of(advice.group(1).split(" or ", -1));
        String causes = Stream.of(Role.values())
                .filter(role -> flags.contains(role.flag())
                        && (layout.has(role) || fields.named().containsKey(role)))
                .map(role -> cause(role, row, layout))
                .collect(Collectors.joining(", and "));
        return causes.isEmpty()
                ? refusal
                : new UnusableRecord(refusal.reason(), advice.replaceFirst("") + ", but " + causes);
    }

    private String cause(Role role, Row row, Layout layout) {
        String field = fields.named().get(role);
        if (Fields.NONE.equals(field)) {
            return "the " + role.key() + " is set to " + Fields.NONE;
        }
        return field != null && layout.value(row, role).isMissingNode()
                ? NearestField.sentence(field, role, row)
                : UnusableRecord.quote(layout.name(role)) + " has no value";
    }

    /** Tells the sink of a row of which nothing can be read. */
    public void lose(@Nullable Instant time, UnusableRecord why, SampleSink sink) {
        sink.lose(ofLabels ? Sample.Kind.LABEL : Sample.Kind.PLAIN, Sample.unreadable(time), why);
    }

    /** One label that is refused takes no other with it. */
    private static void takeAll(Sample.Kind kind, List<Sample> samples, SampleSink sink) {
        UnusableRecord first = null;
        for (Sample sample : samples) {
            try {
                sink.take(kind, sample);
            } catch (UnusableRecord e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }

    /** Those fields of a row that say where it would have counted, as far as each can be read. */
    private Sample remains(Row row, @Nullable Instant fallbackTime) {
        Layout layout = readable(() -> layout(row));
        if (layout == null) {
            return Sample.unreadable(fallbackTime);
        }
        Instant time = readable(() -> time(row));
        var remains = new Sample(
                null,
                time == null ? fallbackTime : time,
                time != null,
                Map.of(),
                0,
                segmentBy.isEmpty() ? null : readable(() -> segment(row, layout)),
                ServedReader.orUnusable(() -> outputs.served(row, layout)),
                Map.of(),
                readable(() -> outcomes.label(layout.name(Role.LABEL), layout.value(row, Role.LABEL))),
                Objects.requireNonNullElse(readable(() -> marks.read(row, layout)), Marks.NONE),
                Clues.NONE);
        return Objects.requireNonNullElse(
                readable(() -> clues.complete(remains, row, layout, layout.value(row, Role.ROW), formerKey)), remains);
    }

    private static <T> @Nullable T readable(Supplier<@Nullable T> field) {
        try {
            return field.get();
        } catch (UnusableRecord e) {
            return null;
        }
    }

    /**
     * Reads a sample.
     *
     * @param fallbackTime for a row that has no time of its own
     * @throws UnusableRecord with the field and the value that are wrong
     */
    public Sample read(Row row, @Nullable Instant fallbackTime) {
        Layout layout = layout(row);
        return read(row, fallbackTime, layout.value(row, Role.ROW), layout.value(row, Role.LABEL));
    }

    private Sample read(Row row, @Nullable Instant fallbackTime, JsonNode number, JsonNode label) {
        Layout layout = layout(row);
        Instant time = times.parse(layout.name(Role.TIME), layout.value(row, Role.TIME));
        JsonNode features = withFeatures ? Cells.unquoted(layout.value(row, Role.FEATURES)) : MissingNode.getInstance();
        var sample = new Sample(
                null,
                time == null ? fallbackTime : time,
                time != null,
                withFeatures ? features(row, layout, features) : Map.of(),
                features.isArray() ? features.size() : 0,
                segmentBy.isEmpty() ? null : segment(row, layout),
                outputs.served(row, layout),
                layout.has(Role.PREDICTIONS)
                        ? outputs.models(
                                layout.name(Role.PREDICTIONS), Cells.unquoted(layout.value(row, Role.PREDICTIONS)))
                        : Map.of(),
                outcomes.label(layout.name(Role.LABEL), label),
                marks.read(row, layout),
                Clues.NONE);
        return clues.complete(sample, row, layout, number, formerKey);
    }

    /** The row's own time; null if it has none. Throws {@link UnusableRecord} if it cannot be read. */
    public @Nullable Instant time(Row row) {
        Layout layout = layout(row);
        return times.parse(layout.name(Role.TIME), layout.value(row, Role.TIME));
    }

    /** A sentence for each field that the user named and the row lacks, with the nearest that it has. */
    public List<String> absent(Row row) {
        Layout layout = layout(row);
        return fields.named().entrySet().stream()
                .filter(named -> named.getKey() != Role.LABEL || row.kind() != Sample.Kind.RESPONSE)
                .filter(named -> isRequired(named.getKey(), named.getValue())
                        && layout.value(row, named.getKey()).isMissingNode())
                .map(named -> NearestField.sentence(named.getValue(), named.getKey(), row))
                .toList();
    }

    private boolean isRequired(Role role, String field) {
        boolean optional = ofLabels
                ? fields.borrowed().contains(role) && role != Role.ID && role != Role.LABEL
                : labelsComeApart && role == Role.LABEL;
        return !field.equals(Fields.NONE) && !optional;
    }

    /** Values are spelled as classes are, so 1 and 1.0 are one segment. */
    private String segment(Row row, Layout layout) {
        return SegmentNames.of(segmentBy, field -> {
            String text = Cells.text(field, layout.segment(row, field));
            // NA is also Namibia, and North America.
            String value = text.equals("NA") ? text : Values.canonical(text);
            return value == null ? NO_VALUE : Names.tamed(value);
        });
    }

    private static Map<String, Feature> features(Row row, Layout layout, JsonNode features) {
        if (!layout.has(Role.FEATURES)) {
            return Cells.features(layout.rest(row));
        }
        if (!features.isContainerNode()
                && !Values.isMissing(Cells.text(Role.FEATURES.key(), features))
                && !Cells.isNull(features.asText())) {
            throw UnusableRecord.invalid(layout.name(Role.FEATURES), features.asText(), "an array or an object");
        }
        return Cells.features(Cells.members(features));
    }

    /** Says what is wrong if no row of a table with these columns can be a sample. */
    public void checkColumns(String file, List<String> names) {
        Layout layout;
        try {
            layout = layout(names, false);
        } catch (UnusableRecord e) {
            throw new InputException(file + ": " + e.detail(), e);
        }
        fields.named().forEach((role, field) -> {
            if (isRequired(role, field) && !layout.has(role)) {
                throw noColumn(file, field, "the " + role.key(), names);
            }
        });
        for (String field : segmentBy) {
            if (!layout.hasSegment(field)) {
                throw noColumn(file, field, "segment-by", names);
            }
        }
        if (ofLabels && !layout.has(Role.ID)) {
            throw noRole(file, "an id, which joins a label to its prediction; name it with --id", names);
        }
        if (ofLabels && !layout.has(Role.LABEL) && !layout.has(Role.LOSS)) {
            throw noRole(file, "a label; name it with --label", names);
        }
    }

    private static InputException noColumn(String file, String field, String purpose, List<String> names) {
        return new InputException(file + " has no column " + UnusableRecord.quote(field) + " for " + purpose
                + ". Did you mean " + UnusableRecord.quote(Names.nearest(field, names)) + "?");
    }

    private static InputException noRole(String file, String what, List<String> names) {
        return new InputException(
                file + " has no column with " + what + ". The columns are " + Names.listed(names) + ".");
    }

    /**
     * The row as a record for a topic. Fields that the user named also get their standard names, so the monitor finds
     * them whether or not it was given the same names.
     */
    public ObjectNode toRecord(Row row) {
        ObjectNode record = JsonNodeFactory.instance.objectNode();
        for (int column = 0; column < row.names().size(); column++) {
            record.set(row.names().get(column), row.value(column));
        }
        Layout layout = layout(row);
        if (layout.has(Role.TIME) && record.has(layout.name(Role.TIME))) {
            record.set(layout.name(Role.TIME), layout.value(row, Role.TIME));
        }
        if (fields.named().isEmpty()) {
            return record;
        }
        if (!ofLabels && !layout.has(Role.FEATURES)) {
            Map<String, JsonNode> rest = layout.rest(row);
            record.remove(rest.keySet()).putObject(Role.FEATURES.key()).setAll(rest);
        }
        for (Role role : Role.values()) {
            String name = layout.name(role);
            if (layout.has(role)
                    && !(row.names().contains(name) && Names.fold(name).equals(role.key()))) {
                record.set(role.key(), layout.value(row, role));
            }
        }
        return record;
    }

    /** Only what a label says, under the standard names. A monitor knows such a record for a label on any topic. */
    public ObjectNode toBareLabel(Row row) {
        Layout layout = layout(row);
        ObjectNode record = JsonNodeFactory.instance.objectNode();
        Arrays.stream(Role.values())
                .filter(layout::has)
                .forEach(role -> record.set(role.key(), layout.value(row, role)));
        return record;
    }

    Layout layout(Row row) {
        return layout(row.names(), !ofLabels && row.kind() == Sample.Kind.RESPONSE);
    }

    private Layout layout(List<String> names, boolean response) {
        if (last == null || !last.isOf(names, response)) {
            if (layouts.size() >= MOST_LAYOUTS) {
                layouts.clear();
            }
            last = layouts.computeIfAbsent(new Shape(names, response), unused -> new Layout(names, purpose, response));
        }
        return last;
    }
}
