package dev.ville.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Configurations;
import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;

/** A broker that requires SASL over TLS. The user {@code ville} may do all, and the others what ACLs allow. */
public final class SecuredBroker implements AutoCloseable {
    /** Every user's password, and the key store's. */
    public static final String SECRET = "s3cret-for-tests";

    public static final String MODULE = "org.apache.kafka.common.security.plain.PlainLoginModule required ";

    private final Path keys;
    private final EmbeddedBroker broker;

    /** Makes a key store with a certificate for 127.0.0.1. */
    public static Path selfSigned(Path folder) throws IOException, InterruptedException {
        Path keys = folder.resolve("keys.p12");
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
        return keys;
    }

    public SecuredBroker(Path folder, List<String> users) throws Exception {
        keys = selfSigned(folder);
        Map<String, String> settings = new HashMap<>();
        settings.put("listener.security.protocol.map", "CLIENT:SASL_SSL,CONTROLLER:PLAINTEXT");
        settings.put("sasl.enabled.mechanisms", "PLAIN");
        settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
        String accounts = users.stream()
                .map(user -> " user_%s=\"%s\"".formatted(user, SECRET))
                .collect(Collectors.joining("", " user_ville=\"" + SECRET + "\"", ";"));
        settings.put(
                "listener.name.client.plain.sasl.jaas.config", login("ville").replace(";", accounts));
        for (String store : new String[] {"ssl.keystore", "ssl.truststore"}) {
            settings.put(store + ".location", keys.toString());
            settings.put(store + ".password", SECRET);
        }
        settings.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
        settings.put("super.users", "User:ville;User:ANONYMOUS");
        broker = EmbeddedBroker.start(folder.resolve("broker"), 0, settings);
    }

    public String servers() {
        return broker.bootstrapServers();
    }

    public static String login(String user) {
        return MODULE + "username=\"%s\" password=\"%s\";".formatted(user, SECRET);
    }

    /** The {@code kafka} section of Ville's configuration. */
    public String configuration(String login) {
        return """
                kafka:
                  bootstrap.servers: %s
                  security.protocol: SASL_SSL
                  sasl.mechanism: PLAIN
                  sasl.jaas.config: %s
                  ssl.truststore.location: %s
                  ssl.truststore.password: %s
                """.formatted(servers(), login, keys, SECRET);
    }

    /** In PEM. */
    public String certificate() throws Exception {
        byte[] encoded = KeyStore.getInstance(keys.toFile(), SECRET.toCharArray())
                .getCertificate("mykey")
                .getEncoded();
        return "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(encoded)
                + "\n-----END CERTIFICATE-----\n";
    }

    public Admin admin() {
        return Admin.create(new HashMap<String, Object>(
                Configurations.of(configuration(login("ville"))).kafka()));
    }

    @Override
    public void close() {
        broker.close();
    }
}
