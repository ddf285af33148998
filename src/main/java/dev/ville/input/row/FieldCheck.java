package dev.ville.input.row;

import dev.ville.config.Fields;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.error.InputException;
import dev.ville.model.Sample;
import dev.ville.model.UnusableRecord;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says which of the fields that a user named are missing from a table or a row, and what may have been meant. */
public final class FieldCheck {
    private static final Pattern ADVICE = Pattern.compile(" \\(name its field with ([^)]*)\\)");

    private final Layouts layouts;
    private final Fields fields;
    private final List<String> segmentBy;
    private final boolean ofLabels;
    private final boolean labelsComeApart;

    FieldCheck(Layouts layouts, Fields fields, List<String> segmentBy, boolean ofLabels, boolean labelsComeApart) {
        this.layouts = layouts;
        this.fields = fields;
        this.segmentBy = segmentBy;
        this.ofLabels = ofLabels;
        this.labelsComeApart = labelsComeApart;
    }

    /** Says what is wrong if no row of a table with these columns can be a sample. */
    public void requireColumns(String file, List<String> names) {
        Layout layout;
        try {
            layout = layouts.of(names, false);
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

    /** A sentence for each field that the user named and the row lacks, with the nearest that it has. */
    public List<String> absent(Row row) {
        Layout layout = layouts.of(row);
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

    /** Advice to name a field that the user did name gives way to what is wrong with that field. */
    UnusableRecord withCause(UnusableRecord refusal, Row row) {
        Matcher advice = ADVICE.matcher(refusal.detail());
        if (refusal.reason() != UnusableRecord.Reason.MISSING_FIELD || !advice.find()) {
            return refusal;
        }
        Layout layout = layouts.of(row);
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
}
