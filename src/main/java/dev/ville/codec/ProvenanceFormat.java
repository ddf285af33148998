package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.model.posterior.Provenance;
import dev.ville.model.posterior.Recipe;
import java.util.HashMap;
import java.util.Map;

/** The {@code training} field of a posterior or a certified model, and the notes that repeat it as plain texts. */
final class ProvenanceFormat {
    private ProvenanceFormat() {}

    static void writeNotes(JsonWriter out, Provenance provenance) {
        out.beginObject();
        provenance.notes().forEach((name, text) -> out.name(name).value(text));
        out.endObject();
    }

    /** Seeds are texts, since many readers of JSON lose the last digits of so large a number. */
    static void write(JsonWriter out, Provenance provenance) {
        Provenance.Data data = provenance.data();
        Provenance.Run run = provenance.run();
        if (data == null || run == null) {
            return;
        }
        out.name("training").beginObject();
        out.name("data_sha256").value(data.sha256());
        out.name("prior_samples").value(data.priorSamples());
        out.name("covered_samples").value(data.coveredSamples());
        out.name("ville").value(run.ville());
        out.name("backend").value(run.backend());
        out.name("recipe").value(run.recipe().texts());
        out.name("batch_size").value(run.batchSize());
        out.name("prior_steps").value(run.priorSteps());
        out.name("prior_seed").value(Long.toString(run.priorSeed()));
        out.name("steps").value(run.steps());
        out.name("posterior_seed").value(Long.toString(run.posteriorSeed()));
        out.endObject();
    }

    static Provenance read(JsonNode parent, JsonNode notes) {
        Map<String, String> remarks = new HashMap<>();
        notes.forEachEntry((name, text) -> remarks.put(name, text.asText()));
        if (!parent.has("training")) {
            return new Provenance(null, null, remarks);
        }
        JsonNode node = parent.path("training");
        return new Provenance(
                new Provenance.Data(
                        Json.text(node, "data_sha256"),
                        Json.smallWhole(node, "prior_samples"),
                        Json.smallWhole(node, "covered_samples")),
                new Provenance.Run(
                        Json.text(node, "ville"),
                        Json.text(node, "backend"),
                        Recipe.parse(Json.texts(node, "recipe")),
                        Json.smallWhole(node, "batch_size"),
                        Json.smallWhole(node, "prior_steps"),
                        Long.parseLong(Json.text(node, "prior_seed")),
                        Json.smallWhole(node, "steps"),
                        Long.parseLong(Json.text(node, "posterior_seed"))),
                remarks);
    }
}
