package dev.ville.reference;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.config.Configuration;
import dev.ville.error.InputException;
import dev.ville.input.file.FileSource;
import dev.ville.input.file.RowHandler;
import dev.ville.input.row.Recipients;
import dev.ville.input.row.Routing;
import dev.ville.input.row.Row;
import dev.ville.model.UnusableRecord;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One look at some files, which finds their monitors and keeps an {@link Excerpt} of each. */
final class Survey implements RowHandler {
    static final int MOST_MONITORS = 200;
    private static final int CELLS = 400_000;
    private static final int MOST_ROWS = 5000;
    private static final int LEAST_ROWS = 200;

    private final Map<String, Excerpt> excerpts = new LinkedHashMap<>();
    private final Configuration configuration;
    private final Recipients recipients;
    private final boolean ofLabels;
    private String file = "";
    private boolean amongNamed;

    private Survey(Configuration configuration, Recipients recipients, boolean ofLabels) {
        this.configuration = configuration;
        this.recipients = recipients;
        this.ofLabels = ofLabels;
    }

    /** By monitor, in the order of their first rows. */
    static Map<String, Excerpt> of(Source source, Configuration configuration, boolean ofLabels) {
        var survey = new Survey(configuration, source.recipients(configuration), ofLabels);
        for (String file : ofLabels ? source.labelFiles() : source.files()) {
            survey.file = FileSource.name(file);
            survey.amongNamed = false;
            source.scan(file, configuration, survey);
        }
        return survey.excerpts;
    }

    @Override
    public void columns(List<String> names) {
        amongNamed |= Routing.isNamedBy(names);
    }

    @Override
    public void row(long line, Row row) {
        offer(row, List.of());
    }

    @Override
    public void envelope(long line, JsonNode value, List<? extends Row> rows) {
        try {
            List<String> dumped = recipients.ofDumped(value);
            amongNamed |= !dumped.isEmpty();
            rows.forEach(row -> offer(row, dumped));
        } catch (UnusableRecord e) {
            unusable(line, e);
        }
    }

    /** The replay counts and reports such rows. */
    @Override
    public void unusable(long line, UnusableRecord why) {}

    private void offer(Row row, List<String> dumped) {
        String named = Routing.monitor(row, "");
        amongNamed |= !named.isEmpty();
        List<String> monitors = !named.isEmpty()
                ? List.of(named)
                : dumped.isEmpty() ? recipients.of(file, ofLabels, amongNamed) : dumped;
        for (String monitor : monitors) {
            Excerpt excerpt = excerpts.computeIfAbsent(monitor, name -> new Excerpt(configuration.monitor(name)));
            if (excerpts.size() > MOST_MONITORS) {
                throw new InputException("the rows of " + file + " name more than " + MOST_MONITORS
                        + " monitors. Check that the field 'monitor' is not an id, or take some monitors at a time.");
            }
            int room = CELLS / excerpts.size() / Math.max(1, excerpt.width());
            excerpt.offer(row, Math.max(LEAST_ROWS, Math.min(MOST_ROWS, room)));
        }
    }
}
