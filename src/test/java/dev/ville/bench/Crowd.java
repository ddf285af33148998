package dev.ville.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** What so many monitors take of the heap of {@code serve}, and how long their scrapes take. */
record Crowd(Pipeline pipeline, int monitors) {
    void measure() throws Exception {
        while (pipeline.lines("/page/fleet?rows=0", "{\"total\":" + monitors + ",") == 0) {
            pipeline.process().requireAlive();
            Thread.sleep(2000);
        }
        System.out.printf(
                "%,d monitors: one scrape takes %.1f s, and eight at once %.1f s; then %d MB are live%n",
                monitors, secondsToScrape(1), secondsToScrape(8), liveBytes() >> 20);
    }

    private double secondsToScrape(int clients) throws Exception {
        Callable<Long> scrape = () -> pipeline.lines("/metrics", "ville_epoch{");
        ExecutorService threads = Executors.newFixedThreadPool(clients);
        long start = System.nanoTime();
        try {
            for (Future<Long> each : threads.invokeAll(Collections.nCopies(clients, scrape))) {
                assertThat(each.get()).isEqualTo(monitors);
            }
        } finally {
            threads.shutdownNow();
        }
        return (double) (System.nanoTime() - start) / 1e9;
    }

    /** The histogram is taken after a full collection, and ends with its total. */
    private long liveBytes() throws IOException {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        Process histogram = new ProcessBuilder(
                        jcmd.toString(), Long.toString(pipeline.process().pid()), "GC.class_histogram")
                .start();
        String text = new String(histogram.getInputStream().readAllBytes(), UTF_8).strip();
        return Long.parseLong(text.substring(text.lastIndexOf(' ') + 1));
    }
}
