package dev.ville.engine;

import dev.ville.model.UnusableRecord;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/** Rejected records, counted by reason. */
public final class Tally {
    private final Map<UnusableRecord.Reason, Long> counts = new EnumMap<>(UnusableRecord.Reason.class);

    public void add(UnusableRecord.Reason reason) {
        counts.merge(reason, 1L, Long::sum);
    }

    public Map<UnusableRecord.Reason, Long> counts() {
        return Collections.unmodifiableMap(new EnumMap<>(counts));
    }

    public void save(ByteBuffer out) {
        out.put((byte) counts.size());
        counts.forEach((reason, count) -> {
            StateBytes.putText(out, reason.name());
            out.putLong(count);
        });
    }

    public void load(ByteBuffer in) {
        for (int left = in.get(); left > 0; left--) {
            counts.put(UnusableRecord.Reason.valueOf(StateBytes.requiredText(in)), in.getLong());
        }
    }
}
