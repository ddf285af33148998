package dev.ville.reference;

import dev.ville.config.Configuration;
import dev.ville.config.Fields;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.config.Setting;
import dev.ville.error.InputException;
import dev.ville.input.file.FileSource;
import dev.ville.input.file.RowHandler;
import dev.ville.input.row.Row;
import dev.ville.model.UnusableRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The columns of some tables, since a reference and a later log may not have the same. Of JSON only the first rows are known, and of a pipe nothing. */
public final class Headers {
    private static final int FIRST_ROWS = 200;

    private final List<Set<String>> ofPredictions = new ArrayList<>();
    private final List<Set<String>> ofLabels = new ArrayList<>();
    private boolean complete = true;

    /** The fields of the first rows of the files that have no header. */
    private final Set<String> ofRecords = new HashSet<>();

    /** Ends the reading at the first row. */
    private static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    public Headers(Source source, Configuration configuration) {
        source.files().forEach(file -> look(source, configuration, file, ofPredictions));
        source.labelFiles().forEach(file -> look(source, configuration, file, ofLabels));
    }

    private void look(Source source, Configuration configuration, String file, List<Set<String>> headers) {
        int known = headers.size();
        try {
            if (FileSource.canBeReadAgain(file)) {
                source.scan(file, configuration, new RowHandler() {
                    private int rows;

                    @Override
                    public void columns(List<String> names) {
                        headers.add(names.stream().map(Names::fold).collect(Collectors.toSet()));
                        throw new Enough();
                    }

                    @Override
                    public void row(long line, Row row) {
                        row.names().forEach(name -> ofRecords.add(Names.fold(name)));
                        if (++rows >= FIRST_ROWS) {
                            throw new Enough();
                        }
                    }

                    @Override
                    public void unusable(long line, UnusableRecord why) {
                        throw new Enough();
                    }
                });
            }
        } catch (Enough | InputException e) {
            // The replay reads the file again, and says what is wrong with it.
        }
        complete &= headers.size() > known;
    }

    /** Whether the field that was found in the reference is plainly not here, so that the usual names should serve. */
    boolean lack(Finding finding) {
        return finding.role() != null && lack(finding.role(), finding.value());
    }

    /** Refuses a log whose figures would rest on another column than the one that was guessed in the reference. */
    void requireLike(Finding guess) {
        Role role = guess.role();
        if ((role != Role.LABEL && role != Role.PREDICTION)
                || guess.value().equals(Fields.NONE)
                || guess.value().startsWith("/")) {
            return;
        }
        Set<String> fields = new HashSet<>(ofRecords);
        Stream.concat(ofPredictions.stream(), ofLabels.stream()).forEach(fields::addAll);
        String usual =
                role.aliases().stream().filter(fields::contains).findFirst().orElse(null);
        boolean absent = !fields.isEmpty() && !fields.contains(Names.fold(guess.value()));
        // A table that has the prediction under a usual name is read by that.
        if (role == Role.LABEL ? usual != null : absent && (usual == null || !lack(guess))) {
            throw new InputException("the reference's " + role.key() + " seems to be "
                    + UnusableRecord.quote(guess.value()) + ", but the log "
                    + (usual == null ? "has no such field" : "has " + UnusableRecord.quote(usual))
                    + ". Give the field one name in both, and name it with " + role.flag()
                    + (role == Role.LABEL
                            ? "; if the reference's labels are apart, give them with --reference-labels."
                            : "."));
        }
    }

    boolean lack(Role role, String name) {
        String field = Names.fold(name);
        if (field.equals(Fields.NONE) || field.startsWith("/")) {
            return false;
        }
        if (role != Role.LABEL && role != Role.LOSS) {
            return ofPredictions.stream().anyMatch(header -> !header.contains(field));
        }
        return complete
                && Stream.concat(ofPredictions.stream(), ofLabels.stream()).noneMatch(header -> header.contains(field));
    }

    /** For a reference's headers: turns off the given fields that only the later log has, and that no loss depends on. */
    public Setting withoutAbsent(Setting given) {
        Setting fitting = given;
        Map<Role, String> named = Configuration.read(given).defaults().fields().named();
        for (Role role : List.of(Role.ID, Role.TIME, Role.MODEL_VERSION, Role.PROXY)) {
            String field = named.get(role);
            if (field != null && (role != Role.ID || ofLabels.isEmpty()) && lack(role, field)) {
                fitting = fitting.overlaid(Setting.at(
                        "--reference",
                        List.of("defaults", "fields", role.key()),
                        Setting.text("--reference", Fields.NONE)));
            }
        }
        return fitting;
    }
}
