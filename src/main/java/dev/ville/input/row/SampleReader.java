package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.ville.codec.Envelope;
import dev.ville.config.Fields;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.MonitorSettings;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.model.Clues;
import dev.ville.model.Feature;
import dev.ville.model.Marks;
import dev.ville.model.Sample;
import dev.ville.model.SampleSink;
import dev.ville.model.SegmentNames;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads rows as one monitor's samples, alike from files and from Kafka. Not safe for use by several threads. */
public final class SampleReader {

    private static final String NO_VALUE = "(missing)";

    private final Fields fields;
    private final boolean ofLabels;
    private final boolean withFeatures;
    private final boolean withKey;
    private final List<String> segmentBy;
    private final Layouts layouts;
    private final FieldCheck check;
    private final Outcomes outcomes;
    private final ServedReader outputs;
    private final Times times;
    private final ClueReader clues;
    private final MarkReader marks;

    /** While a Kafka record whose id is its key is being read: the key as text, which format 1 took for the id. */
    private @Nullable String formerKey;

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
        withKey = fields.named().values().stream().anyMatch(field -> field.startsWith(Fields.KEY));
        segmentBy = ofLabels ? List.of() : settings.segmentBy();
        layouts = new Layouts(new Layout.Purpose(fields, segmentBy, withFeatures, settings.input()), ofLabels);
        check = new FieldCheck(layouts, fields, segmentBy, ofLabels, settings.labels() != null);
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
            throw check.withCause(e, row);
        }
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

    Layout layout(Row row) {
        return layouts.of(row);
    }

    public FieldCheck check() {
        return check;
    }

    public TopicRecords records() {
        return new TopicRecords(layouts, fields, ofLabels);
    }
}
