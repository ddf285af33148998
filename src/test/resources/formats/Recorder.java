import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.Json;
import dev.ville.codec.OutputFormat;
import dev.ville.codec.PosteriorFormat;
import dev.ville.codec.StateFormat;
import dev.ville.codec.TrainingFormat;
import dev.ville.engine.Rig;
import dev.ville.model.Posteriors;
import dev.ville.model.UnusableRecord;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Made 1-lives.json.gz: states of format 1, further events, and what the release said to them. It runs on the test class
 * path of commit 54141a7, as {@code java -cp … Recorder.java 1.json.gz 1-lives.json.gz 1}. The last argument is the number
 * of seeds for each configuration.
 */
public class Recorder {
    static final String OF_FIXTURE =
            "threshold: 0.2, window: 100, trainer: {every: 200}, segment-by: [country], labels: {wait: 1m, missing: worst-case}";
    static final List<String> SETTINGS = List.of(
            "threshold: 0.3, window: 50",
            "threshold: 0.3, window: 50, alarm: fast, stale-after: 20s, segment-by: [country, plan], max-segments: 3, id-horizon: 2m, labels: {wait: 30s}",
            "threshold: 0.3, window: 50, champion: v2, delta: 0.01, labels: {wait: 40s, order: prediction, missing: worst-case}",
            "loss: false-discovery-rate, threshold: 0.3, window: 50, cutoff: 0.4, labels: {wait: 30s, missing: {label: 0}}",
            "loss: miss-rate, positive-class: 0, window: 50, segment-by: country, labels: {wait: 30s, missing: worst-case}",
            "loss: absolute, threshold: 0.3, window: 50, segment-by: country",
            "loss: squared, rms-limit: 0.6, threshold: 0.3, window: 50, labels: {wait: 30s, order: prediction}",
            "loss: given, max-loss: 2, clip: 0.8, threshold: 0.3, window: 50, labels: {wait: 30s, missing: worst-case}",
            "loss: log, threshold: 0.9, window: 50, segment-by: plan, trainer: {every: 150, history: 400, model: mlp, width: 4}, labels: {wait: 30s}",
            "loss: margin, alpha: 3, window: 50, trainer: {every: 150}",
            "loss: brier, threshold: 0.2, window: 50, labels: {wait: 30s, order: prediction, missing: {label: 1}}");

    public static void main(String[] args) throws Exception {
        ArrayNode lives = Json.MAPPER.createArrayNode();
        Map<String, byte[]> fixture = Json.MAPPER.readValue(
                new GZIPInputStream(new FileInputStream(args[0])), new TypeReference<Map<String, byte[]>>() {});
        var old = new Rig(OF_FIXTURE);
        fixture.forEach((name, bytes) -> {
            if (name.startsWith("entry ")) {
                old.entries.put(name.substring("entry ".length()), bytes);
            } else if (name.startsWith("posterior ")) {
                old.put(PosteriorFormat.read(bytes));
            }
        });
        old.monitor = StateFormat.read("m", fixture.get("state"), old.around);
        record(lives.addObject(), OF_FIXTURE, old, fixture.get("state"), new Random(0), 700);
        for (int seed = 0; seed < Integer.parseInt(args[2]) * SETTINGS.size(); seed++) {
            String settings = SETTINGS.get(seed % SETTINGS.size());
            var rig = new Rig(settings);
            var random = new Random(seed);
            live(rig, random, 0, 900, Json.MAPPER.createArrayNode());
            record(lives.addObject(), settings, rig, new StateFormat().write(rig.monitor), random, 900);
        }
        try (var out = new GZIPOutputStream(new FileOutputStream(args[1]))) {
            Json.MAPPER.writeValue(out, lives);
        }
    }

