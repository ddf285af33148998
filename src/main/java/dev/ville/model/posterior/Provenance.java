package dev.ville.model.posterior;

import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What made a posterior. It holds no time, so the same job gives the same bytes.
 *
 * @param data null, like {@code run}, in a posterior of the first release
 * @param remarks whatever else is known, such as the job's cause and the prior's variance
 */
public record Provenance(@Nullable Data data, @Nullable Run run, Map<String, String> remarks) {
    /** The samples that training read: first the prior's, then the covered ones. */
    public record Data(String sha256, int priorSamples, int coveredSamples) {}

    /**
     * The software and its settings.
     *
     * @param ville its version
     */
    public record Run(
            String ville,
            String backend,
            Recipe recipe,
            int batchSize,
            int priorSteps,
            long priorSeed,
            int steps,
            long posteriorSeed) {}

    public Provenance {
        remarks = Map.copyOf(remarks);
    }

    public Provenance with(String remark, String value) {
        Map<String, String> more = new HashMap<>(remarks);
        more.put(remark, value);
        return new Provenance(data, run, more);
    }

    /** The run and the remarks as plain texts, by name. */
    public SortedMap<String, String> notes() {
        SortedMap<String, String> notes = new TreeMap<>(remarks);
        if (run != null) {
            run.recipe()
                    .given()
                    .forEach((key, value) -> notes.putIfAbsent(key.label().replace('-', '_'), value));
            notes.put("ville", run.ville());
            notes.put("backend", run.backend());
            notes.put("optimiser", run.recipe().text(RecipeKey.OPTIMISER));
            notes.put("batch_size", Integer.toString(run.batchSize()));
            notes.put("prior_steps", Integer.toString(run.priorSteps()));
            notes.put("prior_seed", Long.toString(run.priorSeed()));
            notes.put("steps", Integer.toString(run.steps()));
            notes.put("posterior_seed", Long.toString(run.posteriorSeed()));
        }
        return notes;
    }
}
