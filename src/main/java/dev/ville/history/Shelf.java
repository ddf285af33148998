package dev.ville.history;

import dev.ville.report.Figures;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The folder that holds a process's histories. When they outgrow their room the largest is given up, so that one
 * monitor cannot crowd out the others. Not safe for use by several threads.
 */
public final class Shelf implements AutoCloseable {
    private final Path folder;
    private final long room;
    private final Set<History> histories = new LinkedHashSet<>();
    private long bytes;

    /** It takes at most half the space that is free now, as others need the disk too. */
    public Shelf(Path folder) {
        this(folder, folder.toFile().getUsableSpace() / 2);
    }

    Shelf(Path folder, long room) {
        this.folder = folder;
        this.room = room;
    }

    /** Java's folder for temporary files. */
    public static Path usualFolder() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }

    /** An empty history. */
    public History open() {
        var history = new History(this);
        histories.add(history);
        return history;
    }

    Path folder() {
        return folder;
    }

    void grow(long more) {
        bytes += more;
    }

    void makeRoom() {
        while (bytes > room) {
            Collections.max(histories, Comparator.comparingLong(History::bytes))
                    .lose("the monitors' samples outgrew their " + Figures.count(room >> 20) + " MB in " + folder
                            + ", which is half its free space, and this monitor had the most");
        }
    }

    void remove(History history) {
        histories.remove(history);
    }

    public int monitors() {
        return histories.size();
    }

    public long samples() {
        return histories.stream().mapToLong(History::size).sum();
    }

    /** What the files take. */
    public long bytes() {
        return bytes;
    }

    @Override
    public void close() {
        List.copyOf(histories).forEach(History::close);
    }
}
