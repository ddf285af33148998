package dev.ville.train;

import dev.ville.bounds.Inequality;
import dev.ville.engine.training.Trainer;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.RecipeKey;
import dev.ville.report.Figures;
import dev.ville.train.net.Batch;
import dev.ville.train.net.OffHeap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Refuses a job before it runs out of memory, which may end the process or any of its threads. The sizes are those of
 * the arrays that training holds at its peak, rounded up. A refusal changes no posterior, so no bound depends on them.
 */
final class Footprint {
    /** A collector needs the rest of the heap, and so do Kafka's clients and the metrics. */
    private static final double USABLE = 0.85;

    /** In {@link Hypotheses}: a number in a buffer that doubles, and the counts of a column and of a category. */
    private static final int NUMBER = 16;

    private static final int COLUMN = 500;
    private static final int CATEGORY = 110;

    /** An encoded input with its place, and the arrays that hold a sample's. */
    private static final int INPUT = 8;

    private static final int ROW = 100;

    /** A weight's prior, law, gradients and Adam's moments in floats, and two fitted laws in doubles. */
    private static final int WEIGHT = 128;

    /** The same for a Dirac or a Student law, which has no variances. */
    private static final int PLAIN_WEIGHT = 88;

    private static final int COCOB_WEIGHT = 24;
    private static final int CHECKPOINTS_WEIGHT = 40;

    /** A weight of one state of a Langevin chain: as kept, as scored and as written. */
    private static final int STATE_WEIGHT = 32;

    /** Floats for each row of a batch and each unit: its moments, draws, slopes, values and their gradients. */
    private static final int ARRAYS_PER_UNIT = 8;

    private static final int MEGABYTE = 1 << 20;

    /** The G1 collector rounds each large array up to whole regions, which in a small heap have a megabyte. */
    private static final long ROUNDING = 16L * MEGABYTE;

    private Footprint() {}

    /** What {@link Hypotheses} would hold after the first samples. Taking it needs under half of that. */
    private record Census(int samples, int columns, int categories, long bytes) {
        /** Stops when the bytes exceed the room. */
        static Census of(List<Example> examples, long room) {
            Set<String> columns = new HashSet<>();
            Set<Long> categories = new HashSet<>();
            long bytes = 0;
            int seen = 0;
            do {
                for (Map.Entry<String, Feature> feature :
                        examples.get(seen++).features().entrySet()) {
                    String name = feature.getKey();
                    bytes += columns.add(name) ? COLUMN + 2L * name.length() : 0;
                    if (!(feature.getValue() instanceof Feature.Category category)) {
                        bytes += NUMBER;
                    } else if (categories.add(
                            ((long) name.hashCode() << 32) + category.name().hashCode())) {
                        bytes += CATEGORY + 2L * category.name().length();
                    }
                }
            } while (seen < examples.size() && bytes <= room);
            return new Census(seen, columns.size(), categories.size(), bytes);
        }
    }

    /** Checks that the prior's samples, of which there are some, can be counted and scaled. */
    static void requireRoomToSurvey(List<Example> examples) throws Trainer.Unfit {
        long free = free();
        if (Census.of(examples, free).bytes() <= free) {
            return;
        }
        free = freeAfterCollecting();
        Census census = Census.of(examples, free);
        if (census.bytes() > free) {
            throw heap(
                    "looking through the prior's " + Figures.count(examples.size(), "sample") + ", whose first "
                            + Figures.count(census.samples()) + " hold " + Figures.count(census.columns(), "feature")
                            + " and "
                            + Figures.count(census.categories()) + " different categories,",
                    census.bytes() * examples.size() / census.samples(),
                    free,
                    "send fewer features, and no ids or free text among them");
        }
    }

    /** Checks that the model can be fitted to the samples, scored and written. */
    static void requireRoomToFit(Model model, Recipe recipe, List<Example> examples) throws Trainer.Unfit {
        int columns = model.encoder().columns().size();
        long rows = examples.stream()
                .mapToLong(example -> ROW
                        + (long) INPUT * Math.min(columns, example.features().size()))
                .sum();
        long units = (long) model.width() * model.depth() + model.target().outputs();
        long batch = (long) Float.BYTES * Batch.SIZE * (2L * model.inputs(0) + ARRAYS_PER_UNIT * units);
        // The search for a Lipschitz constant, or a Langevin chain, runs further networks.
        int networks = recipe.bound().form() == Inequality.Form.KL && recipe.law() != Recipe.Law.GIBBS ? 1 : 3;
        long weights = model.weights() * bytesPerWeight(model, recipe);
        long heap = rows + networks * batch + weights + Math.min(weights, ROUNDING);
        String job = "training " + Figures.count(model.weights(), "weight") + " on "
                + Figures.count(examples.size(), "sample") + " of " + Figures.count(columns, "feature");
        String remedy = recipe.depth() > 0 ? "lower its width or depth" : "send fewer features";
        if (heap > free()) {
            long free = freeAfterCollecting();
            if (heap > free) {
                throw heap(job, heap, free, remedy);
            }
        }
        // ND4J holds a copy of the batch, and of each weight's mean, variance and their gradients.
        long matrices = networks * (batch + 4L * Float.BYTES * model.weights());
        long room = OffHeap.room(heap);
        if (matrices > room) {
            throw new Trainer.Unfit(
                    Trainer.Limit.OFF_HEAP,
                    job + " needs about " + megabytes(matrices) + " off the heap, and ND4J's limits leave "
                            + megabytes(room) + ". Raise org.bytedeco.javacpp.maxbytes and"
                            + " org.bytedeco.javacpp.maxphysicalbytes in JAVA_OPTS, or " + remedy);
        }
    }

    private static long bytesPerWeight(Model model, Recipe recipe) {
        boolean plain = recipe.law() == Recipe.Law.DIRAC || recipe.law() == Recipe.Law.STUDENT;
        return (plain ? PLAIN_WEIGHT : WEIGHT)
                + (recipe.text(RecipeKey.OPTIMISER).equals("cocob") ? COCOB_WEIGHT : 0)
                + (recipe.bound() == Inequality.RADEMACHER ? CHECKPOINTS_WEIGHT : 0)
                + (recipe.law() == Recipe.Law.GIBBS ? (long) STATE_WEIGHT * GibbsFit.states(model.weights()) : 0);
    }

    private static Trainer.Unfit heap(String job, long needed, long free, String remedy) {
        // Some collectors keep a part of -Xmx to themselves.
        long enough = (long) ((Runtime.getRuntime().maxMemory() + (needed - free) / USABLE) * 1.1);
        long step = 64L * MEGABYTE;
        return new Trainer.Unfit(
                Trainer.Limit.HEAP,
                job + " needs about " + megabytes(needed) + " of heap, and " + megabytes(Math.max(0, free))
                        + " are free. Put -Xmx" + (enough / step + 1) * step / MEGABYTE
                        + "m in JAVA_OPTS, or lower the trainer's history, or " + remedy);
    }

    private static String megabytes(long bytes) {
        return Figures.count(bytes / MEGABYTE) + " MB";
    }

    /** Garbage counts as taken. */
    private static long free() {
        Runtime runtime = Runtime.getRuntime();
        return (long) (USABLE * runtime.maxMemory()) - runtime.totalMemory() + runtime.freeMemory();
    }

    private static long freeAfterCollecting() {
        System.gc();
        return free();
    }
}
