import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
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
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Made 1-sequels.json.gz: for each state of 1-lives.json.gz, those of its events that the release read rightly, and what it
 * said to them. It runs on the test class path of commit 54141a7, as {@code java -cp … Sequels.java 1-lives.json.gz
 * 1-sequels.json.gz}.
 *
 * <p>Left out are the records that the release rejected, which are holes now, and those in which the champion has no
 * output, which it gave neither to the other models nor, beside a trainer, to the worst case. The clock ticks only at the
 * end, since the release ended waits too soon in a lull.
 */
public class Sequels {
    public static void main(String[] args) throws Exception {
        ArrayNode sequels = Json.MAPPER.createArrayNode();
        for (JsonNode life : Json.MAPPER.readTree(new GZIPInputStream(new FileInputStream(args[0])))) {
            var rig = new Rig(life.get("settings").asText());
            for (var entry : life.get("entries").properties()) {
                rig.entries.put(entry.getKey(), entry.getValue().binaryValue());
            }
            for (JsonNode posterior : life.get("posteriors")) {
                rig.put(PosteriorFormat.read(posterior.binaryValue()));
            }
            rig.monitor = StateFormat.read("m", life.get("state").binaryValue(), rig.around);
            record(sequels.addObject(), life, rig);
        }
        try (var out = new GZIPOutputStream(new FileOutputStream(args[1]))) {
            Json.MAPPER.writeValue(out, sequels);
        }
    }

    static void record(ObjectNode sequel, JsonNode life, Rig rig) throws Exception {
        ArrayNode events = sequel.putArray("events");
        int answered = 0;
        for (JsonNode original : life.get("events")) {
            ObjectNode event = events.addObject().put("second", original.get("second").asLong());
            rig.now = Rig.START.plusSeconds(original.get("second").asLong());
            if (rig.jobs.size() > answered) {
                answered = rig.jobs.size();
                var candidate = Posteriors.answering(rig.jobs.get(answered - 1), 0.5);
                event.put("posterior", new String(PosteriorFormat.write(candidate), UTF_8));
                rig.monitor.activate(candidate);
            }
            String record = original.get("record").asText();
            JsonNode fields = Json.MAPPER.readTree(record.replace('\'', '"'));
            boolean needsChampion = fields.has("predictions")
                    || (fields.has("features") && life.get("settings").asText().matches(".*trainer.*worst-case.*"));
            if (!record.contains("1.5") && (!needsChampion || hasChampion(fields, life))) {
                try {
                    rig.send(record);
                    event.put("record", record);
                } catch (UnusableRecord e) {
                    // It has changed nothing.
                }
            }
        }
        rig.pass(Duration.ofSeconds(100));
        add(sequel.putArray("after"), OutputFormat.statuses(rig.monitor.status()));
        add(sequel.putArray("alerts"), rig.alerts.stream().map(OutputFormat::alert).toList());
        add(sequel.putArray("jobs"), rig.jobs.stream().map(TrainingFormat::write).toList());
        add(sequel.putArray("examples"), rig.examples.stream().limit(30).map(each -> TrainingFormat.write("m", each, 400)).toList());
        ArrayNode losses = sequel.putArray("losses");
        rig.bounds.forEach(bound -> losses.add(bound.name().text() + " " + bound.series().n() + " " + bound.loss()));
    }

    static boolean hasChampion(JsonNode fields, JsonNode life) {
        return fields.has(life.get("settings").asText().contains("loss: given") ? "loss" : "prediction");
    }

    static void add(ArrayNode array, List<byte[]> records) {
        records.forEach(record -> array.add(OutputFormat.parse(record)));
    }
}
