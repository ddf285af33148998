package dev.ville.engine.series;

import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Onset;
import dev.ville.report.Wording;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns conditions, told after every sample, into alerts: each incident fires once and resolves once. */
public final class Incidents implements Stored {
    private static final class Open {
        final long number;
        final @Nullable Long onset;
        final @Nullable Instant onsetTime;
        int calm;

        Open(long number, @Nullable Long onset, @Nullable Instant onsetTime) {
            this.number = number;
            this.onset = onset;
            this.onsetTime = onsetTime;
        }
    }

    private final Map<Alert.Kind, Open> open = new EnumMap<>(Alert.Kind.class);
    private final String prefix;
    private final Supplier<BoundRecord> figures;
    private final SeriesOutput output;
    private long opened;

    Incidents(String prefix, Supplier<BoundRecord> figures, SeriesOutput output) {
        this.prefix = prefix;
        this.figures = figures;
        this.output = output;
    }

    /** Returns whether this fired a new incident. */
    public boolean raise(Alert.Kind kind, @Nullable Instant time) {
        return raise(kind, time, record -> List.of());
    }

    /** For a kind whose message is made of reasons that the bound record does not show. */
    boolean raise(Alert.Kind kind, @Nullable Instant time, Function<BoundRecord, List<String>> reasons) {
        return !stands(kind) && fire(kind, time, new Open(++opened, null, null), reasons);
    }

    /** For a kind that a rise causes. */
    boolean raise(Alert.Kind kind, @Nullable Instant time, OptionalLong onset, @Nullable Instant onsetTime) {
        return !stands(kind)
                && fire(
                        kind,
                        time,
                        new Open(++opened, onset.isPresent() ? onset.getAsLong() : null, onsetTime),
                        record -> List.of());
    }

    /** Whether the kind has an incident, which then is not calm. */
    private boolean stands(Alert.Kind kind) {
        Open standing = open.get(kind);
        if (standing != null) {
            standing.calm = 0;
        }
        return standing != null;
    }

    private boolean fire(
            Alert.Kind kind, @Nullable Instant time, Open incident, Function<BoundRecord, List<String>> reasons) {
        open.put(kind, incident);
        BoundRecord record = figures.get();
        send(
                kind,
                true,
                incident,
                time,
                record,
                Wording.firing(kind, record, Onset.of(incident.onsetTime, incident.onset), reasons.apply(record)));
        return true;
    }

    /** The condition is gone; its incident resolves once that has been said {@code patience} times in a row. */
    public void calm(Alert.Kind kind, @Nullable Instant time, int patience) {
        Open standing = open.get(kind);
        if (standing != null && ++standing.calm >= patience) {
            open.remove(kind);
            BoundRecord record = figures.get();
            send(kind, false, standing, time, record, Wording.resolved(kind, record));
        }
    }

    /** Resolves an incident whose subject is gone. */
    public void abandon(Alert.Kind kind, Instant time, String why) {
        Open standing = open.remove(kind);
        if (standing != null) {
            send(kind, false, standing, time, figures.get(), "Closed without a recovery, because " + why + ".");
        }
    }

    public boolean isFiring(Alert.Kind kind) {
        return open.containsKey(kind);
    }

    /** The earliest among the rises that stand. */
    @Nullable
    Onset onset() {
        return open.values().stream()
                .filter(incident -> incident.onset != null)
                .min(Comparator.comparingLong(incident -> incident.number))
                .map(incident -> new Onset(incident.onsetTime, incident.onset))
                .orElse(null);
    }

    List<Alert.Kind> firing() {
        return List.copyOf(open.keySet());
    }

    private void send(
            Alert.Kind kind, boolean firing, Open incident, @Nullable Instant time, BoundRecord record, String text) {
        String id = prefix + ":" + kind.label() + ":" + incident.number;
        output.alert(new Alert(
                kind,
                firing,
                id,
                time,
                incident.onset,
                incident.onsetTime,
                record,
                record.name().text() + ": " + text));
    }

    @Override
    public void save(StateWriter out) {
        out.whole(opened).list(open.entrySet(), each -> {
            Open incident = each.getValue();
            out.text(each.getKey().name())
                    .whole(incident.number)
                    .whole(incident.onset == null ? 0 : incident.onset)
                    .time(incident.onsetTime)
                    .whole(incident.calm);
        });
    }

    @Override
    public void load(StateReader in) {
        opened = in.whole();
        in.each(() -> {
            Alert.Kind kind = in.constant(Alert.Kind.class);
            long number = in.whole();
            long onset = in.whole();
            var incident = new Open(number, onset == 0 ? null : onset, in.time());
            incident.calm = in.smallWhole();
            open.put(kind, incident);
        });
    }
}
