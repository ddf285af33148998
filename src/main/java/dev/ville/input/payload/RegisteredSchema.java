package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import org.apache.avro.Schema;

/** What the registry says of a schema id. */
sealed interface RegisteredSchema {
    record Avro(Schema schema, boolean mayNameMonitor) implements RegisteredSchema {
        Avro(Schema schema) {
            // A schema speaks of Avro in its properties, and that hides nothing.
            this(
                    schema,
                    MonitorWord.mayBeIn(schema.toString()
                            .replace("avro.", "")
                            .replace(".avro", "")
                            .getBytes(StandardCharsets.UTF_8)));
        }
    }

    record Json(JsonNode schema) implements RegisteredSchema {}

    /** No record with this id can be read. */
    record Refused(String why, long sinceNanos) implements RegisteredSchema {
        Refused(String why) {
            this(why, System.nanoTime());
        }
    }
}
