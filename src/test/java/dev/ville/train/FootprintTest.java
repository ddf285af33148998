package dev.ville.train;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Jvm;
import dev.ville.codec.PosteriorFormat;
import dev.ville.codec.PosteriorParts;
import dev.ville.codec.TrainingFormat;
import dev.ville.engine.training.Job;
import dev.ville.engine.training.Trainer;
import dev.ville.history.History;
import dev.ville.history.Shelf;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.Recipe;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In a small heap, and in a process that ends if it runs out, as the images' do. */
class FootprintTest {
    private static final String NETWORK = "400 8 0 model=mlp depth=2 width=1500";

    @Test
    void aJobIsTrainedOnAllItsSamplesOrRefusedWithWhatItNeeds(@TempDir Path folder) throws Exception {
        // As objects, the first job's samples would fill the heap. The last is the largest network that is let in.
        List<String> flags = List.of(
                "-Xmx48m",
                "-XX:+UseG1GC",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1",
                "-Dorg.bytedeco.javacpp.maxphysicalbytes=2g",
                "-Dorg.bytedeco.javacpp.maxbytes=14m");
        List<String> lines;
        try (var jvm = new Jvm(
                folder,
                flags,
                Jobs.class,
                "800 1000 0",
                "600 1 1000",
                "400 8 0 model=mlp width=2000",
                NETWORK + " shrinking")) {
            assertThat(jvm.finish()).as(jvm.log()).isZero();
            lines = jvm.log().lines().toList();
        }
        assertThat(lines)
                .anyMatch(line -> line.startsWith("800 1000 0: trained on 400, 1001 weights"))
                .anyMatch(line -> line.matches(
                        "600 1 1000: heap: .* different categories, needs about .* -Xmx\\d+m .* no ids .*"))
                .anyMatch(line -> line.matches(".*width=2000: off-heap: .*javacpp.maxbytes.*"))
                .anyMatch(line -> line.matches(".*: heap: training 2,266,501 weights .* lower its width or depth"));
        assertThat(lines.get(lines.size() - 1)).matches(".*shrinking: trained on 200, \\d{5,} weights.*");
    }

    /**
     * Each argument is a job: its samples, their numbers and ids, and its recipe. With the word {@code shrinking}, the
     * network is narrowed until it is let in.
     */
    static final class Jobs {
        private Jobs() {}

        public static void main(String[] args) throws Trainer.Skipped {
            for (String arg : args) {
                List<String> words = List.of(arg.split(" ", -1));
                int samples = Integer.parseInt(words.get(0));
                try (var shelf = new Shelf(Shelf.usualFolder())) {
                    History history = shelf.open();
                    fill(history, samples, Integer.parseInt(words.get(1)), Integer.parseInt(words.get(2)));
                    List<String> recipe = new ArrayList<>(words.subList(3, words.size()));
                    recipe.addAll(List.of("steps=2", "prior-steps=20"));
                    boolean shrinking = recipe.remove("shrinking");
                    for (int width = 1400;
                            !train(history, samples, recipe, arg) && shrinking;
                            width = width * 95 / 100) {
                        recipe.add("width=" + width);
                    }
                }
            }
        }

        private static void fill(History history, int samples, int numbers, int ids) {
            var random = new SplittableRandom(1);
            for (int index = 1; index <= samples; index++) {
                Map<String, Feature> features = new HashMap<>();
                for (int place = 0; place < numbers + ids; place++) {
                    features.put(
                            "f" + place,
                            place < numbers
                                    ? new Feature.Numeric(random.nextInt(9))
                                    : new Feature.Category("id" + random.nextInt()));
                }
                var example = new Example(index, features, Integer.toString(index % 2));
                history.add(index, TrainingFormat.write("m", example, samples), samples);
            }
        }

        private static boolean train(History history, int samples, List<String> recipe, String name)
                throws Trainer.Skipped {
            var job = new Job(
                    "m",
                    0,
                    1,
                    samples,
                    samples,
                    LossSettings.named("brier"),
                    0.05,
                    Recipe.parse(recipe),
                    100,
                    "schedule");
            try {
                var candidate =
                        new BoundTrainer().train(job, history.openJob(job).read());
                List<byte[]> parts = PosteriorParts.split("m", 0, PosteriorFormat.write(candidate));
                System.out.println(name + ": trained on " + candidate.evidence().n() + ", "
                        + candidate.posterior().model().weights() + " weights in " + parts.size());
                return true;
            } catch (Trainer.Unfit e) {
                System.out.println(name + ": " + e.limit().label() + ": " + e.getMessage());
                return false;
            }
        }
    }
}
