package dev.ville.engine;

import dev.ville.model.UnusableRecord;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A monitor's latest bound record, with what else an operator asks about it. The counts run on across epochs.
 *
 * @param samples how many losses the series has taken
 * @param unscored labelled samples that gave the series no loss, having no prediction
 * @param lastArrival when the last labelled sample was processed, by the wall clock
 * @param staleAt when the monitor goes stale, unless another comes
 */
public record MonitorStatus(
        BoundRecord bound,
        double delta,
        int window,
        List<Alert.Kind> firing,
        long samples,
        long unlabelled,
        long unscored,
        Map<UnusableRecord.Reason, Long> rejected,
        @Nullable Instant lastArrival,
        Instant staleAt) {
    public boolean stale() {
        return firing.contains(Alert.Kind.STALE);
    }
}
