package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Run;
import dev.ville.Samples;
import dev.ville.kafka.client.SecuredBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker that requires SASL over TLS, where the user {@code guest} may do nothing. */
class SecuredBrokerIT {
    private static final String SECRET = SecuredBroker.SECRET;

    @TempDir
    static Path folder;

    private static SecuredBroker broker;

    @BeforeAll
    static void startBroker() throws Exception {
        broker = new SecuredBroker(folder, List.of("guest"));
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    private static String as(String login) throws IOException {
        return "--config="
                + Files.writeString(
                        Files.createTempFile(folder, "ville", ".yaml"),
                        broker.configuration(SecuredBroker.MODULE + login) + "defaults: {trainer: {every: 500}}\n");
    }

    @Test
    void everyCommandTakesTheClientSettingsAndShowsNoSecret() throws Exception {
        String configuration = as("username=\"ville\" password=\"" + SECRET + "\";");
        try (var monitor = new Service(folder, "serve", configuration, "--verbose");
                var trainer = new Service(folder, "train", configuration, "--verbose")) {
            monitor.ready();
            Run.of("send", Files.write(folder.resolve("rows"), Samples.drifting("m", 500, 0, 0, 0)), configuration)
                    .succeeded();
            monitor.awaitMetric("ville_posterior_certificate");
            assertThat(Run.of("status", configuration).succeeded().out()).contains("500");
            Run check = Run.of("check", configuration, "--verbose").succeeded();
            assertThat(check.out()).contains("sasl.jaas.config", "ville.samples");
            assertThat(monitor.log()).as("Kafka's clients log their settings").contains("sasl.jaas.config");
            assertThat(List.of(
                            monitor.log(),
                            trainer.ready().log(),
                            monitor.get("/metrics").body(),
                            trainer.get("/metrics").body(),
                            monitor.get("/").body(),
                            monitor.get("/page/fleet").body(),
                            monitor.get("/api/v1/monitors").body(),
                            check.out() + check.err()))
                    .allSatisfy(shown -> assertThat(shown).isNotEmpty().doesNotContain(SECRET));
        }
    }

    @Test
    void aWrongLoginIsNamed() throws IOException {
        Run.of("status", as("username=\"ville\" password=\"wrong\";")).failedWith(1, "refused the login");
        Run broken = Run.of("status", as("username=\"ville\" " + SECRET + ";"));
        broken.failedWith(2, "sasl.jaas.config is not valid");
        assertThat(broken.err()).doesNotContain("s3cret");
    }

    @Test
    void topicsThatMayNotBeCreatedAreListed() throws IOException {
        String guest = as("username=\"guest\" password=\"" + SECRET + "\";");
        Run.of("serve", guest, "--http-port=0", "--topic-prefix=other", "--data-dir", folder)
                .failedWith(
                        1,
                        "4 partitions",
                        "other.samples",
                        "other.status cleanup.policy=compact",
                        "other-monitors-changelog");
    }
}
