package dev.ville.reference;

import dev.ville.config.Configuration;
import dev.ville.config.MonitorSettings;
import dev.ville.report.SeriesName;
import java.util.HashMap;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.ObjDoubleConsumer;

/** Gives the losses of each {@link Subject} of a replay to a follower of its own. A loss that is missing comes as NaN. */
final class Followers<T extends DoubleConsumer> implements ObjDoubleConsumer<SeriesName> {
    private final Map<SeriesName, T> followers = new HashMap<>();
    private final Function<SeriesName, T> create;

    Followers(Configuration configuration, Function<MonitorSettings, T> create) {
        this.create = name -> create.apply(configuration
                .monitor(name.monitor())
                .settings()
                .ofMetric(name.metric())
                .orElseThrow());
    }

    @Override
    public void accept(SeriesName series, double loss) {
        if (series.isOfAllSamples()) {
            of(series).accept(loss);
        }
    }

    T of(SeriesName series) {
        return followers.computeIfAbsent(series, create);
    }
}
