package dev.ville.engine;

import dev.ville.config.MonitorSettings;
import dev.ville.engine.series.Measured;
import dev.ville.engine.series.Score;
import dev.ville.engine.series.WatchedSeries;
import dev.ville.engine.trial.Incumbent;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The served model, as the posteriors' trials see it in a monitor's tracks. */
record ServedModel(Setup setup, Supplier<Tracks> tracks) implements Incumbent {
    @Override
    public MonitorSettings settings() {
        return setup.settings();
    }

    @Override
    public boolean exists() {
        return tracks.get().hasServedSubject();
    }

    @Override
    public Set<String> serving() {
        return tracks.get().releases.serving();
    }

    @Override
    public boolean mayBeMisread() {
        return tracks.get().stream().anyMatch(track -> track.caveats.mayBeMisread());
    }

    @Override
    public Optional<WatchedSeries> series(@Nullable String metric) {
        return track(Objects.toString(metric, "")).map(track -> track.series.whole());
    }

    @Override
    public Score score(Measured measured, String metric) {
        return track(metric).orElseThrow().measure(measured).own();
    }

    private Optional<Track> track(String key) {
        return tracks.get().stream().filter(track -> track.key().equals(key)).findFirst();
    }
}
