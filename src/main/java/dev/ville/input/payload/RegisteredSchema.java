package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.avro.Schema;

/** What the registry says of a schema id. */
sealed interface RegisteredSchema {
    record Avro(Schema schema) implements RegisteredSchema {}

    record Json(JsonNode schema) implements RegisteredSchema {}

    /** No record with this id can be read. */
    record Refused(String why, long sinceNanos) implements RegisteredSchema {
        Refused(String why) {
            this(why, System.nanoTime());
        }
    }
}
