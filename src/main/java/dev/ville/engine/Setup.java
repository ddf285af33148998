package dev.ville.engine;

import dev.ville.config.MonitorSettings;
import dev.ville.report.Epoch;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import dev.ville.state.StoredSettings;
import java.util.function.UnaryOperator;

/** What a monitor's series were begun under. It seldom changes, and is stored apart from their sums. */
final class Setup implements Stored {
    private final Entries entries;
    private MonitorSettings settings;
    private Epoch epoch = Epoch.FIRST;

    private Setup(Entries entries, MonitorSettings settings) {
        this.entries = entries;
        this.settings = settings;
    }

    static Setup start(Entries entries, MonitorSettings settings) {
        var setup = new Setup(entries, settings);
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
    }

    @Override
    public void load(StateReader in) {
        epoch = in.section(
                Section.EPOCH,
                from -> new Epoch(from.smallWhole(), from.optionalText(), from.constant(Epoch.Subject.class)));
    }
}
