package dev.ville.input.file;

import dev.ville.config.Configuration;
import dev.ville.config.Fields;
import dev.ville.config.Names;
import dev.ville.input.row.FieldSurvey;
import dev.ville.input.row.Row;
import dev.ville.input.row.SeenFields;
import dev.ville.model.Sample;
import dev.ville.report.Figures;
import dev.ville.state.Tally;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What some files held, whatever became of it. Messages take their causes from here. */
public final class Contents {
    private final FieldSurvey survey = new FieldSurvey();
    private final SeenFields fields = new SeenFields();
    private final Tally<Sample.Kind> kinds = new Tally<>(Sample.Kind.class);
    private final Set<String> monitors = new LinkedHashSet<>();
    private @Nullable List<String> header;
    private long rows;
    private long emptyRecords;

    void header(List<String> names) {
        header = names;
    }

    void row(Row row, boolean ofLabels) {
        rows++;
        kinds.add(ofLabels ? Sample.Kind.LABEL : row.kind());
        fields.see(row);
    }

    void unreadable() {
        rows++;
    }

    void emptyRecord() {
        emptyRecords++;
    }

    void monitor(String name) {
        monitors.add(name);
    }

    /** Each counts once, however many monitors it went to. Those that cannot be read count too. */
    public long rows() {
        return rows;
    }

    public long rows(Sample.Kind kind) {
        return kinds.count(kind);
    }

    /** Records that hold no row, such as deletes and tombstones. */
    public long emptyRecords() {
        return emptyRecords;
    }

    /** The configured monitors that rows went to, and the first of those that run on the defaults. */
    public Set<String> monitors() {
        return monitors;
    }

    public FieldSurvey survey() {
        return survey;
    }

    public SeenFields fields() {
        return fields;
    }

    /** The fields that the first monitor was given, which is the one that messages speak of. */
    public Fields given(Configuration configuration) {
        return monitors.stream()
                .findFirst()
                .map(configuration::monitor)
                .orElse(configuration.defaults())
                .fields();
    }

    /** Says so if there are rows, and nothing in them that a monitor would measure. */
    public Optional<String> unrecognised(Configuration configuration) {
        return rows(Sample.Kind.PLAIN) == 0 ? Optional.empty() : fields.unrecognised(given(configuration));
    }

    /** What there was in place of rows, as the end of a sentence about the input. */
    public String insteadOfRows() {
        if (emptyRecords > 0) {
            return "has only " + Figures.count(emptyRecords, "record")
                    + " with no sample, such as deletes, tombstones and heartbeats";
        }
        if (header == null) {
            return "has no rows";
        }
        return header.isEmpty()
                ? "has no header that names its columns"
                : "has a header, " + Names.listed(header) + ", and nothing below it";
    }
}
