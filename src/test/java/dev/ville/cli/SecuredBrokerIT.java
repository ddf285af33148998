package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Run;
import dev.ville.Samples;
import dev.ville.kafka.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker that requires SASL over TLS, where the user {@code guest} may do nothing. */
class SecuredBrokerIT {
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required";
    private static final String SECRET = "s3cret-for-tests";

    @TempDir
    static Path folder;

    private static Path keys;
    private static EmbeddedBroker broker;

    @BeforeAll
    static void startBroker() throws Exception {
        keys = folder.resolve("keys.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        keys.toString(),
                        "-storepass",
                        SECRET)
                .start();
        assertThat(keytool.waitFor()).isZero();
        Map<String, String> settings = new HashMap<>();
        settings.put("listener.security.protocol.map", "CLIENT:SASL_SSL,CONTROLLER:PLAINTEXT");
        settings.put("sasl.enabled.mechanisms", "PLAIN");
        settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
        settings.put(
                "listener.name.client.plain.sasl.jaas.config",
                LOGIN
                        + " username=\"ville\" password=\"%1$s\" user_ville=\"%1$s\" user_guest=\"%1$s\";"
                                .formatted(SECRET));
        for (String store : new String[] {"ssl.keystore", "ssl.truststore"}) {
            settings.put(store + ".location", keys.toString());
            settings.put(store + ".password", SECRET);
        }
        settings.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
        settings.put("super.users", "User:ville;User:ANONYMOUS");
        broker = EmbeddedBroker.start(folder.resolve("broker"), 0, settings);
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    private static String as(String login) throws IOException {
        return "--config="
                + Files.writeString(Files.createTempFile(folder, "ville", ".yaml"), """
                kafka:
                  bootstrap.servers: %s
                  security.protocol: SASL_SSL
                  sasl.mechanism: PLAIN
                  sasl.jaas.config: %s %s
                  ssl.truststore.location: %s
                  ssl.truststore.password: %s
                defaults: {trainer: {every: 500}}
                """.formatted(
                                broker.bootstrapServers(), LOGIN, login, keys, SECRET));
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
            assertThat(monitor.log() + trainer.log() + monitor.get("/metrics").body())
                    .doesNotContain(SECRET);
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
