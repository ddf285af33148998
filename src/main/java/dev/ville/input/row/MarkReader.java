package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.config.Fields;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.model.Marks;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import dev.ville.model.loss.LimitedLoss;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the version and the proxy of a prediction. */
final class MarkReader {
    private final boolean versions;
    private final boolean proxies;
    private final LimitedLoss loss;

    MarkReader(Fields fields, LimitedLoss loss) {
        this.loss = loss;
        versions = fields.names(Role.MODEL_VERSION);
        proxies = fields.names(Role.PROXY);
    }

    Marks read(Row row, Layout layout) {
        if (!versions && !proxies) {
            return Marks.NONE;
        }
        return new Marks(
                versions ? version(row, layout) : null, proxies ? proxy(row, layout) : null, Map.of(), Marks.NO_ROW);
    }

    /** A version is a name and no number, so 1.10 is not 1.1.  */
    private static String version(Row row, Layout layout) {
        JsonNode value = layout.value(row, Role.MODEL_VERSION);
        String text = value.isFloatingPointNumber() && value.asText().contains("E")
                ? Objects.toString(Values.canonical(value.asText()), "")
                : Cells.text(layout.name(Role.MODEL_VERSION), value);
        return Values.isMissing(text) || Cells.isNull(text) ? Marks.NO_VERSION : Names.tamed(text);
    }

    /** An estimate must not cost a sample, so a proxy that cannot be a loss is NaN, and no reason to refuse the row. */
    private @Nullable Double proxy(Row row, Layout layout) {
        try {
            Double proxy = Cells.number(layout.name(Role.PROXY), layout.value(row, Role.PROXY));
            return proxy == null
                    ? null
                    : proxy < 0 || (proxy > loss.range().max() && loss.clip() == null)
                            ? Double.valueOf(Double.NaN)
                            : proxy;
        } catch (UnusableRecord e) {
            return Double.NaN;
        }
    }
}
