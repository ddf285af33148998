package dev.ville.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Predictions with random ids, each followed by the label of an earlier one, drawn at random from the 100,000 that wait. */
final class LateLabels extends Traffic {
    private static final int WAITING = 100_000;

    private final SplittableRandom random = new SplittableRandom(2);
    private final List<ProducerRecord<String, byte[]>> labels = new ArrayList<>();
    private long labelled;

    LateLabels(int monitors) {
        super(monitors, 2, true);
    }

    @Override
    long count() {
        return labelled;
    }

    @Override
    ProducerRecord<String, byte[]> next(String topic) {
        if (labels.size() > WAITING) {
            labelled++;
            Collections.swap(labels, random.nextInt(labels.size()), labels.size() - 1);
            return labels.remove(labels.size() - 1);
        }
        ProducerRecord<String, byte[]> whole = super.next(topic);
        String json = new String(whole.value(), UTF_8);
        String monitorAndId = json.substring(1, json.indexOf(",\"time\""));
        int label = json.indexOf(",\"label\"");
        labels.add(record(whole, "{" + json.substring(label + 1, json.length() - 1) + "," + monitorAndId + "}"));
        return record(whole, json.substring(0, label) + "}");
    }

    private static ProducerRecord<String, byte[]> record(ProducerRecord<String, byte[]> whole, String json) {
        return new ProducerRecord<>(whole.topic(), whole.key(), json.getBytes(UTF_8));
    }
}
