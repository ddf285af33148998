package dev.ville.kafka.trainer;

import dev.ville.codec.TrainingFormat;
import dev.ville.engine.training.Job;
import dev.ville.error.FormatException;
import dev.ville.history.History;
import dev.ville.history.Shelf;
import dev.ville.observe.TrainerMeters;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One partition of the training topic as the trainer holds it: each monitor's history, and its newest open job. */
final class Backlog {
    private static final Logger LOG = LoggerFactory.getLogger(Backlog.class);

    /**
     * A job with the samples that it had when it was issued.
     *
     * @param attempts how many of the monitor's jobs in a row were begun and never ended
     */
    record Pending(Job job, long offset, long timestamp, int attempts, History.Samples samples) {
        static final Comparator<Pending> IN_TURN =
                Comparator.comparingLong(Pending::timestamp).thenComparingLong(Pending::offset);
    }

    private final Map<String, History> histories = new HashMap<>();
    private final Map<String, Pending> pending = new HashMap<>();
    private final Shelf shelf;
    private final TrainerMeters meters;
    private final Attempts attempts;
    private long doneBefore;

    /** Jobs under the committed offset have been dealt with. */
    Backlog(OffsetAndMetadata committed, Shelf shelf, TrainerMeters meters) {
        this.doneBefore = committed.offset();
        this.attempts = new Attempts(committed.metadata());
        this.shelf = shelf;
        this.meters = meters;
    }

    void add(ConsumerRecord<String, byte[]> record) {
        if (record.value() == null && record.key() != null) {
            if (TrainingFormat.isJobKey(record.key())) {
                forget(TrainingFormat.monitorOf(record.key()));
            }
            return;
        }
        TrainingFormat.Item item;
        try {
            item = TrainingFormat.read(record.value() == null ? new byte[0] : record.value());
        } catch (FormatException e) {
            meters.unreadable();
            LOG.warn("Passing over {}-{}@{}: {}", record.topic(), record.partition(), record.offset(), e.getMessage());
            return;
        }
        if (item instanceof TrainingFormat.SampleItem sample) {
            history(sample.monitor()).add(sample.example().index(), record.value(), sample.history());
        } else if (item instanceof TrainingFormat.JobItem issued && record.offset() >= doneBefore) {
            Job job = issued.job();
            Pending overtaken = pending.get(job.monitor());
            if (overtaken != null) {
                LOG.info(
                        "{}: job {} is skipped: job {} has overtaken it.",
                        job.monitor(),
                        overtaken.job().version(),
                        job.version());
                meters.ended(TrainerMeters.Outcome.OVERTAKEN);
            }
            // The newer job takes the older one's place in the queue, or a busy monitor would never have its turn.
            long since = overtaken == null ? record.timestamp() : overtaken.timestamp();
            // One that may have killed a trainer lets the others go first.
            int begun = attempts.of(job.monitor());
            if (overtaken == null && begun > 0) {
                since = System.currentTimeMillis();
            }
            pending.put(
                    job.monitor(),
                    new Pending(
                            job,
                            record.offset(),
                            since,
                            begun,
                            history(job.monitor()).openJob(job)));
        }
    }

    /** The monitor was deleted. */
    private void forget(String monitor) {
        pending.remove(monitor);
        attempts.ended(monitor);
        meters.forget(monitor);
        Optional.ofNullable(histories.remove(monitor)).ifPresent(History::close);
    }

    Optional<Pending> longestWaiting() {
        return pending.values().stream().min(Pending.IN_TURN);
    }

    void finish(Pending done) {
        String monitor = done.job().monitor();
        if (pending.remove(monitor, done)) {
            history(monitor).closeJob();
            attempts.ended(monitor);
        }
    }

    /** The offset under which no job is open, once reading has come to {@code position}, with the jobs begun. */
    OffsetAndMetadata progress(long position, @Nullable Pending beginning) {
        doneBefore = Math.max(
                doneBefore, pending.values().stream().mapToLong(Pending::offset).reduce(position, Math::min));
        Attempts now = beginning != null && pending.containsValue(beginning)
                ? attempts.begun(beginning.job().monitor())
                : attempts;
        return new OffsetAndMetadata(doneBefore, now.text());
    }

    int pendingJobs() {
        return pending.size();
    }

    void close() {
        histories.keySet().forEach(meters::forget);
        histories.values().forEach(History::close);
    }

    private History history(String monitor) {
        return histories.computeIfAbsent(monitor, unused -> shelf.open());
    }
}
