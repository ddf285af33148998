package dev.ville.kafka.stream;

import dev.ville.codec.Envelope;
import dev.ville.codec.OutputFormat;
import dev.ville.codec.RevisionFormat;
import dev.ville.codec.TrainingFormat;
import dev.ville.config.Configuration;
import dev.ville.engine.Host;
import dev.ville.engine.Output;
import dev.ville.engine.training.Job;
import dev.ville.kafka.client.Topics;
import dev.ville.model.Example;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.SeriesName;
import java.time.Instant;
import java.util.function.Supplier;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Writes what monitors say to their topics, within the stream's transaction. */
final class TopicOutput implements Output {
    /** The sinks. A partitioner costs a look at the metadata for each record, so only the training topic's has one. */
    static final String BY_KEY = "outputs";

    static final String BY_MONITOR = "training";

    private final ProcessorContext<String, Outgoing> context;
    private final Topics topics;
    private final String bounds;
    private final String training;

    TopicOutput(ProcessorContext<String, Outgoing> context, Topics topics) {
        this.context = context;
        this.topics = topics;
        this.bounds = topics.bounds();
        this.training = topics.training();
    }

    @Override
    public void bound(SeriesName series, double loss, Supplier<BoundRecord> figures) {
        BoundRecord record = figures.get();
        send(bounds, record.monitor(), OutputFormat.bound(record));
    }

    @Override
    public void alert(Alert alert) {
        send(topics.alerts(), alert.figures().monitor(), OutputFormat.alert(alert));
    }

    @Override
    public void example(String monitor, Example example, int history) {
        send(training, TrainingFormat.key(monitor, example, history), TrainingFormat.write(monitor, example, history));
    }

    @Override
    public void job(Job job) {
        send(training, TrainingFormat.key(job), TrainingFormat.write(job));
    }

    @Override
    public void dropJob(String monitor) {
        send(training, TrainingFormat.jobKey(monitor), null);
    }

    @Override
    public void dropExample(String monitor, long slot) {
        send(training, TrainingFormat.slotKey(monitor, slot), null);
    }

    void adopted(Configuration configuration) {
        send(
                topics.control(),
                RevisionFormat.KEY,
                RevisionFormat.adopted(
                        configuration.revision().number(), context.taskId().partition(), configuration.partitions()));
    }

    /** Null withdraws the status of a series that has ended. */
    void status(SeriesName series, byte @Nullable [] status) {
        send(topics.status(), OutputFormat.statusKey(series), status);
    }

    void rejected(String monitor, Envelope envelope, UnusableRecord why, Instant now) {
        send(topics.rejected(), monitor, envelope.rejection(monitor.equals(Host.NOBODY) ? null : monitor, why, now));
    }

    private void send(String topic, String key, byte @Nullable [] value) {
        context.forward(
                new Record<>(key, new Outgoing(topic, value), context.currentSystemTimeMs()),
                topic.equals(training) ? BY_MONITOR : BY_KEY);
    }
}
