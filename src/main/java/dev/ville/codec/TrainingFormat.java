package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.engine.training.Job;
import dev.ville.error.FormatException;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.posterior.Recipe;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The samples and jobs that a monitor sends to the trainer.
 *
 * <p>The topic is compacted. A sample's key is {@code monitor#slot}, where the slot is its index modulo the history, and
 * a job's is {@code monitor#job}. A monitor's last samples and last job so stay however long it is quiet.
 */
public final class TrainingFormat {
    private static final int FORMAT = 1;
    private static final char SEPARATOR = '#';

    /** A record of the topic. */
    public sealed interface Item {}

    public record SampleItem(String monitor, int history, Example example) implements Item {}

    public record JobItem(Job job) implements Item {}

    private TrainingFormat() {}

    public static String key(String monitor, Example example, int history) {
        return slotKey(monitor, example.index() % history);
    }

    public static String slotKey(String monitor, long slot) {
        return monitor + SEPARATOR + slot;
    }

    public static String key(Job job) {
        return jobKey(job.monitor());
    }

    /** A tombstone under this key says that the monitor was deleted. */
    public static String jobKey(String monitor) {
        return monitor + SEPARATOR + "job";
    }

    public static boolean isJobKey(String key) {
        return key.endsWith(jobKey(""));
    }

    public static String monitorOf(String key) {
        return key.substring(0, key.lastIndexOf(SEPARATOR));
    }

    public static byte[] write(String monitor, Example example, int history) {
        return Json.record(FORMAT, out -> {
            out.name("monitor").value(monitor);
            out.name("history").value(history);
            out.name("index").value(example.index());
            out.name("label").value(example.label());
            if (example.width() > 0) {
                out.name("width").value(example.width());
            }
            out.name("features").beginObject();
            for (Map.Entry<String, Feature> entry : example.features().entrySet()) {
                if (entry.getValue() instanceof Feature.Numeric number) {
                    out.name(entry.getKey()).value(number.value());
                } else if (entry.getValue() instanceof Feature.Category category) {
                    out.name(entry.getKey()).value(category.name());
                }
            }
            out.endObject();
        });
    }

    public static byte[] write(Job job) {
        return Json.record(FORMAT, out -> {
            out.name("monitor").value(job.monitor());
            out.name("history").value(job.history());
            out.name("job").value(job.version());
            out.name("first_useful").value(job.firstUseful());
            out.name("last_index").value(job.lastIndex());
            out.name("cause").value(job.cause());
            out.name("delta").value(job.delta());
            out.name("block").value(job.block());
            out.name("recipe").value(job.recipe().texts());
            LossFormat.write(out, job.loss());
        });
    }

    public static Item read(byte[] bytes) {
        JsonNode node = Json.parse("training record", bytes, FORMAT);
        String monitor = Json.text(node, "monitor");
        int history = Json.smallWhole(node, "history");
        if (node.has("job")) {
            try {
                return new JobItem(new Job(
                        monitor,
                        Json.whole(node, "job"),
                        Json.whole(node, "first_useful"),
                        Json.whole(node, "last_index"),
                        history,
                        LossFormat.read(node),
                        Json.number(node, "delta"),
                        Recipe.parse(Json.array(node, "recipe")
                                .valueStream()
                                .map(JsonNode::asText)
                                .toList()),
                        Json.smallWhole(node, "block"),
                        Json.text(node, "cause")));
            } catch (IllegalArgumentException e) {
                throw new FormatException("job", e);
            }
        }
        Map<String, Feature> features = new LinkedHashMap<>();
        node.path("features")
                .forEachEntry((name, value) -> features.put(
                        name,
                        value.isNumber()
                                ? new Feature.Numeric(value.doubleValue())
                                : new Feature.Category(value.asText())));
        return new SampleItem(
                monitor,
                history,
                new Example(
                        Json.whole(node, "index"),
                        features,
                        Json.text(node, "label"),
                        node.path("width").intValue()));
    }
}
