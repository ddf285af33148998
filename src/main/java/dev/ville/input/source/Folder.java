package dev.ville.input.source;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Lists the files of a folder and of all the folders in it. Links are followed, and no file is listed twice. */
public final class Folder {
    private final List<Part> parts = new ArrayList<>();
    private final Set<Path> seen = new HashSet<>();
    private final List<String> repeats = new ArrayList<>();

    /** They wait until last, so that a file goes by its own path, which may hold columns. */
    private final Deque<Map.Entry<String, Path>> links = new ArrayDeque<>();

    private Folder() {}

    /** The parts of its table, in order. {@code notes} hears of what is passed over and could hold rows. */
    public static List<Part> parts(Path root, Consumer<String> notes) throws IOException {
        Path real = root.toRealPath();
        refuseInsideTable(real);
        var folder = new Folder();
        folder.seen.add(real);
        folder.addChildren("", root);
        while (!folder.links.isEmpty()) {
            Map.Entry<String, Path> link = folder.links.remove();
            if (Files.isDirectory(link.getValue())
                    && real.startsWith(link.getValue().toRealPath())) {
                folder.repeats.add(link.getKey());
            } else {
                folder.add(link.getKey(), link.getValue());
            }
        }
        Listing.passedOver(folder.repeats, "a link that leads to the same files again", notes);
        return Listing.table(folder.parts, notes);
    }

    /** A partition of such a table, and Iceberg's {@code data}, hold stale files as the whole does. */
    private static void refuseInsideTable(Path folder) throws IOException {
        Path parent = folder.getParent();
        if (parent != null && String.valueOf(folder.getFileName()).matches("data|.+=.*")) {
            TableLogs.refuse(Stream.of("_delta_log", ".hoodie")
                    .filter(log -> Files.isDirectory(parent.resolve(log)))
                    .toList());
            Path metadata = parent.resolve("metadata");
            if (Files.isDirectory(metadata) && Files.isReadable(metadata)) {
                TableLogs.refuse(children(metadata).stream()
                        .map(file -> "metadata/" + file.getFileName())
                        .toList());
            }
            refuseInsideTable(parent);
        }
    }

    private void addChildren(String prefix, Path folder) throws IOException {
        for (Path child : children(folder)) {
            String name = child.getFileName().toString();
            if (Listing.isHidden(name)) {
                parts.add(part(prefix + name, child));
            } else if (Files.isSymbolicLink(child)) {
                links.add(Map.entry(prefix + name, child));
            } else {
                add(prefix + name, child);
            }
        }
    }

    private void add(String name, Path path) throws IOException {
        if (!Files.isDirectory(path) && !Files.isRegularFile(path)) {
            throw new IOException(name + " in it is " + (Files.exists(path) ? "no ordinary file" : "a broken link"));
        }
        if (!seen.add(path.toRealPath())) {
            repeats.add(name);
        } else if (Files.isDirectory(path)) {
            addChildren(name + "/", path);
        } else {
            parts.add(part(name, path));
        }
    }

    private static Part part(String name, Path path) {
        return new Part(name, path, () -> Files.newInputStream(path));
    }

    private static List<Path> children(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.sorted().toList();
        } catch (AccessDeniedException e) {
            throw new IOException("there is no permission to read " + folder, e);
        }
    }
}
