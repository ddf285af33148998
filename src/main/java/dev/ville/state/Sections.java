package dev.ville.state;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Parts that are stored together, each as a section. To store one more, give it a {@link Section} and add it here: in
 * state from before, it is absent and so starts as new.
 */
public final class Sections implements Stored {
    private record Part(
            Section section, Stored stored, @Nullable BooleanSupplier inUse) {}

    private final List<Part> parts = new ArrayList<>(4);

    public Sections with(Section section, Stored part) {
        parts.add(new Part(section, part, null));
        return this;
    }

    /** For a part that most monitors have no use for. It is left out while it is as new. */
    public Sections with(Section section, Stored part, BooleanSupplier inUse) {
        parts.add(new Part(section, part, inUse));
        return this;
    }

    @Override
    public void save(StateWriter out) {
        for (Part part : parts) {
            if (part.inUse() != null && !part.inUse().getAsBoolean()) {
                continue;
            }
            int start = out.begin(part.section().tag);
            part.stored().save(out);
            out.end(start);
        }
    }

    @Override
    public void load(StateReader in) {
        parts.forEach(part -> in.into(part.section(), part.stored()));
    }
}
