package dev.ville.engine;

import dev.ville.engine.training.Training;
import dev.ville.report.Epoch;
import dev.ville.state.Section;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import org.jspecify.annotations.Nullable;

/** What outlasts a deleted monitor: counters and offsets, and no sample. */
final class Grave {
    final String name;

    /** How many monitors of this name have been deleted. */
    final int lives;

    final int epoch;
    final Training.Numbering numbering;
    final Positions positions;

    /** How many of those lives have no id or waiting prediction left. */
    int swept;

    /** How many places of the trainer's history are still to be freed. */
    long slots;

    /** The key that was deleted last. It is not stored, and only spares a scan the tombstones before it. */
    @Nullable
    String cursor;

    Grave(
            String name,
            @Nullable Grave earlier,
            int lives,
            int epoch,
            Training.Numbering numbering,
            long slots,
            Positions positions) {
        this.name = name;
        this.lives = lives;
        this.epoch = epoch;
        this.numbering = numbering;
        this.positions = positions;
        this.swept = earlier == null ? 0 : earlier.swept;
        this.slots = Math.max(slots, earlier == null ? 0 : earlier.slots);
    }

    /** Each life keeps its ids apart, since those of the last may take minutes to delete. */
    static String space(String name, int life) {
        return life == 0 ? name : name + '\1' + life;
    }

    boolean isTidy() {
        return swept == lives && slots == 0;
    }

    Epoch nextEpoch() {
        return new Epoch(epoch + 1, "the monitor was deleted, and has been made again", Epoch.Subject.NONE);
    }

    void save(StateWriter out) {
        out.section(Section.POSITIONS, positions::save)
                .section(
                        Section.GRAVE,
                        to -> to.whole(lives)
                                .whole(epoch)
                                .whole(numbering.index())
                                .whole(numbering.jobs())
                                .whole(slots)
                                .whole(swept));
    }

    static Grave read(String name, byte[] bytes) {
        return StateReader.entry("trace of the deleted monitor " + name, bytes, null, in -> {
            Positions positions = in.section(Section.POSITIONS, from -> from.into(new Positions()));
            return in.section(Section.GRAVE, from -> {
                var grave = new Grave(
                        name,
                        null,
                        from.smallWhole(),
                        from.smallWhole(),
                        new Training.Numbering(from.whole(), from.whole()),
                        from.whole(),
                        positions);
                grave.swept = from.smallWhole();
                return grave;
            });
        });
    }
}
