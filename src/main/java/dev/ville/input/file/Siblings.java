package dev.ville.input.file;

import dev.ville.config.Names;
import dev.ville.error.InputException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the parts of one folder or archive learn from each other. A lone file has none to learn from. */
final class Siblings {
    /** Goes through the start of every part, and tells how each spells its columns. */
    interface Survey {
        void run(Siblings siblings, Consumer<Map<String, ColumnStyle>> styles);
    }

    private static final Survey NO_SURVEY = (siblings, styles) -> {};

    private final Survey survey;
    private final Set<Object> told = new HashSet<>();
    private @Nullable Map<String, Set<ColumnStyle>> styles;
    private CsvFile.@Nullable Form firstForm;
    private List<String> firstColumns = List.of();
    private String firstName = "";

    Siblings(Survey survey) {
        this.survey = survey;
    }

    static Siblings none() {
        return new Siblings(NO_SURVEY);
    }

    boolean exist() {
        return !survey.equals(NO_SURVEY);
    }

    /** What the parts prove about a column, unless they contradict each other. Few tables need to ask. */
    ColumnStyle style(String column) {
        if (styles == null) {
            Map<String, Set<ColumnStyle>> found = new HashMap<>();
            survey.run(
                    this,
                    part -> part.forEach((name, style) -> found.computeIfAbsent(name, unused -> new HashSet<>())
                            .add(style)));
            styles = found;
        }
        return ColumnStyle.agreed(styles.getOrDefault(column, Set.of()));
    }

    /** The first header, for parts that were cut from one file and have none. */
    CsvFile.@Nullable Form firstForm() {
        return firstForm;
    }

    void offer(CsvFile.Form form) {
        firstForm = firstForm == null ? form : firstForm;
    }

    /** So that a thousand parts do not each make the same remark. */
    boolean isNews(Object topic) {
        return told.add(topic);
    }

    /** The rows of a part whose labels have another name would otherwise go unmeasured, and unnoticed. */
    void compare(String name, List<String> columns, Reading reading) {
        if (firstColumns.isEmpty()) {
            firstColumns = columns;
            firstName = name;
        }
        Roles roles = reading.roles();
        if (!roles.truth(columns).equals(roles.truth(firstColumns))) {
            throw new InputException(name + " and " + firstName + " are not parts of one table, since only one has a"
                    + " label or a loss. Their columns are " + Names.listed(columns) + ", and "
                    + Names.listed(firstColumns) + ". Keep labels and other files in a folder of their own.");
        }
        List<String> differing = Stream.concat(lacking(columns, firstColumns), lacking(firstColumns, columns))
                .toList();
        if (!differing.isEmpty() && isNews(differing)) {
            reading.notes().accept("its columns differ from those of " + firstName + " in " + Names.listed(differing));
        }
    }

    private static Stream<String> lacking(List<String> these, List<String> those) {
        Set<String> folded = these.stream().map(Names::fold).collect(Collectors.toSet());
        return those.stream().filter(name -> !folded.contains(Names.fold(name)));
    }
}
