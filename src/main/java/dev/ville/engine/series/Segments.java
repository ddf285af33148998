package dev.ville.engine.series;

import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.Shares;
import dev.ville.engine.join.Entries;
import dev.ville.report.SeriesName;
import dev.ville.state.StateBytes;
import dev.ville.state.Store;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A monitor's segments, which split one δ: the epoch's j-th distinct segment takes share(j, 10). Each is stored under a
 * key of its own, so that a sample rewrites only its own.
 */
public final class Segments {
    private final String monitor;
    private final Store store;
    private final SeriesMaker maker;
    private final List<WatchedSeries> inOrder = new ArrayList<>();
    private final Map<String, Integer> places = new HashMap<>();
    private final Set<Integer> unsaved = new HashSet<>();

    /** The serial numbers of the epoch's first segment, and of the first that still lives. They never restart. */
    private long firstOfEpoch;

    private long firstAlive;

    public Segments(String monitor, Store store, SeriesMaker maker) {
        this.monitor = monitor;
        this.store = store;
        this.maker = maker;
    }

    /** Returns false if the segment is new and there is no room for it. */
    public boolean add(String segment, double value, @Nullable Instant time, int most) {
        Integer place = places.get(segment);
        if (place == null) {
            if (inOrder.size() >= most) {
                return false;
            }
            place = start(segment);
        }
        inOrder.get(place).add(value, time);
        unsaved.add(place);
        return true;
    }

    private int start(String segment) {
        int place = inOrder.size();
        long serial = firstAlive + place;
        inOrder.add(
                maker.start(new SeriesName(monitor, segment, null), serial, Shares.share(serial - firstOfEpoch, 10)));
        places.put(segment, place);
        return place;
    }

    /** Ends all segments. Within an epoch, their shares of δ stay spent. */
    public void drop(Instant now, String why, boolean newEpoch) {
        for (int place = 0; place < inOrder.size(); place++) {
            inOrder.get(place).closeIncidents(now, why);
            store.delete(key(place));
        }
        firstAlive += inOrder.size();
        firstOfEpoch = newEpoch ? firstAlive : firstOfEpoch;
        inOrder.clear();
        places.clear();
        unsaved.clear();
    }

    public List<WatchedSeries> all() {
        return inOrder;
    }

    public void save(ByteBuffer out) {
        out.putLong(firstOfEpoch).putLong(firstAlive).putInt(inOrder.size());
        for (int place : unsaved) {
            store.put(key(place), Entries.write(2 * RiskSeries.MOST_BYTES, entry -> {
                StateBytes.putText(entry, inOrder.get(place).name.segment());
                inOrder.get(place).save(entry);
            }));
        }
        unsaved.clear();
    }

    public void load(ByteBuffer in) {
        firstOfEpoch = in.getLong();
        firstAlive = in.getLong();
        int count = in.getInt();
        for (int place = 0; place < count; place++) {
            ByteBuffer entry = Entries.read(store, key(place), bytes -> bytes);
            if (entry == null) {
                throw new IllegalArgumentException("segment " + place + " is missing");
            }
            inOrder.get(start(StateBytes.requiredText(entry))).load(entry);
        }
    }

    private static String key(int place) {
        return "s" + place;
    }
}
