package dev.ville.input.file;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.config.Configuration;
import dev.ville.input.row.Delivery;
import dev.ville.input.row.FieldSurvey;
import dev.ville.input.row.Recipients;
import dev.ville.input.row.Routing;
import dev.ville.input.row.Row;
import dev.ville.input.row.SampleReader;
import dev.ville.input.row.SampleReaders;
import dev.ville.model.UnusableRecord;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Addresses each row of one file to its monitors, and checks a table's header for each monitor at its first row. */
final class RoutedFile implements RowHandler {
    private final Configuration configuration;
    private final Recipients recipients;
    private final SampleReaders readers;
    private final Contents contents;
    private final String input;
    private final boolean ofLabels;
    private final boolean forTopics;
    private final Delivery.Taker taker;

    /** The readers that have met the current table. */
    private final IdentityHashMap<SampleReader, FieldSurvey.Input> met = new IdentityHashMap<>();

    /** The input, or the part of it that is being read. */
    private String file;

    private @Nullable List<String> header;
    private boolean amongNamed;

    /** A batch that cannot be read probably held as many rows as the last one that could. */
    private int lastBatch = 1;

    /** With {@code forTopics}, envelopes stay whole, and monitors that share a topic get one delivery between them. */
    RoutedFile(
            Configuration configuration,
            Recipients recipients,
            SampleReaders readers,
            Contents contents,
            String file,
            boolean ofLabels,
            boolean forTopics,
            Delivery.Taker taker) {
        this.configuration = configuration;
        this.recipients = recipients;
        this.readers = readers;
        this.contents = contents;
        this.input = file;
        this.file = file;
        this.ofLabels = ofLabels;
        this.forTopics = forTopics;
        this.taker = taker;
        contents.fields().begin();
    }

    @Override
    public void part(String name) {
        file = name;
        header = null;
        taker.beginPart();
    }

    @Override
    public void columns(List<String> names) {
        header = names;
        met.clear();
        contents.header(names);
        taker.beginPart();
        if (Routing.isNamedBy(names)) {
            amongNamed = true;
        } else {
            recipients.of(file, ofLabels, false).forEach(monitor -> meet(monitor, ofLabels));
        }
    }

    @Override
    public void row(long line, Row row) {
        taker.beginRecord();
        lastBatch = 1;
        route(line, row, null, false);
    }

    @Override
    public void envelope(long line, JsonNode value, List<? extends Row> rows) {
        taker.beginRecord();
        lastBatch = Math.max(1, rows.size());
        if (rows.isEmpty()) {
            contents.emptyRecord();
        }
        if (!forTopics) {
            rows.forEach(row -> route(line, row, value, false));
        } else if (rows.isEmpty()) {
            String monitor = unnamed(value).get(0);
            taker.take(new Delivery.Whole(file, line, monitor, holdsLabels(monitor, value), value), null);
        } else {
            route(line, rows.get(0), value, true);
        }
    }

    @Override
    public void unusable(long line, UnusableRecord why) {
        taker.beginRecord();
        contents.unreadable();
        taker.take(new Delivery.Refused(file, line, null, ofLabels, lastBatch, why), null);
    }

    private void route(long line, Row row, @Nullable JsonNode envelope, boolean whole) {
        contents.row(row, ofLabels);
        List<String> monitors;
        try {
            String named = Routing.monitor(row, "");
            amongNamed |= !named.isEmpty();
            monitors = named.isEmpty() ? unnamed(envelope) : List.of(named);
        } catch (UnusableRecord e) {
            taker.take(new Delivery.Refused(file, line, null, ofLabels, 1, e), row);
            return;
        }
        for (int i = 0; i < monitors.size(); i++) {
            String monitor = monitors.get(i);
            boolean labels = holdsLabels(monitor, envelope);
            meet(monitor, labels).see(row);
            if (i == 0 || !forTopics) {
                taker.take(
                        whole && envelope != null
                                ? new Delivery.Whole(file, line, monitor, labels, envelope)
                                : new Delivery.OfRow(file, line, monitor, labels, row),
                        row);
            }
        }
    }

    private List<String> unnamed(@Nullable JsonNode envelope) {
        List<String> dumped = envelope == null ? List.of() : recipients.ofDumped(envelope);
        amongNamed |= !dumped.isEmpty()
                && Configuration.samplesTopic(configuration.prefix()).equals(topic(envelope));
        return dumped.isEmpty() ? recipients.of(file, ofLabels, amongNamed) : dumped;
    }

    private boolean holdsLabels(String monitor, @Nullable JsonNode envelope) {
        String topic = topic(envelope);
        return ofLabels
                || (topic != null && topic.equals(configuration.monitor(monitor).labelTopic()));
    }

    private static @Nullable String topic(@Nullable JsonNode envelope) {
        return envelope == null ? null : Recipients.dumpedTopic(envelope);
    }

    private FieldSurvey.Input meet(String monitor, boolean labels) {
        SampleReader reader = labels ? readers.ofLabels(monitor) : readers.of(monitor);
        FieldSurvey.Input survey = met.get(reader);
        if (survey == null) {
            boolean configured = configuration.monitors().containsKey(monitor);
            if (header != null) {
                reader.check().requireColumns(configured ? file + " (read for " + monitor + ")" : file, header);
            }
            contents.monitor(monitor);
            survey = contents.survey().of(input, reader);
            met.put(reader, survey);
        }
        return survey;
    }
}
