package dev.ville.engine;

import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.State;
import dev.ville.model.LimitedLoss;
import dev.ville.model.UnusableRecord;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One model's series, incidents and posteriors, as a function of the events that it is given in order. A method that
 * throws {@link UnusableRecord} has changed nothing and sent nothing.
 */
public final class Monitor {
    private final String name;
    private final Output output;
    private final Supplier<BoundRecord> figures = this::boundRecord;
    private final Incidents incidents;
    private final Training training;
    private final Tally rejected = new Tally();
    private MonitorSettings settings;
    private LimitedLoss loss;

    private Epoch epoch = Epoch.FIRST;
    private RiskSeries series;
    private @Nullable Instant lastTime;
    private double lastLoss = Double.NaN;
    private long clipped;

    private long samples;
    private long unlabelled;
    private long unscored;
    private Instant quietSince;
    private boolean everHeard;

    public Monitor(String name, MonitorSettings settings, Instant now, PosteriorStore store, Output output) {
        this.name = name;
        this.settings = settings;
        this.output = output;
        this.loss = new LimitedLoss(settings.loss());
        this.series = new RiskSeries(settings.series());
        this.incidents = new Incidents(figures, output);
        this.training = new Training(name, store, output);
        this.quietSince = now;
    }

    /** Takes a sample that arrived at {@code now}, by the wall clock. */
    public void take(Sample sample, Instant now) {
        double served = loss.measure(sample.served(), sample.label());
        boolean isServed = !Double.isNaN(served);
        if (!isServed && sample.label() == null) {
            unlabelled++;
            return;
        }
        if (!isServed && settings.trainer() == null) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.MISSING_FIELD,
                    "the loss " + settings.loss().name() + " needs " + loss.needs());
        }
        if (isServed && epoch.subject() == Epoch.Subject.POSTERIOR) {
            startEpoch("samples began to carry the served model's predictions", now);
        }
        double own = sample.label() == null ? Double.NaN : training.take(sample.features(), sample.label(), settings);
        // A posterior never speaks for the user's model: not by its losses, and not by keeping the monitor fresh.
        boolean speaksForSeries = isServed || epoch.subject() != Epoch.Subject.SERVED;
        double value = isServed ? served : own;
        if (speaksForSeries && !Double.isNaN(value)) {
            measure(value, isServed ? Epoch.Subject.SERVED : Epoch.Subject.POSTERIOR, sample.time());
        } else {
            unscored++;
        }
        if (speaksForSeries) {
            quietSince = now;
            everHeard = true;
            incidents.calm(Alert.Kind.STALE, now, 1);
        }
        watchCertificate(sample.time());
        training.issueJobIfDue(settings);
    }

    private void measure(double value, Epoch.Subject subject, @Nullable Instant time) {
        if (epoch.subject() != subject) {
            epoch = epoch.about(subject);
        }
        lastTime = time;
        lastLoss = loss.capped(value);
        clipped += lastLoss < value ? 1 : 0;
        samples++;
        series.add(lastLoss);
        output.bound(figures);

        State state = series.state();
        follow(Alert.Kind.ASSUMPTION, series.exceedsRmsLimit(), OptionalLong.empty());
        follow(Alert.Kind.SPIKE, series.spike(), series.onset());
        if (follow(Alert.Kind.BREACH, state == State.BREACHED, series.onset())) {
            long sinceOnset = series.spike()
                    ? series.n() - series.onset().orElseThrow() + 1
                    : series.report().recentN();
            training.issueJobForBreach(settings, sinceOnset);
        }
        if (state == State.CERTIFIED) {
            incidents.calm(Alert.Kind.UNCERTIFIED, time, settings.series().block());
        } else if (state == State.UNCERTIFIED || incidents.isFiring(Alert.Kind.UNCERTIFIED)) {
            incidents.raise(Alert.Kind.UNCERTIFIED, time, OptionalLong.empty());
        }
    }

    private boolean follow(Alert.Kind kind, boolean condition, OptionalLong onset) {
        if (condition) {
            return incidents.raise(kind, lastTime, onset);
        }
        incidents.calm(kind, lastTime, 1);
        return false;
    }

    private void watchCertificate(@Nullable Instant time) {
        Double threshold = settings.series().threshold();
        if (threshold == null) {
            return;
        }
        double certificate = training.newestCertificate();
        if (certificate > threshold) {
            incidents.raise(Alert.Kind.CERTIFICATE, time, OptionalLong.empty());
        } else if (certificate <= threshold) {
            incidents.calm(Alert.Kind.CERTIFICATE, time, settings.series().block());
        }
    }

    /** Starts to score a job's result, from the next sample on. */
    public void activate(Candidate candidate) {
        training.activate(candidate, settings);
    }

    /** Lets the wall clock advance. Returns whether the monitor changed. */
    public boolean tick(Instant now) {
        return now.isAfter(staleAt()) && incidents.raise(Alert.Kind.STALE, now, OptionalLong.empty());
    }

    private Instant staleAt() {
        return quietSince.plus(settings.staleAfter());
    }

    /** Starts a new series. The posteriors, whose claims do not depend on it, go on. */
    public void startEpoch(String reason, Instant now) {
        closeIncidents(reason, now);
        restartSeries(reason);
    }

    /** Adopts the settings, in a new epoch if the series' claims depend on what changed. */
    public void configure(MonitorSettings next, Instant now) {
        List<String> changes = settings.changesOfClaim(next);
        String reason = String.join("; ", changes);
        if (!changes.isEmpty()) {
            closeIncidents(reason, now);
        }
        if (next.trainer() == null
                || !next.loss().equals(settings.loss())
                || next.series().delta() != settings.series().delta()) {
            incidents.abandon(Alert.Kind.CERTIFICATE, now, "the posteriors were withdrawn");
            training.withdraw();
        }
        settings = next;
        loss = new LimitedLoss(next.loss());
        if (changes.isEmpty()) {
            var saved = ByteBuffer.allocate(RiskSeries.MOST_BYTES);
            series.save(saved);
            series = RiskSeries.load(next.series(), saved.flip());
        } else {
            restartSeries(reason);
        }
    }

    private void closeIncidents(String reason, Instant now) {
        for (Alert.Kind kind : incidents.firing()) {
            if (kind != Alert.Kind.STALE) {
                incidents.abandon(kind, now, "epoch " + (epoch.number() + 1) + " began: " + reason);
            }
        }
    }

    private void restartSeries(String reason) {
        epoch = epoch.next(reason);
        series = new RiskSeries(settings.series());
        lastTime = null;
        lastLoss = Double.NaN;
        clipped = 0;
    }

    public void countRejected(UnusableRecord.Reason reason) {
        rejected.add(reason);
    }

    public String name() {
        return name;
    }

    public MonitorSettings settings() {
        return settings;
    }

    public BoundRecord boundRecord() {
        // A posterior's loss can pass a max-loss that the served model keeps to, and is then clipped there.
        Double clip = loss.clip() == null && epoch.subject() == Epoch.Subject.POSTERIOR
                ? settings.loss().maxLoss()
                : loss.clip();
        return new BoundRecord(
                name,
                epoch,
                lastTime,
                lastLoss,
                settings.loss().name(),
                settings.series().threshold(),
                clip,
                clipped,
                series.report(),
                training.reports());
    }

    public MonitorStatus status() {
        return new MonitorStatus(
                boundRecord(),
                settings.series().delta(),
                settings.series().window(),
                incidents.firing(),
                samples,
                unlabelled,
                unscored,
                rejected.counts(),
                everHeard ? quietSince : null,
                staleAt());
    }

    /** Writes all but the name, the settings and the posteriors' weights. */
    public void save(ByteBuffer out) {
        out.putInt(epoch.number());
        StateBytes.putText(out, epoch.reason());
        StateBytes.putText(out, epoch.subject().name());
        StateBytes.putTime(out, lastTime);
        out.putDouble(lastLoss).putLong(clipped);
        out.putLong(samples).putLong(unlabelled).putLong(unscored).putLong(quietSince.toEpochMilli());
        StateBytes.putFlag(out, everHeard);
        series.save(out);
        incidents.save(out);
        training.save(out);
        rejected.save(out);
    }

    /** Continues a saved monitor, under the settings that it had. */
    public static Monitor load(
            String name, MonitorSettings settings, ByteBuffer in, PosteriorStore store, Output output) {
        var monitor = new Monitor(name, settings, Instant.EPOCH, store, output);
        monitor.epoch = new Epoch(in.getInt(), StateBytes.text(in), Epoch.Subject.valueOf(StateBytes.requiredText(in)));
        monitor.lastTime = StateBytes.time(in);
        monitor.lastLoss = in.getDouble();
        monitor.clipped = in.getLong();
        monitor.samples = in.getLong();
        monitor.unlabelled = in.getLong();
        monitor.unscored = in.getLong();
        monitor.quietSince = Instant.ofEpochMilli(in.getLong());
        monitor.everHeard = StateBytes.flag(in);
        monitor.series = RiskSeries.load(settings.series(), in);
        monitor.incidents.load(in);
        monitor.training.load(in);
        monitor.rejected.load(in);
        return monitor;
    }
}
