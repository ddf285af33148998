package dev.ville.observe;

import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Trainer;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The sidecar's own metrics. Only its loop may call this. */
public final class TrainerMeters {
    /** How a job ended. */
    public enum Outcome {
        PUBLISHED,
        OVERTAKEN,
        SKIPPED,
        FAILED
    }

    private final MeterRegistry registry;
    private final Map<Outcome, Counter> jobs = new EnumMap<>(Outcome.class);
    private final Counter unreadable;
    private final Timer duration;
    private final Readings load;
    private final Map<String, Readings> lastResults = new HashMap<>();
    private final Map<String, Readings> unfit = new HashMap<>();

    public TrainerMeters(MeterRegistry registry) {
        this.registry = registry;
        for (Outcome outcome : Outcome.values()) {
            jobs.put(
                    outcome,
                    Counter.builder("ville.trainer.jobs")
                            .description("Training jobs, by how they ended.")
                            .tag("outcome", outcome.name().toLowerCase(Locale.ROOT))
                            .register(registry));
        }
        unreadable = Counter.builder("ville.trainer.unreadable")
                .description("Records of the training topic that could not be read.")
                .register(registry);
        duration = Timer.builder("ville.trainer.duration")
                .description("The time to train and score a published posterior.")
                .register(registry);
        load = new Readings(registry);
    }

    public void ended(Outcome outcome) {
        Objects.requireNonNull(jobs.get(outcome)).increment();
    }

    /** A monitor counts as unfit until one of its jobs is published, or skipped for its data. */
    public void skipped(String monitor, Trainer.Skipped why) {
        ended(Outcome.SKIPPED);
        exceeded(monitor, why instanceof Trainer.Unfit tooLarge ? tooLarge.limit() : null);
    }

    private void exceeded(String monitor, Trainer.@Nullable Limit exceeded) {
        unfit.computeIfAbsent(monitor, unused -> new Readings(registry)).update(out -> {
            for (Trainer.Limit limit : Trainer.Limit.values()) {
                out.flag(
                        "trainer.unfit",
                        "1 if the monitor's last job was skipped because it exceeds this limit.",
                        Tags.of("monitor", monitor, "limit", limit.label()),
                        limit == exceeded);
            }
        });
    }

    public void unreadable() {
        unreadable.increment();
    }

    public void published(Candidate candidate, Duration took, Instant now) {
        ended(Outcome.PUBLISHED);
        duration.record(took);
        String monitor = candidate.posterior().monitor();
        exceeded(monitor, null);
        Tags tags = Tags.of("monitor", monitor);
        lastResults.computeIfAbsent(monitor, unused -> new Readings(registry)).update(out -> {
            out.gauge("trainer.last.version", "The last posterior published.", tags, (double)
                    candidate.posterior().version());
            out.gauge(
                    "trainer.last.certificate",
                    "Its bound on the randomised predictor's risk over the covered samples, when published.",
                    tags,
                    candidate.certificate().upper());
            out.gauge("trainer.last.timestamp.seconds", "When it was published.", tags, (double) now.getEpochSecond());
        });
    }

    public void holding(int monitors, long samples, long bytes, int pendingJobs) {
        load.update(out -> {
            out.gauge("trainer.monitors", "Monitors that this trainer serves.", Tags.empty(), monitors);
            out.gauge("trainer.history.samples", "Samples held for training.", Tags.empty(), (double) samples);
            out.gauge("trainer.history.bytes", "What their files take on disk.", Tags.empty(), (double) bytes);
            out.gauge("trainer.pending.jobs", "Jobs that wait for their turn.", Tags.empty(), pendingJobs);
        });
    }

    /** The monitor has gone to another trainer. */
    public void forget(String monitor) {
        clear(lastResults, monitor);
        clear(unfit, monitor);
    }

    private static void clear(Map<String, Readings> byMonitor, String monitor) {
        Readings readings = byMonitor.remove(monitor);
        if (readings != null) {
            readings.clear();
        }
    }
}
