package dev.ville.reference;

import dev.ville.config.Configuration;
import dev.ville.replay.Replay;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
import dev.ville.report.result.Contrast;
import dev.ville.report.result.ReferenceReport;
import java.util.ArrayList;
import java.util.List;

/** Follows a replay, to set each of its monitors and metrics against the reference's. */
public final class Comparison {
    private final Reference reference;
    private final Configuration configuration;
    private final Followers<Shadow> halves;

    /** The replay must not have had a row yet. */
    public Comparison(Reference reference, Configuration configuration, Replay replay) {
        this.reference = reference;
        this.configuration = configuration;
        halves = new Followers<>(configuration, Shadow::atHalfDelta);
        replay.onLoss(halves);
    }

    /** Takes the statuses at the replay's end. */
    public ReferenceReport end(List<MonitorStatus> statuses) {
        List<Contrast> contrasts = new ArrayList<>();
        List<String> warnings = new ArrayList<>(reference.warnings());
        for (MonitorStatus status : statuses) {
            String monitor = status.bound().monitor();
            for (Subject subject : Subject.of(configuration, monitor)) {
                Contrast.Side before = reference.side(subject.name());
                SeriesStatus now = subject.in(status);
                if (before != null) {
                    Contrast.Side after = halves.of(subject.name()).side(now.bound(), status);
                    // What puts a certificate in doubt also keeps the log from being proven better.
                    if (now.ownVerdict() == Verdict.DOUBTFUL) {
                        after = new Contrast.Side(after.figures(), after.lower(), Double.POSITIVE_INFINITY);
                    }
                    contrasts.add(new Contrast(before, after, now.window(), now.allowance()));
                }
            }
            Contrast.Side own = reference.side(SeriesName.of(monitor));
            if (own == null) {
                warnings.add(monitor + ": The reference has no row for this monitor, so it is compared with nothing.");
            } else if (!own.figures().monitor().equals(monitor)) {
                warnings.add(monitor + ": The reference's rows name no monitor, so they are taken to be this one's.");
            }
        }
        return new ReferenceReport(contrasts, reference.guesses(), warnings);
    }
}
