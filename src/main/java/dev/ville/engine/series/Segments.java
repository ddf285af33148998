package dev.ville.engine.series;

import dev.ville.bounds.Shares;
import dev.ville.report.SeriesName;
import dev.ville.state.Entries;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A monitor's segments, which split one δ: the epoch's j-th distinct segment takes share(j, 10). */
final class Segments implements Stored {
    private final Shelf<WatchedSeries> shelf;

    /** The serial numbers of the epoch's first segment, and of the first that still lives. They never restart. */
    private long firstOfEpoch;

    private long firstAlive;

    Segments(SeriesName whole, Entries entries, SeriesMaker maker) {
        shelf = new Shelf<>(entries, Entries.SEGMENT, (segment, place, entry) -> {
            long serial = firstAlive + place;
            WatchedSeries series =
                    maker.start(whole.ofSegment(segment), serial, Shares.share(serial - firstOfEpoch, 10));
            series.storeIn(entry);
            return series;
        });
    }

    /** The segment's series, to be changed; null if it is new and there is no room for it. */
    @Nullable
    WatchedSeries toChange(String segment, int most) {
        return shelf.hasRoomFor(segment, most) ? shelf.toChange(segment) : null;
    }

    /** The same, if it exists and meets the condition. */
    @Nullable
    WatchedSeries toChangeIf(@Nullable String segment, Predicate<WatchedSeries> condition) {
        WatchedSeries series = segment == null ? null : shelf.find(segment);
        return segment != null && series != null && condition.test(series) ? shelf.toChange(segment) : null;
    }

    void changeAll(Consumer<WatchedSeries> change) {
        shelf.changeAll(change);
    }

    /** Ends all segments. Within an epoch, their shares of δ stay spent. */
    public void drop(Instant now, String why, boolean newEpoch) {
        shelf.all().forEach(series -> series.closeIncidents(now, why));
        firstAlive += shelf.size();
        firstOfEpoch = newEpoch ? firstAlive : firstOfEpoch;
        shelf.clear();
    }

    public Stream<WatchedSeries> all() {
        return shelf.all();
    }

    @Override
    public void save(StateWriter out) {
        shelf.save(out.whole(firstOfEpoch).whole(firstAlive));
    }

    @Override
    public void load(StateReader in) {
        firstOfEpoch = in.whole();
        firstAlive = in.whole();
        shelf.load(in);
    }
}
