package dev.ville.input.payload.serving;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.ville.input.payload.tree.Budget;
import dev.ville.input.payload.tree.Refusals;
import dev.ville.input.payload.tree.Trees;
import dev.ville.model.UnusableRecord;
import java.util.ArrayList;
import java.util.List;

/** A tensor of the Open Inference Protocol. Its first dimension counts the rows, and its data is in row-major order. */
record Tensor(String name, int rows, List<JsonNode> values) {
    static Tensor of(JsonNode tensor) {
        String name = tensor.path("name").asText();
        String which = "the tensor " + UnusableRecord.quote(name);
        JsonNode shape = tensor.path("shape");
        if (!shape.isArray() || !tensor.hasNonNull("data")) {
            throw Refusals.missing(which + " lacks a shape or data; send tensors as JSON, not as binary data");
        }
        // A double cannot wrap around, and is exact up to any size that data can have.
        double size = 1;
        for (JsonNode dimension : shape) {
            if (!dimension.isIntegralNumber() || !dimension.canConvertToLong() || dimension.longValue() < 0) {
                throw Refusals.invalid(which + " has the dimension " + Refusals.describe(dimension)
                        + ", but each must be a whole number from 0 up");
            }
            size *= dimension.doubleValue();
        }
        int rows = Budget.rows(shape.path(0).asLong(1));
        List<JsonNode> values = new ArrayList<>();
        flatten(tensor.path("data"), values);
        if (size != values.size()) {
            throw Refusals.invalid(which + " has " + values.size() + " values, which do not fill its shape "
                    + UnusableRecord.quote(shape) + "; correct one of them");
        }
        if (rows > 0 && values.isEmpty()) {
            throw Refusals.invalid(which + " has rows with no values; leave it out");
        }
        return new Tensor(name, rows, values);
    }

    /** The number of rows, on which the tensors of one event must agree. */
    static int commonRows(List<Tensor> tensors) {
        Tensor first = tensors.get(0);
        for (Tensor other : tensors) {
            if (other.rows != first.rows) {
                throw Refusals.invalid("the tensor " + UnusableRecord.quote(first.name) + " has " + first.rows
                        + " rows and " + UnusableRecord.quote(other.name) + " has " + other.rows
                        + "; the first dimension of each must be the batch");
            }
        }
        return first.rows;
    }

    boolean isScalar() {
        return values.size() == rows;
    }

    ArrayNode vector(int row) {
        int width = values.size() / rows;
        return Trees.array().addAll(values.subList(row * width, (row + 1) * width));
    }

    JsonNode value(int row) {
        return isScalar() ? values.get(row) : vector(row);
    }

    private static void flatten(JsonNode data, List<JsonNode> into) {
        if (data.isArray()) {
            data.forEach(member -> flatten(member, into));
        } else {
            into.add(data);
        }
    }
}
