package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.Terms;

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
        if (!loss.terms().equals(Terms.NONE)) {
            out.name("focus").value(loss.terms().focus());
            out.name("tolerance").value(loss.terms().tolerance());
            out.name("false_negative").value(loss.terms().falseNegative());
            out.name("false_positive").value(loss.terms().falsePositive());
        }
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
                loss.path("positive_class").textValue(),
                loss.has("false_negative")
                        ? new Terms(
                                loss.path("focus").textValue(),
                                Json.number(loss, "tolerance"),
                                Json.number(loss, "false_negative"),
                                Json.number(loss, "false_positive"))
                        : Terms.NONE);
    }
}
