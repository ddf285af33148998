package dev.ville.input.row;

import dev.ville.config.Configuration;
import dev.ville.config.MonitorConfiguration;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The reader of each monitor. Monitors that run on the defaults share one. */
public final class SampleReaders {
    private final Configuration configuration;
    private final IdentityHashMap<MonitorConfiguration, SampleReader> readers = new IdentityHashMap<>();

    private final IdentityHashMap<MonitorConfiguration, SampleReader> labelReaders = new IdentityHashMap<>();

    private String lastMonitor = "";
    private @Nullable SampleReader last;

    public SampleReaders(Configuration configuration) {
        this.configuration = configuration;
    }

    public SampleReader of(String monitor) {
        SampleReader reader = last;
        if (reader == null || !monitor.equals(lastMonitor)) {
            reader = readers.computeIfAbsent(configuration.monitor(monitor), SampleReader::new);
            last = reader;
            lastMonitor = monitor;
        }
        return reader;
    }

    /** The reader of the monitor's topic or file of labels. */
    public SampleReader ofLabels(String monitor) {
        return labelReaders.computeIfAbsent(configuration.monitor(monitor), each -> new SampleReader(each, true));
    }

    public SampleReader forTopic(String monitor, String topic) {
        return topic.equals(configuration.monitor(monitor).labelTopic()) ? ofLabels(monitor) : of(monitor);
    }
}
