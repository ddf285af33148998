package dev.ville.input.row;

import dev.ville.codec.Envelope;
import dev.ville.config.Configuration;
import dev.ville.config.MonitorConfiguration;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The reader of each monitor. Monitors that run on the defaults share one. */
public final class SampleReaders {
    /** Marks a Kafka record, on any topic, that is to be read as one from a topic of labels. */
    public static final String LABELS_HEADER = "ville_labels";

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

    public SampleReader forRecord(String monitor, Envelope record) {
        return isMarked(record)
                        || record.topic().equals(configuration.monitor(monitor).labelTopic())
                ? ofLabels(monitor)
                : of(monitor);
    }

    public static boolean isMarked(Envelope record) {
        return "true".equals(record.headers().get(LABELS_HEADER));
    }
}
