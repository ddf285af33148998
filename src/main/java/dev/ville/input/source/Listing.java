package dev.ville.input.source;

import dev.ville.model.UnusableRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Picks, from the files of a folder or an archive, those that make up its table. */
final class Listing {
    private static final int MOST_NAMED = 5;

    /** These never hold rows, so they go unmentioned. */
    private static final Pattern MARKER = Pattern.compile(
            "_SUCCESS.*|_(committed|started)_.*|_(common_)?metadata|.*\\.crc|.*_\\$folder\\$|__MACOSX|\\._.*|\\.DS_Store"
                    + "|~\\$.*|\\.~lock\\..*|Thumbs\\.db|desktop\\.ini|\\.(git(keep|ignore|attributes)?|keep)");

    /** As Spark has it, which also passes over a file that Hadoop is still copying. */
    private static final Pattern HIDDEN = Pattern.compile("\\..*|_[^=]*|.*\\._COPYING_");

    private static final Pattern DOCUMENT = Pattern.compile(
            "(?i)(readme|licen[cs]e|notice|changelog)(\\.(md|txt|rst))?|(.*[-_.])?manifest(\\.json|\\.csv)?|(md5|sha\\d+)sums"
                    + "|.*\\.(md5|sha\\d+|metadata|py|ipynb|r|sh|sql|ya?ml|toml|html?|pdf|docx?|pptx?|png|jpe?g|gif|svg)");

    private Listing() {}

    /** Whether all that lies under a folder of this name is passed over. */
    static boolean isHidden(String name) {
        return MARKER.matcher(name).matches() || HIDDEN.matcher(name).matches();
    }

    /** The table's parts in natural order. {@code notes} hears of whatever else could hold rows. */
    static List<Part> table(List<Part> all, Consumer<String> notes) throws IOException {
        TableLogs.refuse(all.stream().map(Part::name).toList());
        Set<String> uncommitted = TableLogs.uncommitted(all);
        List<Part> parts = new ArrayList<>();
        Set<String> hidden = new TreeSet<>();
        Set<String> documents = new TreeSet<>();
        for (Part part : all) {
            List<String> segments = part.segments();
            int shown =
                    (int) segments.stream().takeWhile(each -> !isHidden(each)).count();
            if (shown < segments.size()) {
                if (!MARKER.matcher(segments.get(shown)).matches()) {
                    hidden.add(String.join("/", segments.subList(0, shown + 1)));
                }
            } else if (DOCUMENT.matcher(segments.get(shown - 1)).matches()) {
                documents.add(part.name());
            } else if (!uncommitted.contains(part.name())) {
                parts.add(part);
            }
        }
        passedOver(hidden, "hidden or temporary", notes);
        passedOver(documents, "not a table, by its name", notes);
        passedOver(uncommitted, "removed or never committed by Databricks", notes);
        if (parts.isEmpty()) {
            throw new IOException("it holds no file of samples");
        }
        return parts.stream()
                .map(part -> Map.entry(new NaturalOrder(part.name()), part))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
    }

    static void passedOver(Collection<String> names, String why, Consumer<String> notes) {
        if (!names.isEmpty()) {
            notes.accept("passed over as " + why + ": "
                    + names.stream()
                            .limit(MOST_NAMED)
                            .map(UnusableRecord::quote)
                            .collect(Collectors.joining(", "))
                    + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : ""));
        }
    }
}
