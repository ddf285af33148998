package dev.ville.engine;

import dev.ville.engine.training.Candidate;
import dev.ville.model.Sample;
import dev.ville.model.SampleSink;
import dev.ville.model.UnusableRecord;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What one record may do to its monitor. */
public final class Turn implements SampleSink {
    private final Host host;
    private final String name;
    private final @Nullable Origin origin;
    private final Instant now;
    private @Nullable Monitor monitor;

    Turn(Host host, String name, @Nullable Monitor monitor, @Nullable Origin origin, Instant now) {
        this.host = host;
        this.name = name;
        this.origin = origin;
        this.now = now;
        this.monitor = monitor;
    }

    /** Makes the monitor exist, or throws if there is no room for it. */
    public Monitor admit() {
        if (monitor == null) {
            monitor = host.make(name, now);
        }
        return monitor;
    }

    /** Throws if the monitor does not exist. */
    public Monitor known() {
        if (monitor == null) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.UNKNOWN_MONITOR, "there is no monitor " + UnusableRecord.quote(name));
        }
        return monitor;
    }

    public boolean hasMonitor() {
        return monitor != null;
    }

    /** Takes a prediction, its label, or both. One that it refuses has become a hole. */
    @Override
    public void take(Sample.Kind kind, Sample sample) {
        admit().take(kind, sample, host.moment(name, now));
    }

    @Override
    public void lose(Sample.Kind kind, Sample remains, UnusableRecord why) {
        admit().lose(kind, remains, why, host.moment(name, now));
    }

    /** The record holds no sample, and makes no monitor. */
    public void ignore() {
        if (monitor != null) {
            monitor.ignore();
        }
    }

    /** Counts the record, or a row of it: for the monitor if that exists, and else among the strays. */
    public void countRejected(UnusableRecord.Reason reason) {
        if (monitor != null) {
            monitor.rejected.add(reason);
        } else {
            host.countStray(reason);
        }
    }

    /** Starts to score a job's result, from the next sample on. */
    public void activate(Candidate candidate) {
        known().activate(candidate);
    }

    public void reset(String reason) {
        known().startEpoch(reason, now);
    }

    /** For a source whose labels all came first: a prediction that has none yet never will. */
    public void endWaits(@Nullable Instant asOf) {
        known().endWaits(asOf, now);
    }

    void end() {
        if (monitor != null) {
            if (origin != null) {
                monitor.positions.add(origin);
            }
            host.save(monitor);
        }
    }
}
