package dev.ville.input.source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Folders in which a log says which files count. Their other files hold rows that were deleted, or are there twice. */
final class TableLogs {
    private static final int LARGEST_MARKER = 16 << 20;

    private static final Map<String, Pattern> FORMATS = Map.of(
            "a Delta Lake", Pattern.compile("(^|/)_delta_log(/|$)"),
            "a Hudi", Pattern.compile("(^|/)\\.hoodie(/|$|_partition_metadata)"),
            "an Iceberg", Pattern.compile("(^|/)metadata/[^/]*\\.metadata\\.json"));

    /** Databricks puts a transaction's number in the names of its markers and of its files. */
    private static final Pattern COMMITTED = Pattern.compile("(.*/|)_committed_\\d+");

    private static final Pattern WRITTEN = Pattern.compile("(.*/|)[^/]*-tid-(\\d+)-[^/]*");
    private static final Pattern REMOVED = Pattern.compile("\"removed\"\\s*:\\s*\\[([^]]*)");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]+)\"");

    private TableLogs() {}

    static void refuse(List<String> names) throws IOException {
        for (Map.Entry<String, Pattern> format : FORMATS.entrySet()) {
            if (names.stream().anyMatch(format.getValue().asPredicate())) {
                throw new IOException("it holds " + format.getKey() + " table's files, among which are rows that were"
                        + " deleted or replaced; export the table as Parquet or CSV");
            }
        }
    }

    /** The files of a Databricks job that failed, and those that a later job replaced. */
    static Set<String> uncommitted(List<Part> all) throws IOException {
        Set<String> names = all.stream().map(Part::name).collect(Collectors.toCollection(HashSet::new));
        Set<String> stale = new TreeSet<>();
        for (Part part : all) {
            Matcher committed = COMMITTED.matcher(part.name());
            Matcher written = WRITTEN.matcher(part.name());
            if (committed.matches()) {
                removedBy(part).forEach(name -> stale.add(committed.group(1) + name));
            } else if (written.matches()
                    && !part.name().endsWith(".crc")
                    && names.contains(written.group(1) + "_started_" + written.group(2))
                    && !names.contains(written.group(1) + "_committed_" + written.group(2))) {
                stale.add(part.name());
            }
        }
        stale.retainAll(names);
        return stale;
    }

    private static List<String> removedBy(Part marker) throws IOException {
        try (InputStream in = marker.bytes().get()) {
            Matcher list = REMOVED.matcher(new String(in.readNBytes(LARGEST_MARKER), StandardCharsets.UTF_8));
            return list.find()
                    ? QUOTED.matcher(list.group(1))
                            .results()
                            .map(name -> name.group(1))
                            .toList()
                    : List.of();
        }
    }
}
