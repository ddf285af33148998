package dev.ville.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.model.FeatureEncoder;
import dev.ville.model.Model;
import dev.ville.model.Scaling;
import dev.ville.model.Target;
import java.io.IOException;
import java.util.List;

/** The {@code model} field of a posterior: how features become inputs, and what the outputs mean. */
final class ModelFormat {
    private static final String LINEAR = "linear";
    private static final String NETWORK = "mlp";

    private ModelFormat() {}

    static void write(JsonGenerator out, Model model) throws IOException {
        out.writeObjectFieldStart("model");
        out.writeStringField("type", model.depth() == 0 ? LINEAR : NETWORK);
        out.writeNumberField("width", model.width());
        out.writeNumberField("depth", model.depth());
        out.writeStringField("scaling", model.encoder().scale().label());
        out.writeNumberField("inputs", model.encoder().width());
        out.writeNumberField("outputs", model.target().outputs());
        out.writeArrayFieldStart("features");
        for (FeatureEncoder.Column column : model.encoder().columns()) {
            out.writeStartObject();
            out.writeStringField("name", column.name());
            if (column.scaling() != null) {
                writeScaling(out, column.scaling());
            }
            writeNames(out, "categories", column.categories());
            out.writeEndObject();
        }
        out.writeEndArray();
        if (model.target() instanceof Target.Classes classes) {
            writeNames(out, "classes", classes.names());
        } else if (model.target() instanceof Target.Quantity quantity) {
            writeScaling(out, quantity.scaling());
        }
        out.writeEndObject();
    }

    static Model read(JsonNode parent) {
        JsonNode model = parent.path("model");
        int depth = Json.smallWhole(model, "depth");
        if (!Json.text(model, "type").equals(depth == 0 ? LINEAR : NETWORK)) {
            throw new FormatException("the model's type is not " + LINEAR + " or " + NETWORK + ", as its depth says");
        }
        List<FeatureEncoder.Column> columns = Json.array(model, "features")
                .valueStream()
                .map(column -> new FeatureEncoder.Column(
                        Json.text(column, "name"),
                        column.has("scale") ? readScaling(column) : null,
                        readNames(column, "categories")))
                .toList();
        Target target = model.has("classes")
                ? new Target.Classes(readNames(model, "classes"), Json.smallWhole(model, "outputs"))
                : new Target.Quantity(readScaling(model));
        return new Model(
                new FeatureEncoder(columns, FeatureEncoder.Scale.labelled(Json.text(model, "scaling"))),
                target,
                Json.smallWhole(model, "width"),
                depth);
    }

    private static void writeScaling(JsonGenerator out, Scaling scaling) throws IOException {
        out.writeNumberField("centre", scaling.centre());
        out.writeNumberField("scale", scaling.scale());
    }

    private static Scaling readScaling(JsonNode node) {
        return new Scaling(Json.number(node, "centre"), Json.number(node, "scale"));
    }

    private static void writeNames(JsonGenerator out, String field, List<String> names) throws IOException {
        out.writeFieldName(field);
        out.writeArray(names.toArray(String[]::new), 0, names.size());
    }

    private static List<String> readNames(JsonNode node, String field) {
        return Json.array(node, field).valueStream().map(JsonNode::asText).toList();
    }
}
