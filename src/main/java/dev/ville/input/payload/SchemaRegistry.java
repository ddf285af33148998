package dev.ville.input.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ville.config.Registry;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.model.UnusableRecord;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/** The schemas of a registry with Confluent's REST API, by id. Safe for use by several threads. */
public final class SchemaRegistry {
    private static final int MOST_CACHED = 1_000;
    private static final int MOST_REFERENCES = 100;

    /** Long enough that a run of bad records does not flood the registry, short enough to see a restored schema. */
    private static final Duration REFUSAL_LIFE = Duration.ofSeconds(5);

    private final RegistryClient client;
    private final Map<Integer, RegisteredSchema> cache = new LinkedHashMap<>(16, 0.75f, true);

    /** Makes no request until a record needs a schema. */
    public SchemaRegistry(Registry registry) {
        client = new RegistryClient(registry);
    }

    RegisteredSchema schema(int id) {
        RegisteredSchema schema;
        synchronized (cache) {
            schema = cache.get(id);
        }
        if (schema == null || isStale(schema)) {
            // Outside the lock, so that a slow registry holds up no record whose schema is known.
            schema = fetch(id);
            synchronized (cache) {
                cache.put(id, schema);
                if (cache.size() > MOST_CACHED) {
                    cache.remove(cache.keySet().iterator().next());
                }
            }
        }
        return schema;
    }

    private static boolean isStale(RegisteredSchema schema) {
        return schema instanceof RegisteredSchema.Refused refused
                && System.nanoTime() - refused.sinceNanos() > REFUSAL_LIFE.toNanos();
    }

    private RegisteredSchema fetch(int id) {
        JsonNode answer = id < 0 ? null : client.get("/schemas/ids/" + id);
        if (answer == null) {
            return new RegisteredSchema.Refused("the schema registry at " + client.address() + " has no schema " + id
                    + "; set schema-registry.url to the registry that the producer uses");
        }
        String type = answer.path("schemaType").asText("AVRO");
        try {
            return switch (type) {
                case "AVRO" ->
                    new RegisteredSchema.Avro(avro(
                            answer,
                            new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false),
                            new HashSet<>()));
                case "JSON" ->
                    new RegisteredSchema.Json(
                            new ObjectMapper().readTree(answer.path("schema").asText()));
                default ->
                    new RegisteredSchema.Refused("schema " + id + " is "
                            + (type.equals("PROTOBUF") ? "Protobuf" : UnusableRecord.quote(type))
                            + ", which Ville does not read; send Avro or JSON");
            };
        } catch (RegistryUnavailable e) {
            throw e;
        } catch (UnusableRecord e) {
            return new RegisteredSchema.Refused("schema " + id + " " + e.detail());
        } catch (IOException | RuntimeException e) {
            // Avro's parser reports a bad schema by many kinds of exception.
            return new RegisteredSchema.Refused("schema " + id + " cannot be parsed: "
                    + UnusableRecord.quote(String.valueOf(e.getMessage())) + "; register a valid one");
        }
    }

    /** The parser remembers named types, so each reference is parsed once, before whatever uses it. */
    private Schema avro(JsonNode answer, Schema.Parser parser, Set<String> seen) {
        for (JsonNode reference : answer.path("references")) {
            String subject = reference.path("subject").asText();
            String path = "/subjects/" + URLEncoder.encode(subject, UTF_8).replace("+", "%20") + "/versions/"
                    + reference.path("version").asInt(-1);
            if (!seen.add(path)) {
                continue;
            }
            if (seen.size() > MOST_REFERENCES) {
                throw Refusals.tooLarge("refers to more than " + MOST_REFERENCES + " others; merge some");
            }
            // Old records still need a version that has since been soft-deleted.
            JsonNode referred = client.get(path + "?deleted=true");
            if (referred == null) {
                throw Refusals.malformed("refers to a version of " + UnusableRecord.quote(subject)
                        + " that the registry lacks; register it again");
            }
            avro(referred, parser, seen);
        }
        return parser.parse(answer.path("schema").asText());
    }
}
