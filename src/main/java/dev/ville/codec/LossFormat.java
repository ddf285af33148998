package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.model.loss.LossSettings;

/** The {@code loss} field of jobs and posteriors. */
final class LossFormat {
    private LossFormat() {}

    static void write(JsonWriter out, LossSettings loss) {
        out.name("loss").beginObject();
        out.name("name").value(loss.name());
        out.name("max_loss").value(loss.maxLoss());
        out.name("clip").value(loss.clip());
        out.name("rms_limit").value(loss.rmsLimit());
        out.name("alpha").value(loss.alpha());
        out.name("cutoff").value(loss.cutoff());
        out.name("positive_class").value(loss.positiveClass());
        out.endObject();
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
