package dev.ville.input.payload;

import static dev.ville.input.payload.Payloads.assertRows;
import static dev.ville.input.payload.Payloads.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.Configurations;
import dev.ville.config.Registry;
import dev.ville.error.InputException;
import dev.ville.input.row.JsonRow;
import dev.ville.kafka.client.SecuredBroker;
import dev.ville.model.UnusableRecord;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The ways to a registry: several addresses, a token, and certificates of one's own. */
class RegistryAccessTest {
    private static final String SCHEMA =
            json("{'type': 'record', 'name': 'S', 'fields': [{'name': 'monitor', 'type': 'string'}]}");
    private static final String ROW = json("{'monitor': 'churn'}");

    @TempDir
    private Path folder;

    private static Payload read(String settings, byte[] record) {
        return JsonRow.decoder(Configurations.of("schema-registry: {" + settings + "}"))
                .decode(record, Map.of());
    }

    @Test
    void anAddressThatFailsIsPassedOverAndAllThatFailAreNamed() {
        try (var down = new StandInRegistry();
                var up = new StandInRegistry()) {
            down.fail(503, "down");
            byte[] record = up.avro(SCHEMA, ROW);

            assertRows(read("url: '" + down.url() + ", " + up.url() + "'", record), Payload.Kind.ROWS, ROW);
            String list = "url: ['" + down.url() + "', '" + up.url() + "']";
            assertRows(read(list, record), Payload.Kind.ROWS, ROW);
            up.close();
            assertThatThrownBy(() -> read(list, record))
                    .isInstanceOf(RegistryUnavailable.class)
                    .hasMessageContainingAll(
                            down.url() + " answers HTTP 503", up.url() + " cannot be reached (Connection refused");
        }
    }

    @Test
    void aTokenIsSentAndNeverShown() {
        try (var registry = new StandInRegistry()) {
            registry.requireToken("right");
            byte[] record = registry.avro(SCHEMA, ROW);
            String url = "url: '" + registry.url() + "', ";

            assertRows(read(url + "token: right", record), Payload.Kind.ROWS, ROW);
            assertThatThrownBy(() -> read(url + "token: hunter", record))
                    .hasMessageContaining("refuses the login")
                    .hasMessageNotContaining("hunter");
            assertThatThrownBy(() -> read(url + "token: 'hun ter'", record))
                    .isInstanceOf(InputException.class)
                    .hasMessageNotContaining("hun ter");
        }
    }

    @Test
    void aHostNameMayHaveUnderscoresAndAPasswordCommas() {
        Registry registry = Configurations.of("schema-registry: {url: 'http://me:a,b%40c@schema_registry:8081/api/'}")
                .registry();

        assertThat(registry).hasToString("Registry[http://schema_registry:8081/api]");
        assertThat(registry.login(registry.urls().get(0))).isEqualTo("me:a,b@c");
    }

    @Test
    void anAuthorityOfOnesOwnIsTrustedOnlyOnceItIsNamed() throws Exception {
        char[] password = SecuredBroker.SECRET.toCharArray();
        KeyStore keys = KeyStore.getInstance(SecuredBroker.selfSigned(folder).toFile(), password);
        var managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(keys, password);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(managers.getKeyManagers(), null, null);
        String certificate = Base64.getMimeEncoder()
                .encodeToString(
                        keys.getCertificate(keys.aliases().nextElement()).getEncoded());
        Path pem = Files.writeString(
                folder.resolve("ca.pem"),
                "-----BEGIN CERTIFICATE-----\n" + certificate + "\n-----END CERTIFICATE-----\n");

        try (var registry = new StandInRegistry(tls)) {
            byte[] record = registry.avro(SCHEMA, ROW);
            String url = "url: '" + registry.url() + "'";

            assertRows(read(url + ", ca-file: '" + pem + "'", record), Payload.Kind.ROWS, ROW);
            assertThatThrownBy(() -> read(url, record)).hasMessageContainingAll("over TLS", "schema-registry.ca-file");
            assertThatThrownBy(() -> read(url + ", ca-file: '" + folder.resolve("absent") + "'", record))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("NoSuchFile");
        }
    }

    /** It registers a subject there, so give it a registry of its own. */
    @Test
    @EnabledIfSystemProperty(named = "ville.registry", matches = ".+")
    void aRealRegistryGivesSchemasWithTheirReferencesAndSaysWhatItLacks() throws Exception {
        String url = System.getProperty("ville.registry");
        register(url, "ville-inner", Payloads.MAPPER.createObjectNode().put("schema", SCHEMA));
        ObjectNode outer = Payloads.MAPPER
                .createObjectNode()
                .put("schema", json("{'type': 'record', 'name': 'Top', 'fields': [{'name': 'a', 'type': 'S'}]}"));
        outer.putArray("references")
                .addObject()
                .put("name", "S")
                .put("subject", "ville-inner")
                .put("version", 1);
        int id = register(url, "ville-outer", outer);
        byte[] body = StandInRegistry.avroBody(SCHEMA, ROW);

        assertRows(
                read("url: '" + url + "'", StandInRegistry.frame(id, body)), Payload.Kind.ROWS, "{'a': " + ROW + "}");
        assertThatThrownBy(() -> read("url: '" + url + "'", StandInRegistry.frame(999_999, body)))
                .isInstanceOf(UnusableRecord.class)
                .hasMessageContaining("has no schema 999999");
    }

    private static int register(String url, String subject, ObjectNode schema)
            throws IOException, InterruptedException {
        HttpResponse<String> answer = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(url + "/subjects/" + subject + "/versions"))
                                .header("Content-Type", "application/vnd.schemaregistry.v1+json")
                                .POST(HttpRequest.BodyPublishers.ofString(schema.toString()))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return Payloads.MAPPER.readTree(answer.body()).get("id").asInt();
    }
}
