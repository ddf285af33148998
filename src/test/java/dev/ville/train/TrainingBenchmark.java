package dev.ville.train;

import dev.ville.engine.training.Trainer;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Seeds;
import dev.ville.train.net.Batch;
import dev.ville.train.net.Matrices;
import dev.ville.train.net.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * A training step of the 784 × 600 network beside its bare matrix products, and resident memory over 10,000 steps.
 */
public final class TrainingBenchmark {
    private static final int STEPS = Integer.getInteger("steps", 10_000);
    private static final int STEPS_PER_ROUND = 100;
    private static final int PRODUCTS_PER_ROUND = 20;
    private static final int LOOKS = 10;

    private TrainingBenchmark() {}

    public static void main(String[] args) throws Trainer.Skipped, IOException {
        var examples = Tasks.blobs(1024, 784, 10, 1);
        measure("A variance for each weight", Tasks.dataFree(examples, LossSettings.named("margin"), "model=mlp"), 2);
        measure(
                "One shared variance",
                Tasks.dataFree(examples, LossSettings.named("margin"), "model=mlp variance=shared"),
                1);
    }

    /** Steps and bare products take turns, so that both meet the same load on the machine. */
    private static void measure(String name, Task task, int moments) throws IOException {
        Model model = task.model();
        var rows = new Rows(model, task.covered());
        double[] steps = new double[STEPS / STEPS_PER_ROUND];
        double[] bare = new double[steps.length];
        double[] ratios = new double[steps.length];
        List<Long> resident = new ArrayList<>();
        Runnable products = products(model, moments);
        try (var matrices = new Matrices()) {
            var batch = new Batch(model.inputs(0), rows, Seeds.stream(1, 0), matrices);
            Runnable step = new PosteriorFit(
                            task, Tasks.objective(task, rows), PriorFit.dataFree(model, 1), batch, matrices)
                    .descent(STEPS);
            for (int round = 0; round < steps.length; round++) {
                steps[round] = millis(step, STEPS_PER_ROUND);
                bare[round] = millis(products, PRODUCTS_PER_ROUND);
                ratios[round] = bare[round] / steps[round];
                if ((round + 1) * LOOKS % steps.length == 0) {
                    resident.addAll(residentMegabytes());
                }
            }
        }
        System.out.printf(
                "%s: a step takes %.2f ms and its bare products %.2f ms; median ratio of rates %.2f%n"
                        + "  Resident MB after each tenth of %,d steps: %s%n",
                name, median(steps), median(bare), median(ratios), STEPS, resident);
    }

    /** Every product of a step, for the weights' means and, if {@code moments} is 2, for their variances. */
    private static Runnable products(Model model, int moments) {
        List<Runnable> all = new ArrayList<>();
        for (int i = 0; i < moments * model.layers(); i++) {
            int layer = i / moments;
            INDArray input = random(model.inputs(layer), Batch.SIZE);
            INDArray weights = random(model.outputs(layer), model.inputs(layer));
            INDArray output = random(model.outputs(layer), Batch.SIZE);
            INDArray weightGradient = weights.dup('f');
            INDArray inputGradient = input.dup('f');
            all.add(() -> Nd4j.gemm(weights, input, output, false, false, 1, 0));
            all.add(() -> Nd4j.gemm(output, input, weightGradient, false, true, 1, 0));
            if (layer > 0) {
                all.add(() -> Nd4j.gemm(weights, output, inputGradient, true, false, 1, 0));
            }
        }
        return () -> all.forEach(Runnable::run);
    }

    private static INDArray random(int rows, int columns) {
        return Nd4j.rand(Nd4j.create(DataType.FLOAT, new long[] {rows, columns}, 'f'));
    }

    private static double millis(Runnable work, int times) {
        long start = System.nanoTime();
        for (int i = 0; i < times; i++) {
            work.run();
        }
        return (System.nanoTime() - start) / 1e6 / times;
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }

    /** Empty where the system is not Linux. */
    private static List<Long> residentMegabytes() throws IOException {
        Path status = Path.of("/proc/self/status");
        return (Files.exists(status) ? Files.readAllLines(status) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith("VmRSS:"))
                        .map(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
                        .toList();
    }
}
