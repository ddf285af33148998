package dev.ville.engine.series;

import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.SeriesSettings;
import dev.ville.bounds.State;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.ComparisonReport;
import dev.ville.report.Epoch;
import dev.ville.report.PosteriorReport;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.Stored;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A series that says what happens to it: a bound record for each sample, and alerts. A model's series pages nobody. */
public final class WatchedSeries {
    /** The value of a loss that is missing, and counts as its worst case. */
    public static final double MISSING = -1;

    public final SeriesName name;
    public final Incidents incidents;

    private final Supplier<BoundRecord> figures;
    private final SeriesOutput output;
    private RiskSeries series;
    private @Nullable Instant lastTime;
    private double lastLoss = Double.NaN;
    private long clipped;

    /** Incidents' ids start with {@code incidentPrefix}, which no other series ever has. */
    public WatchedSeries(
            SeriesName name,
            String incidentPrefix,
            SeriesSettings settings,
            Function<WatchedSeries, BoundRecord> describe,
            SeriesOutput output) {
        this.name = name;
        this.output = output;
        this.figures = () -> describe.apply(this);
        this.incidents = new Incidents(incidentPrefix, figures, output);
        this.series = new RiskSeries(settings);
    }

    /** Takes a loss before clipping, or {@link #MISSING}. Returns whether a breach began. */
    public boolean add(double value, @Nullable Instant time) {
        lastTime = time;
        if (value == MISSING) {
            lastLoss = Double.NaN;
            series.addMissing();
        } else {
            lastLoss = series.settings().range().capped(value);
            clipped += lastLoss < value ? 1 : 0;
            series.add(lastLoss);
        }
        output.bound(name, lastLoss, figures);
        return name.model() == null && alert();
    }

    private boolean alert() {
        State state = series.state();
        follow(Alert.Kind.ASSUMPTION, series.exceedsRmsLimit(), OptionalLong.empty());
        follow(Alert.Kind.SPIKE, series.spike(), series.onset());
        boolean breachBegan = follow(Alert.Kind.BREACH, state == State.BREACHED, series.onset());
        if (state == State.CERTIFIED) {
            incidents.calm(Alert.Kind.UNCERTIFIED, lastTime, series.settings().block());
        } else if (state == State.UNCERTIFIED || incidents.isFiring(Alert.Kind.UNCERTIFIED)) {
            incidents.raise(Alert.Kind.UNCERTIFIED, lastTime, OptionalLong.empty());
        }
        return breachBegan;
    }

    private boolean follow(Alert.Kind kind, boolean condition, OptionalLong onset) {
        if (condition) {
            return incidents.raise(kind, lastTime, onset);
        }
        incidents.calm(kind, lastTime, 1);
        return false;
    }

    /** How many samples ago the trouble probably began. */
    public long sinceOnset() {
        return series.spike()
                ? series.n() - series.onset().orElseThrow() + 1
                : series.report().recentN();
    }

    /** Resolves the incidents that are about the series' losses. */
    public void closeIncidents(Instant now, String why) {
        for (Alert.Kind kind : incidents.firing()) {
            if (kind != Alert.Kind.STALE) {
                incidents.abandon(kind, now, why);
            }
        }
    }

    public void restart(SeriesSettings settings) {
        series = new RiskSeries(settings);
        lastTime = null;
        lastLoss = Double.NaN;
        clipped = 0;
    }

    public void setFastAlarm(boolean fast) {
        if (series.settings().fastAlarm() == fast) {
            return;
        }
        var saved = ByteBuffer.allocate(RiskSeries.MOST_BYTES);
        series.save(saved);
        series = RiskSeries.load(series.settings().toBuilder().fastAlarm(fast).build(), saved.flip());
    }

    public BoundRecord record(
            Epoch epoch,
            String lossName,
            @Nullable Double clip,
            List<PosteriorReport> posteriors,
            @Nullable ComparisonReport comparison) {
        return new BoundRecord(
                name,
                epoch,
                lastTime,
                lastLoss,
                lossName,
                series.settings().threshold(),
                clip,
                clipped,
                series.missing(),
                series.report(),
                posteriors,
                comparison);
    }

    public SeriesStatus status() {
        return new SeriesStatus(
                figures.get(), series.settings().delta(), series.settings().window(), incidents.firing());
    }

    /** Adds what the series keeps. */
    public Sections storeIn(Sections entry) {
        return entry.with(
                        Section.LAST_LOSS,
                        Stored.of(out -> out.time(lastTime).number(lastLoss).whole(clipped), in -> {
                            lastTime = in.time();
                            lastLoss = in.number();
                            clipped = in.whole();
                        }))
                .with(
                        Section.SUMS,
                        Stored.embedded(
                                RiskSeries.MOST_BYTES,
                                out -> series.save(out),
                                in -> series = RiskSeries.load(series.settings(), in)))
                .with(Section.INCIDENTS, incidents);
    }
}
