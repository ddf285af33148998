package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ville.Run;
import dev.ville.Samples;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerIT {
    @TempDir
    Path folder;

    @Test
    void itsDataSurvivesAKillAndItsFolderAndPartitionsAreGuarded() throws Exception {
        String port = "--kafka-port=" + Service.freePort();
        Path data = folder.resolve("data");
        Path file = Files.write(folder.resolve("rows.jsonl"), Samples.drifting("m", 500, 0.1, 0, 0.1));
        Path settings = Files.writeString(folder.resolve("ingest.yaml"), HttpSender.CONFIGURATION);
        var sender = new HttpSender(port);
        for (int round = 1; round <= 2; round++) {
            try (var serve = new Service(folder, "serve", port, "--data-dir", data, "--config", settings).ready()) {
                Run.of("send", file, port).succeeded();
                int expected = 500 * round;
                await().atMost(Service.PATIENCE)
                        .untilAsserted(() -> assertThat(Run.of("status", "m", port, "--format=jsonl")
                                        .json()
                                        .get("n")
                                        .asInt())
                                .isEqualTo(expected));
                Run.of("serve", "--http-port=0", "--kafka-port=0", "--data-dir", data)
                        .failedWith(1, "another Ville uses");
                if (round == 1) {
                    sender.sendLastWords(serve);
                    serve.kill();
                } else {
                    sender.checkThatTheyCountOnceAndThatRefusalsAreHoles(serve);
                }
            }
        }
        Path configuration = Files.writeString(folder.resolve("ville.yaml"), "partitions: 8");
        Run.of("serve", "--http-port=0", port, "--data-dir", data, "--config", configuration)
                .failedWith(2, "set 'partitions: 4'");
    }

    @Test
    void aBusyPortAndAnAbsentBrokerEachGetOneMessage() throws IOException {
        try (var busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int port = busy.getLocalPort();
            Run.of("serve", "--http-port", port, "--data-dir", folder).failedWith(1, "port " + port, "--http-port");
            Run.of("serve", "--http-port=0", "--kafka-port", port, "--data-dir", folder)
                    .failedWith(1, "port " + port, "--kafka-port");
            // The socket is ours, and never answers.
            Run silent =
                    Run.of("serve", "--http-port=0", "--bootstrap-servers=127.0.0.1:" + port, "--data-dir", folder);
            silent.failedWith(1, "cannot reach Kafka at 127.0.0.1:" + port);
            assertThat(silent.err()).hasLineCount(1);
        }
        Run.of("status", "--bootstrap-servers=no-port").failedWith(2, "bootstrap.servers");
    }
}
