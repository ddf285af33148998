package dev.ville.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.cli.text.MonitorView;
import dev.ville.codec.OutputFormat;
import dev.ville.config.Names;
import dev.ville.error.InputException;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.TopicReader;
import dev.ville.model.UnusableRecord;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The latest status record of every monitor, whichever instance runs it. */
public final class Statuses implements AutoCloseable {
    private final NavigableMap<String, byte[]> latest = new TreeMap<>();
    private final TopicReader reader;

    public Statuses(Cluster cluster) {
        reader = new TopicReader(cluster, cluster.topics().status());
        reader.drain(latest::put, latest::remove);
    }

    /** Takes in what comes within a moment. */
    public void follow() {
        reader.poll(latest::put, latest::remove);
    }

    public List<MonitorView> all() {
        return names().stream().map(this::view).toList();
    }

    /** Parts of an earlier epoch are left out: a crash can come between a reset and their tombstones. */
    public MonitorView view(String monitor) {
        JsonNode whole = of(monitor);
        return new MonitorView(
                whole,
                latest.subMap(monitor + '\t', monitor + '\n').values().stream()
                        .map(Statuses::parse)
                        .filter(part -> part.path("epoch").equals(whole.path("epoch")))
                        .toList());
    }

    private List<String> names() {
        return latest.keySet().stream().filter(key -> key.indexOf('\t') < 0).toList();
    }

    public JsonNode of(String monitor) {
        byte[] bytes = latest.get(monitor);
        if (bytes == null) {
            throw new InputException("there is no monitor " + UnusableRecord.quote(monitor) + ". "
                    + (latest.isEmpty()
                            ? "None has had a sample yet."
                            : "Did you mean '" + Names.nearest(monitor, names()) + "'?"));
        }
        return parse(bytes);
    }

    /** A monitor that is not running cannot say that it has gone stale, so its last record is judged by its age. */
    private static JsonNode parse(byte[] bytes) {
        return OutputFormat.parseStatus(bytes, Instant.now());
    }

    @Override
    public void close() {
        reader.close();
    }
}
