package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.ville.codec.Envelope;
import dev.ville.config.Configuration;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.input.payload.PayloadDecoder;
import dev.ville.model.UnusableRecord;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Which monitor a record is for, in a file and on Kafka: the one that its field {@code monitor} names; else, on a user's own
 * topic, each that is configured for it; else the one that its key names; else the default.
 *
 * <p>A field that holds an object or a longer list names no monitor. It may be about something else, so a topic or a key
 * still decides; but it may also be a name that was misspelled, so the record never goes to the default.
 */
public final class Routing {
    private final Map<String, List<String>> monitorsByTopic;
    private final PayloadDecoder decoder;

    public Routing(Configuration configuration, PayloadDecoder decoder) {
        this(configuration.monitorsByTopic(), decoder);
    }

    public Routing(Map<String, List<String>> monitorsByTopic, PayloadDecoder decoder) {
        this.monitorsByTopic = monitorsByTopic;
        this.decoder = decoder;
    }

    /** For a Kafka record, by its first row. Throws {@link UnusableRecord} if it is for no monitor. */
    public List<String> monitors(Envelope record) {
        Named named = named(decoder, record.value(), record.headers());
        if (named.mentions().isEmpty()) {
            return owners(record, named);
        }
        return Stream.concat(ownersIfAny(record, named).stream(), named.mentions().stream())
                .distinct()
                .toList();
    }

    /** Whether a broken record went to this monitor only for one of its {@link Mentions}. */
    public boolean onlyMentions(Envelope record, String monitor) {
        Named named = named(decoder, record.value(), record.headers());
        return named.mentions().contains(monitor) && !ownersIfAny(record, named).contains(monitor);
    }

    private List<String> ownersIfAny(Envelope record, Named named) {
        try {
            return owners(record, named);
        } catch (UnusableRecord e) {
            return List.of();
        }
    }

    private List<String> owners(Envelope record, Named named) {
        List<String> ofTopic = monitorsByTopic.get(record.topic());
        boolean keyed = record.key() != null && record.key().length > 0;
        if (ofTopic == null && !keyed) {
            return List.of(monitor(named.field(), Names.DEFAULT_MONITOR));
        }
        if (!names(named.field())) {
            return ofTopic == null ? List.of(ofKey(record)) : ofTopic;
        }
        String monitor = monitor(named.field(), Names.DEFAULT_MONITOR);
        if (named.isSure()) {
            return List.of(monitor);
        }
        // A guess must take no hole from a monitor that the record may have been for.
        try {
            return Stream.concat(Stream.of(monitor), ofTopic == null ? Stream.of(ofKey(record)) : ofTopic.stream())
                    .distinct()
                    .toList();
        } catch (UnusableRecord e) {
            return List.of(monitor);
        }
    }

    private static String ofKey(Envelope record) {
        String key = Envelope.utf8(Objects.requireNonNull(record.key()));
        if (key == null) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.MALFORMED, "the record names no monitor, and its key is not UTF-8 text");
        }
        return Names.monitor(key);
    }

    /** For a row that has no topic and no key. */
    public static String monitor(Row row, String byDefault) {
        return monitor(field(row), byDefault);
    }

    /**
     * Refuses a row of a Kafka record that is not for the monitor which the record went to. The first row too may name
     * another, if it could not be decoded when it was routed.
     */
    public static void requireOf(String monitor, Row row, boolean first) {
        JsonNode field = field(row);
        if (monitor.equals(field.textValue()) || (first && !names(field))) {
            return;
        }
        String named = monitor(field, monitor);
        if (!named.equals(monitor)) {
            throw first ? unrouted() : UnusableRecord.invalid("the monitor", named, "that of the record's first row");
        }
    }

    /** The refusal of a record that names its monitor now, and did not when it was routed. */
    public static UnusableRecord unrouted() {
        return new UnusableRecord(
                UnusableRecord.Reason.MALFORMED, "its monitor could not be told when it was first read; send it again");
    }

    /** Whether rows with these columns may name their monitors. */
    public static boolean isNamedBy(List<String> columns) {
        return column(columns) >= 0;
    }

    /**
     * The field of a record's first row; missing if there is none.
     *
     * @param isSure false if the record cannot be decoded, and only seems to have it
     * @param mentions the {@link Mentions} of a record that cannot be decoded
     */
    public record Named(JsonNode field, boolean isSure, List<String> mentions) {}

    public static Named named(PayloadDecoder decoder, byte[] value, Map<String, String> headers) {
        byte[] body = value;
        try {
            body = PayloadDecoder.inflated(value);
            String evident = decoder.evidentMonitor(body, headers);
            if (evident != null) {
                return new Named(TextNode.valueOf(evident), true, List.of());
            }
            List<JsonRow> rows = JsonRow.of(decoder.decode(body, headers));
            return new Named(rows.isEmpty() ? MissingNode.getInstance() : field(rows.get(0)), true, List.of());
        } catch (UnusableRecord e) {
            String apparent = decoder.apparentMonitor(body);
            return new Named(
                    apparent == null ? MissingNode.getInstance() : TextNode.valueOf(apparent),
                    false,
                    Mentions.in(body));
        }
    }

    private static JsonNode field(Row row) {
        int column = column(row.names());
        return column < 0 ? MissingNode.getInstance() : row.value(column);
    }

    private static int column(List<String> names) {
        for (int column = 0; column < names.size(); column++) {
            if (names.get(column).equalsIgnoreCase(Role.MONITOR)) {
                return column;
            }
        }
        return -1;
    }

    private static boolean names(JsonNode field) {
        return !Cells.single(field).isContainerNode()
                && !Cells.text(Role.MONITOR, field).isEmpty();
    }

    private static String monitor(JsonNode field, String otherwise) {
        String name = Cells.text(Role.MONITOR, field);
        return name.isEmpty() ? otherwise : Names.monitor(name);
    }
}
