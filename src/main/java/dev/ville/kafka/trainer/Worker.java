package dev.ville.kafka.trainer;

import dev.ville.codec.PosteriorFormat;
import dev.ville.codec.PosteriorParts;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Job;
import dev.ville.engine.training.Trainer;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.KafkaFailure;
import dev.ville.kafka.client.Sender;
import dev.ville.observe.TrainerMeters;
import dev.ville.report.Figures;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings one job to an end: it publishes the posterior, or says why there is none. Only Kafka's failures escape. */
final class Worker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TrainerLoop.class);

    private final Trainer trainer;
    private final TrainerMeters meters;
    private final Sender sender;
    private final String topic;

    private record Result(Candidate candidate, List<byte[]> records) {}

    Worker(Cluster cluster, Trainer trainer, TrainerMeters meters) {
        this.trainer = trainer;
        this.meters = meters;
        sender = new Sender(cluster);
        topic = cluster.topics().posteriors();
    }

    void work(Backlog.Pending pending) {
        Job job = pending.job();
        Instant start = Instant.now();
        try {
            Result result = train(pending);
            publish(job, result.records());
            meters.published(result.candidate(), Duration.between(start, Instant.now()), Instant.now());
            LOG.info(
                    "{}: posterior {} is published. {}",
                    job.monitor(),
                    job.version(),
                    certificateText(result.candidate()));
        } catch (Trainer.Skipped e) {
            meters.skipped(job.monitor(), e);
            LOG.warn("{}: job {} is skipped: {}.", job.monitor(), job.version(), e.getMessage());
        } catch (Fault e) {
            meters.ended(TrainerMeters.Outcome.FAILED);
            LOG.error("{}: job {} failed.", job.monitor(), job.version(), e.getCause());
        }
    }

    private Result train(Backlog.Pending pending) throws Trainer.Skipped, Fault {
        if (pending.attempts() >= Attempts.MOST) {
            throw new Trainer.Unfit(
                    Trainer.Limit.ATTEMPTS,
                    "a trainer began this monitor's job " + Attempts.MOST + " times and never ended it: it was killed,"
                            + " or took over " + TrainerLoop.LONGEST_JOB.toMinutes() + " minutes. Give its container"
                            + " more memory, or lower the trainer's history, width or steps");
        }
        Job job = pending.job();
        try {
            Candidate candidate = trainer.train(job, pending.samples().read());
            return new Result(candidate, records(job, PosteriorFormat.write(candidate)));
        } catch (RuntimeException e) {
            throw new Fault(e);
        } catch (OutOfMemoryError e) {
            // JavaCPP throws this error too, and then gives its own counts.
            boolean offHeap = String.valueOf(e.getMessage()).contains("physicalBytes");
            throw new Trainer.Unfit(
                    offHeap ? Trainer.Limit.OFF_HEAP : Trainer.Limit.HEAP,
                    "memory ran out (" + e.getMessage() + "). Raise "
                            + (offHeap ? "org.bytedeco.javacpp.maxphysicalbytes" : "-Xmx")
                            + " in JAVA_OPTS, or lower the trainer's history or width");
        }
    }

    private static List<byte[]> records(Job job, byte[] posterior) throws Trainer.Unfit {
        if (posterior.length > PosteriorParts.LARGEST) {
            throw new Trainer.Unfit(
                    Trainer.Limit.RECORD,
                    "its posterior takes " + Figures.count(posterior.length) + " bytes, and a monitor accepts "
                            + Figures.count(PosteriorParts.LARGEST) + ". Lower the trainer's width or depth");
        }
        return PosteriorParts.split(job.monitor(), job.version(), posterior);
    }

    private void publish(Job job, List<byte[]> records) throws Trainer.Unfit {
        for (byte[] record : records) {
            try {
                // One at a time, so that no part's refusal is left over for the next job.
                sender.send(topic, job.monitor(), record);
                sender.flush();
            } catch (KafkaFailure e) {
                if (e.getCause() instanceof RecordTooLargeException
                        || e.getCause() instanceof RecordBatchTooLargeException) {
                    throw new Trainer.Unfit(
                            Trainer.Limit.RECORD,
                            "Kafka refuses a record of " + Figures.count(record.length) + " bytes. Allow 1 MB in"
                                    + " max.message.bytes of " + topic + " and in the client's max.request.size");
                }
                throw e;
            }
        }
    }

    private static String certificateText(Candidate candidate) {
        if (!candidate.posterior().certifiesTrainingSamples()) {
            return "Its certificate starts with the samples that follow its activation.";
        }
        return "Its randomised predictor's risk over "
                + Figures.count(candidate.certificate().n(), "covered sample") + " is at most "
                + Figures.upper(candidate.certificate().upper()) + ".";
    }

    @Override
    public void close() {
        sender.close();
    }

    /** A bug in training, which must not be taken for a failure of Kafka. */
    private static final class Fault extends Exception {
        private static final long serialVersionUID = 1;

        Fault(RuntimeException cause) {
            super(cause);
        }
    }
}
