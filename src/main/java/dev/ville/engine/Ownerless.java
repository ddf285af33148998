package dev.ville.engine;

import dev.ville.model.UnusableRecord;
import dev.ville.state.FormatOne;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Store;
import dev.ville.state.Tally;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The entry of a partition that belongs to no monitor. */
final class Ownerless {
    private final Tally<UnusableRecord.Reason> strays = new Tally<>(UnusableRecord.Reason.class);
    private final Sections counts = new Sections().with(Section.REJECTED, strays);
    private final @Nullable Store states;
    private final StateWriter writer;
    private int revision;

    Ownerless(@Nullable Store states, StateWriter writer) {
        this.states = states;
        this.writer = writer;
    }

    void restore(byte[] bytes) {
        revision = StateReader.entry("count of rejected records", bytes, FormatOne::rejected, in -> {
            counts.load(in);
            return Objects.requireNonNullElse(in.optional(Section.REVISION, StateReader::smallWhole), 0);
        });
    }

    void count(UnusableRecord.Reason reason) {
        strays.add(reason);
        save();
    }

    Map<UnusableRecord.Reason, Long> strays() {
        return strays.counts();
    }

    /** The latest revision under which a monitor may have been saved. */
    int revision() {
        return revision;
    }

    void reach(int next) {
        if (next > revision) {
            revision = next;
            save();
        }
    }

    private void save() {
        if (states != null) {
            states.put(Host.NOBODY, writer.entry(out -> {
                counts.save(out);
                if (revision > 0) {
                    out.section(Section.REVISION, to -> to.whole(revision));
                }
            }));
        }
    }
}
