package dev.ville.engine;

import dev.ville.config.MonitorSettings;
import dev.ville.report.Epoch;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import dev.ville.state.StoredSettings;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** What a monitor's series were begun under. It seldom changes, and is stored apart from their sums. */
final class Setup implements Stored {
    private final Entries entries;
    private MonitorSettings settings;
    private Epoch epoch = Epoch.FIRST;

    private Birth birth = new Birth(0, 0);

    /**
     * When the monitor was made.
     *
     * @param revision of the shared configuration
     * @param life how many monitors of its name were deleted before
     */
    record Birth(int revision, int life) {}

    private Setup(Entries entries, MonitorSettings settings) {
        this.entries = entries;
        this.settings = settings;
    }

    static Setup start(Entries entries, MonitorSettings settings, Birth birth, Epoch epoch) {
        var setup = new Setup(entries, settings);
        setup.birth = birth;
        setup.epoch = epoch;
        entries.changed(Entries.SETUP, setup);
        return setup;
    }

    /** {@code shared} gives an equal object for the settings, so that a fleet holds one. */
    static Setup restore(Entries entries, UnaryOperator<MonitorSettings> shared) {
        return entries.read(
                Entries.SETUP,
                in -> in.into(new Setup(entries, shared.apply(in.section(Section.SETTINGS, StoredSettings::load)))));
    }

    MonitorSettings settings() {
        return settings;
    }

    Birth birth() {
        return birth;
    }

    Epoch epoch() {
        return epoch;
    }

    void set(MonitorSettings nextSettings, Epoch nextEpoch) {
        settings = nextSettings;
        epoch = nextEpoch;
        entries.changed(Entries.SETUP, this);
    }

    @Override
    public void save(StateWriter out) {
        out.section(Section.SETTINGS, to -> StoredSettings.save(settings.choices(), to))
                .section(
                        Section.EPOCH,
                        to -> to.whole(epoch.number())
                                .text(epoch.reason())
                                .text(epoch.subject().name()));
        if (birth.revision() > 0) {
            out.section(Section.BIRTH, to -> to.whole(birth.revision()).whole(birth.life()));
        }
    }

    @Override
    public void load(StateReader in) {
        epoch = in.section(
                Section.EPOCH,
                from -> new Epoch(from.smallWhole(), from.optionalText(), from.constant(Epoch.Subject.class)));
        birth = Objects.requireNonNullElse(
                in.optional(Section.BIRTH, from -> new Birth(from.smallWhole(), from.smallWhole())), birth);
    }
}
