package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.error.FormatException;
import dev.ville.model.posterior.FeatureEncoder;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Scaling;
import dev.ville.model.posterior.Target;
import java.util.List;

/** The {@code model} field of a posterior: how features become inputs, and what the outputs mean. */
final class ModelFormat {
    private static final String LINEAR = "linear";
    private static final String NETWORK = "mlp";

    private ModelFormat() {}

    static void write(JsonWriter out, Model model) {
        out.name("model").beginObject();
        out.name("type").value(model.depth() == 0 ? LINEAR : NETWORK);
        out.name("width").value(model.width());
        out.name("depth").value(model.depth());
        out.name("scaling").value(model.encoder().scale().label());
        out.name("inputs").value(model.encoder().width());
        out.name("outputs").value(model.target().outputs());
        FeatureEncoder.Source source = model.encoder().source();
        if (!source.equals(FeatureEncoder.Source.NAMED)) {
            out.name("array_width").value(source.arrayWidth());
            out.name("uses_served").value(source.served());
        }
        out.name("features").beginArray();
        for (FeatureEncoder.Column column : model.encoder().columns()) {
            out.beginObject();
            out.name("name").value(column.name());
            if (column.scaling() != null) {
                writeScaling(out, column.scaling());
            }
            if (column.logOdds()) {
                out.name("log_odds").value(true);
            }
            out.name("categories").value(column.categories());
            out.endObject();
        }
        out.endArray();
        if (model.target() instanceof Target.Classes classes) {
            out.name("classes").value(classes.names());
        } else if (model.target() instanceof Target.Quantity quantity) {
            writeScaling(out, quantity.scaling());
        }
        out.endObject();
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
                        readNames(column, "categories"),
                        column.path("log_odds").booleanValue()))
                .toList();
        Target target = model.has("classes")
                ? new Target.Classes(readNames(model, "classes"), Json.smallWhole(model, "outputs"))
                : new Target.Quantity(readScaling(model));
        return new Model(
                new FeatureEncoder(
                        columns,
                        FeatureEncoder.Scale.labelled(Json.text(model, "scaling")),
                        new FeatureEncoder.Source(
                                model.path("array_width").intValue(),
                                model.path("uses_served").booleanValue())),
                target,
                Json.smallWhole(model, "width"),
                depth);
    }

    private static void writeScaling(JsonWriter out, Scaling scaling) {
        out.name("centre").value(scaling.centre());
        out.name("scale").value(scaling.scale());
    }

    private static Scaling readScaling(JsonNode node) {
        return new Scaling(Json.number(node, "centre"), Json.number(node, "scale"));
    }

    private static List<String> readNames(JsonNode node, String field) {
        return Json.array(node, field).valueStream().map(JsonNode::asText).toList();
    }
}
