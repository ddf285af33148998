package dev.ville.input;

import java.util.IdentityHashMap;

/** The reader of each monitor. Monitors that run on the defaults share one. */
public final class SampleReaders {
    private final Configuration configuration;
    private final IdentityHashMap<MonitorConfiguration, SampleReader> readers = new IdentityHashMap<>();

    public SampleReaders(Configuration configuration) {
        this.configuration = configuration;
    }

    public SampleReader of(String monitor) {
        return readers.computeIfAbsent(configuration.monitor(monitor), SampleReader::new);
    }
}
