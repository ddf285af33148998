package dev.ville.kafka.client;

import dev.ville.codec.OutputFormat;
import dev.ville.codec.OutputReader;
import dev.ville.codec.PublishedStatus;
import dev.ville.config.Names;
import dev.ville.error.InputException;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Backlog;
import dev.ville.report.BoundRecord;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The latest status of every monitor, whichever instance runs it. Asking for a record that cannot be read throws
 * {@link FormatException}.
 */
public final class Statuses implements AutoCloseable {
    private final NavigableMap<String, byte[]> latest = new TreeMap<>();
    private final TopicReader reader;

    private final Function<String, @Nullable Backlog> backlogs;

    /** For a reader of figures, who needs no verdict. */
    public Statuses(Cluster cluster) {
        this(cluster, monitor -> null);
    }

    /** The verdicts allow for these backlogs, which must have been measured before. */
    public Statuses(Cluster cluster, Function<String, @Nullable Backlog> backlogs) {
        this.backlogs = backlogs;
        reader = new TopicReader(cluster, cluster.topics().status(), new NewestOfKey());
        reader.drain(latest::put, latest::remove);
    }

    /** Takes in what comes within a moment. */
    public void follow() {
        reader.poll(latest::put, latest::remove);
    }

    /** In order of name. */
    public List<PublishedStatus> all() {
        return names().stream().map(this::withParts).toList();
    }

    public PublishedStatus withParts(String monitor) {
        return new PublishedStatus(
                record(monitor),
                latest.subMap(monitor + '\t', monitor + '\n').values(),
                Instant.now(),
                backlogs.apply(monitor));
    }

    /** The figures of the monitor's own series. */
    public BoundRecord bound(String monitor) {
        return OutputReader.bound(record(monitor));
    }

    public List<String> names() {
        return latest.keySet().stream()
                .filter(key -> !OutputFormat.isKeyOfPart(key))
                .toList();
    }

    private byte[] record(String monitor) {
        byte[] bytes = latest.get(monitor);
        if (bytes == null) {
            throw unknown(monitor);
        }
        return bytes;
    }

    /** The refusal of a name that no monitor has. */
    public InputException unknown(String monitor) {
        return new InputException("there is no monitor " + UnusableRecord.quote(monitor) + ". "
                + (latest.isEmpty()
                        ? "None has had a sample yet."
                        : "Did you mean '" + Names.nearest(monitor, names()) + "'?"));
    }

    @Override
    public void close() {
        reader.close();
    }
}