    static void record(ObjectNode life, String settings, Rig rig, byte[] state, Random random, int from) {
        life.put("settings", settings).put("state", state);
        rig.entries.forEach(life.putObject("entries")::put);
        ArrayNode posteriors = life.putArray("posteriors");
        rig.stored.values().forEach(candidate -> posteriors.add(PosteriorFormat.write(candidate)));
        add(life.putArray("before"), OutputFormat.statuses(rig.monitor.status()));
        List.of(rig.bounds, rig.alerts, rig.jobs, rig.examples).forEach(List::clear);
        live(rig, random, from, from + 400, life.putArray("events"));
        add(life.putArray("after"), OutputFormat.statuses(rig.monitor.status()));
        add(life.putArray("alerts"), rig.alerts.stream().map(OutputFormat::alert).toList());
        add(life.putArray("jobs"), rig.jobs.stream().map(TrainingFormat::write).toList());
        add(life.putArray("examples"), rig.examples.stream().limit(30).map(each -> TrainingFormat.write("m", each, 400)).toList());
        ArrayNode losses = life.putArray("losses");
        rig.bounds.forEach(bound -> losses.add(bound.name().text() + " " + bound.series().n() + " " + bound.loss()));
    }

    static void add(ArrayNode array, List<byte[]> records) {
        records.forEach(record -> array.add(OutputFormat.parse(record)));
    }

    static void live(Rig rig, Random random, int from, int to, ArrayNode events) {
        int answered = 0;
        for (int t = from; t < to; t++) {
            ObjectNode event = events.addObject().put("second", t);
            rig.now = Rig.START.plusSeconds(t);
            if (rig.jobs.size() > answered) {
                answered = rig.jobs.size();
                if (rig.jobs.get(answered - 1).lastIndex() > 100) {
                    var candidate = Posteriors.answering(rig.jobs.get(answered - 1), 0.5);
                    event.put("posterior", new String(PosteriorFormat.write(candidate), UTF_8));
                    rig.monitor.activate(candidate);
                }
            }
            if (t == 60) {
                rig.monitor.startEpoch("new model", rig.now);
            }
            String record = record(random, t);
            event.put("record", record);
            try {
                rig.send(record);
            } catch (UnusableRecord e) {
                event.put("rejected", e.reason().label());
            }
            rig.pass(Duration.ZERO);
        }
    }

    /** Predictions, labels, both, requests and nonsense. The model is bad from second 780 to 1,000. */
    static String record(Random random, int t) {
        int kind = random.nextInt(20);
        int id = t + (kind < 6 ? random.nextInt(-45, 5) : random.nextInt(-3, 3));
        String features = "'x': " + random.nextInt(-3, 4) + ", 'country': 'c" + random.nextInt(3) + "', 'plan': 'p" + random.nextInt(2) + "'";
        if (kind == 19) {
            return "{'specversion': '1.0', 'id': '" + id + "', 'type': 'org.kubeflow.serving.inference.request',"
                    + " 'data': {'instances': [{" + features + "}]}}";
        }
        List<String> fields = new ArrayList<>();
        if (random.nextInt(15) > 0) {
            fields.add("'id': " + id);
        }
        if (random.nextInt(3) == 0) {
            fields.add("'time': " + (Rig.START.getEpochSecond() + t - random.nextInt(40)));
        }
        if (kind < 6 || kind > 11) {
            fields.add(random.nextInt(6) == 0 ? "'loss': " + random.nextInt(2) : "'label': " + (random.nextInt(50) == 0 ? "'x'" : random.nextInt(8) == 0 ? 0 : 1));
        }
        if (kind >= 6) {
            double error = t > 780 && t < 1000 ? 0.8 : 0.05;
            fields.add("'features': {" + features + "}");
            if (random.nextInt(5) > 0) {
                fields.add(output(random, error, !fields.toString().contains("loss")));
            }
            if (random.nextInt(3) == 0) {
                fields.add("'predictions': {" + (random.nextBoolean() ? "'champion': {" + output(random, error, true) + "}, " : "")
                        + "'v" + (t > 850 ? random.nextInt(2, 4) : 2) + "': {" + output(random, 0.2, true) + "}}");
            }
        }
        return "{" + String.join(", ", fields) + "}";
    }

    static String output(Random random, double error, boolean mayGiveLoss) {
        boolean wrong = random.nextDouble() < error;
        double p = random.nextInt(60) == 0 ? 1.5 : wrong ? 0.25 : 0.875;
        String probability = random.nextInt(4) == 0 ? "{'0': " + (1 - p) + ", '1': " + p + "}" : Double.toString(p);
        return "'prediction': " + (wrong ? 0 : 1) + ", 'probability': " + probability
                + (mayGiveLoss && random.nextInt(3) == 0 ? ", 'loss': " + (wrong ? 1 : 0) : "");
    }
}
