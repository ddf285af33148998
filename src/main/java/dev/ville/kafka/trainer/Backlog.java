package dev.ville.kafka.trainer;

import dev.ville.codec.TrainingFormat;
import dev.ville.engine.training.History;
import dev.ville.engine.training.Job;
import dev.ville.error.FormatException;
import dev.ville.model.Example;
import dev.ville.observe.TrainerMeters;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One partition of the training topic as the trainer holds it: each monitor's history, and its newest open job. */
final class Backlog {
    private static final Logger LOG = LoggerFactory.getLogger(Backlog.class);

    /** A job with the samples that it had when it was issued; they stay as bytes, which are far smaller. */
    record Pending(Job job, long offset, long timestamp, List<byte[]> samples) {
        List<Example> examples() {
            return samples.stream()
                    .map(bytes -> ((TrainingFormat.SampleItem) TrainingFormat.read(bytes)).example())
                    .toList();
        }
    }

    private final Map<String, History<byte[]>> histories = new HashMap<>();
    private final Map<String, Pending> pending = new HashMap<>();
    private final TrainerMeters meters;
    private long doneBefore;

    /** Jobs under the offset {@code doneBefore} have been dealt with. */
    Backlog(long doneBefore, TrainerMeters meters) {
        this.doneBefore = doneBefore;
        this.meters = meters;
    }

    void add(ConsumerRecord<String, byte[]> record) {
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
            pending.put(
                    job.monitor(),
                    new Pending(
                            job, record.offset(), since, history(job.monitor()).forJob(job)));
        }
    }

    Optional<Pending> longestWaiting() {
        return pending.values().stream().min(Comparator.comparingLong(Pending::timestamp));
    }

    void finish(Pending done) {
        pending.remove(done.job().monitor(), done);
    }

    /** The offset under which no job is open, once reading has come to {@code position}. */
    long doneBefore(long position) {
        doneBefore = Math.max(
                doneBefore, pending.values().stream().mapToLong(Pending::offset).reduce(position, Math::min));
        return doneBefore;
    }

    int monitors() {
        return histories.size();
    }

    long samples() {
        return histories.values().stream().mapToLong(History::size).sum();
    }

    int pendingJobs() {
        return pending.size();
    }

    void close() {
        histories.keySet().forEach(meters::forget);
    }

    private History<byte[]> history(String monitor) {
        return histories.computeIfAbsent(monitor, unused -> new History<>());
    }
}
