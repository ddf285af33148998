package dev.ville.model;

import org.jspecify.annotations.Nullable;

/** The one text under which a sample is known. An id's own {@code #} is doubled, so a single one starts the row's number. */
public final class Ids {
    private Ids() {}

    /** Row 0 goes by the id alone, so that the label of a request with one row needs no number. */
    public static String of(String id, @Nullable String row) {
        return former(id.replace("#", "##"), row == null ? null : row.replace("#", "%23"));
    }

    /** Format 1 did not double. */
    public static String former(String id, @Nullable String row) {
        return row == null || row.equals("0") ? id : id + "#" + row;
    }

    /** For an event whose id another source has used. */
    public static String ofSource(String id, String source) {
        return id + "#@" + source.replace("#", "%23");
    }

    public static boolean hasRow(String id) {
        return id.indexOf('#') >= 0 && id.replace("##", "").indexOf('#') >= 0;
    }

    /** For a message, such as {@code 'a17', row 2}. */
    public static String quote(String id) {
        int mark = hasRow(id) ? id.lastIndexOf('#') : id.length();
        return UnusableRecord.quote(id.substring(0, mark).replace("##", "#"))
                + (mark < id.length()
                        ? ", row "
                                + UnusableRecord.quote(id.substring(mark + 1)).replace("'", "")
                        : "");
    }
}
