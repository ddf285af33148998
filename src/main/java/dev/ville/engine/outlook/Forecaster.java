package dev.ville.engine.outlook;

import dev.ville.config.Keys;
import dev.ville.config.MonitorSettings;
import dev.ville.model.Forecast;
import dev.ville.model.Served;
import dev.ville.model.loss.Cell;
import dev.ville.model.loss.Guess;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Learns from labels what predictions of each kind cost under one loss, and forecasts new ones by that. It assumes that a
 * score means what it meant when labels last came.
 */
public final class Forecaster implements Stored {
    private final Map<String, Cell> cells = new LinkedHashMap<>(0);

    /** For how many more predictions it is recent that a proxy could not be a loss. */
    private int unusableProxy;

    /** Takes the configured cells that it has not learned anything about. */
    public void configure(MonitorSettings settings) {
        if (!settings.hasOutlook()) {
            clear();
            return;
        }
        for (String text : Objects.requireNonNullElse(settings.find(Keys.OUTLOOK_CELLS), List.<String>of())) {
            Cell cell = Cell.parse(text);
            if (cells.size() < Cell.MOST) {
                cells.putIfAbsent(cell.name(), cell);
            }
        }
    }

    public void clear() {
        cells.clear();
        unusableProxy = 0;
    }

    /** Null if there is nothing to go by. */
    public @Nullable Forecast forecast(MonitorSettings settings, Served output, @Nullable Double proxy) {
        unusableProxy = proxy != null && proxy.isNaN() ? settings.series().window() : Math.max(0, unusableProxy - 1);
        Guess guess = guess(settings, output, proxy);
        return guess == null ? null : cell(guess).forecast(guess.own());
    }

    public void learn(MonitorSettings settings, Served output, @Nullable Double proxy, Forecast outcome) {
        Guess guess = guess(settings, output, proxy);
        if (guess != null && (cells.size() < Cell.MOST || cells.containsKey(guess.cell()))) {
            cells.put(guess.cell(), cell(guess).taught(outcome));
        }
    }

    private static @Nullable Guess guess(MonitorSettings settings, Served output, @Nullable Double proxy) {
        return Guess.of(settings.limitedLoss(), output, proxy == null || proxy.isNaN() ? null : proxy);
    }

    private Cell cell(Guess guess) {
        Cell known = cells.get(guess.cell());
        return known == null ? Cell.empty(guess.cell()) : known;
    }

    /** Whether a recent proxy was left out. */
    public boolean hadUnusableProxy() {
        return unusableProxy > 0;
    }

    /** As the key {@code outlook-cells} takes them. */
    public List<String> texts() {
        return cells.values().stream().map(Cell::text).sorted().toList();
    }

    @Override
    public void save(StateWriter out) {
        out.whole(unusableProxy)
                .map(cells, cell -> out.whole(cell.weight()).number(cell.loss()).number(cell.condition()));
    }

    @Override
    public void load(StateReader in) {
        unusableProxy = in.smallWhole();
        in.each(() -> {
            var cell = new Cell(in.text(), in.smallWhole(), in.number(), in.number());
            cells.put(cell.name(), cell);
        });
    }
}
