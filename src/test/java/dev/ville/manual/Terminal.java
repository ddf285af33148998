package dev.ville.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ville.Jvm;
import dev.ville.cli.Main;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.awaitility.core.ThrowingRunnable;

/**
 * Types a page's commands as a reader would, in a folder and on ports of its own. What is printed is given back as it
 * would read in the reader's folder and on the default ports.
 */
final class Terminal implements AutoCloseable {
    private static final Set<String> OFFLINE = Set.of("init", "plan", "replay");

    private final Path folder;
    private final int kafkaPort = Jvm.freePort();
    private final List<Jvm> jobs = new ArrayList<>();

    Terminal(Path folder) throws IOException {
        this.folder = folder;
    }

    /** Fails unless the command succeeds and prints what the page shows. */
    void type(Step step) throws IOException, InterruptedException {
        List<String> words = List.of(step.command().split(" +", -1));
        if (words.get(0).equals("kill")) {
            for (String job : words.subList(1, words.size())) {
                jobs.get(Integer.parseInt(job.replace("%", "")) - 1).close();
            }
            return;
        }
        assertThat(words.get(0)).isEqualTo("bin/ville");
        String[] arguments = arguments(words);
        if (step.command().endsWith(" &")) {
            var job = new Jvm(folder, Jvm.SMALL, Main.class, (Object[]) arguments);
            jobs.add(job);
            eventually(() -> check(step, job.log()));
        } else if (words.get(1).equals("status")) {
            // The reader, too, asks again until the rows have been processed.
            eventually(() -> check(step, run(arguments)));
        } else {
            check(step, run(arguments));
        }
    }

    private String[] arguments(List<String> words) {
        List<String> arguments = new ArrayList<>();
        for (String word : words.subList(1, words.size())) {
            arguments.add(word.matches(".*\\.[a-z]+") ? folder.resolve(word).toString() : word);
        }
        if (arguments.remove("&")) {
            arguments.add("--http-port=0");
        }
        if (!OFFLINE.contains(words.get(1))) {
            arguments.addAll(List.of("--kafka-port", Integer.toString(kafkaPort)));
        }
        return arguments.toArray(String[]::new);
    }

    private static String run(String... arguments) {
        var printed = new StringWriter();
        var both = new PrintWriter(printed);
        assertThat(Main.run(both, both, arguments)).as(printed.toString()).isZero();
        return printed.toString();
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Jvm.PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(300))
                .untilAsserted(assertion);
    }

    private void check(Step step, String printed) {
        String asRead = printed.replace(folder + File.separator, "")
                .replace(" --kafka-port " + kafkaPort, "")
                .replace("127.0.0.1:" + kafkaPort, "127.0.0.1:9092")
                .replaceAll("http://127\\.0\\.0\\.1:\\d+", "http://127.0.0.1:9464");
        assertThat(step.shows(asRead))
                .withFailMessage("$ %s%nThe page shows:%n%s%nIt printed:%n%s", step.command(), step.shown(), asRead)
                .isTrue();
    }

    @Override
    public void close() throws InterruptedException {
        for (Jvm job : jobs) {
            job.kill();
        }
    }
}
