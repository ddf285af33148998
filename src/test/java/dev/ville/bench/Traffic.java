package dev.ville.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.SplittableRandom;
import java.util.UUID;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Seeded samples for some monitors in turn. The served model errs on a tenth of them. */
class Traffic {
    final int monitors;
    private final int features;
    private final boolean ids;
    private final SplittableRandom random = new SplittableRandom(1);
    private long count;

    /** How many samples have had a positive label, a positive prediction, and either, all added up. */
    private long positives;

    Traffic(int monitors, int features, boolean ids) {
        this.monitors = monitors;
        this.features = features;
        this.ids = ids;
    }

    /** How many samples have been complete, each of which gets a bound record. */
    long count() {
        return count;
    }

    /** How many bound records recall, precision and F1 have had to write. */
    long positives() {
        return positives;
    }

    ProducerRecord<String, byte[]> next(String topic) {
        String monitor = "model-" + count % monitors;
        var json = new StringBuilder("{\"monitor\":\"").append(monitor).append("\",");
        if (ids) {
            json.append("\"id\":\"")
                    .append(new UUID(random.nextLong(), random.nextLong()))
                    .append("\",");
        }
        json.append("\"time\":").append(System.currentTimeMillis()).append(",\"features\":[");
        long sum = 0;
        for (int i = 0; i < features; i++) {
            int value = random.nextInt(-9999, 10_000);
            sum += value;
            json.append(i == 0 ? "" : ",").append(value / 1000.0);
        }
        int label = sum > 0 ? 1 : 0;
        int prediction = random.nextInt(10) == 0 ? 1 - label : label;
        json.append("],\"prediction\":")
                .append(prediction)
                .append(",\"label\":")
                .append(label)
                .append('}');
        positives += label + prediction + (label | prediction);
        count++;
        return new ProducerRecord<>(topic, monitor, json.toString().getBytes(UTF_8));
    }
}
