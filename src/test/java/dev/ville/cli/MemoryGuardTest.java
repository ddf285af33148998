package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Jvm;
import dev.ville.observe.HttpRoutes;
import io.prometheus.metrics.model.registry.MultiCollector;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryGuardTest {
    @ParameterizedTest
    @CsvSource({"thread, 1, out of memory", "scrape, 1, out of memory", "other, 0, IllegalStateException"})
    void onlyALackOfMemoryEndsTheProcess(String where, int status, String said, @TempDir Path folder) throws Exception {
        try (var jvm = new Jvm(folder, Jvm.SMALL, Guarded.class, where)) {
            assertThat(jvm.finish()).as(jvm.log()).isEqualTo(status);
            assertThat(jvm.log()).contains(said);
        }
    }

    static final class Guarded {
        private Guarded() {}

        public static void main(String[] args) {
            new MemoryGuard().run(() -> {
                try {
                    if (args[0].equals("scrape")) {
                        scrape();
                    } else {
                        var thread = new Thread(() -> {
                            throw new IllegalStateException(args[0].equals("thread") ? new OutOfMemoryError() : null);
                        });
                        thread.start();
                        thread.join();
                    }
                } catch (IOException | InterruptedException e) {
                    System.out.println(e);
                }
            });
        }

        private static void scrape() throws IOException {
            try (var routes = new HttpRoutes("127.0.0.1", 0)) {
                routes.registry().getPrometheusRegistry().register((MultiCollector) () -> {
                    throw new OutOfMemoryError();
                });
                URI.create(routes.address() + "metrics").toURL().openStream().close();
            }
        }
    }
}
