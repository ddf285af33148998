package dev.ville.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.model.LossSettings;
import java.io.IOException;

/** The {@code loss} field of jobs and posteriors. */
final class LossFormat {
    private LossFormat() {}

    static void write(JsonGenerator out, LossSettings loss) throws IOException {
        out.writeObjectFieldStart("loss");
        out.writeStringField("name", loss.name());
        Json.put(out, "max_loss", loss.maxLoss());
        Json.put(out, "clip", loss.clip());
        Json.put(out, "rms_limit", loss.rmsLimit());
        Json.put(out, "alpha", loss.alpha());
        Json.put(out, "cutoff", loss.cutoff());
        out.writeStringField("positive_class", loss.positiveClass());
        out.writeEndObject();
    }

    static LossSettings read(JsonNode parent) {
        JsonNode loss = parent.path("loss");
        return new LossSettings(
                Json.text(loss, "name"),
                Json.optionalNumber(loss, "max_loss"),
                Json.optionalNumber(loss, "clip"),
                Json.optionalNumber(loss, "rms_limit"),
                Json.number(loss, "alpha"),
                Json.number(loss, "cutoff"),
                loss.path("positive_class").textValue());
    }
}
