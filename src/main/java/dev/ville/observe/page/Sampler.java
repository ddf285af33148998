package dev.ville.observe.page;

import dev.ville.report.BoundRecord;
import dev.ville.report.SeriesName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Evenly spaced points of a replay's series, in bounded memory, without knowing how many samples or series will come. A
 * series that has used its share drops every other point and doubles its stride. A record is worked out only if it is kept.
 */
final class Sampler {
    static final int MOST_EACH = 512;
    static final int MOST_IN_ALL = 150_000;

    private static final int FEWEST_EACH = 2;
    private static final int MOST_SEGMENTS = 2000;
    static final int MOST_VERSIONS = 1000;

    private static final class Series {
        final List<Point> points = new ArrayList<>(FEWEST_EACH + 1);
        long stride = 1;
        long untilNext = 1;

        void take(Point point, int room) {
            if (!points.isEmpty()
                    && (points.get(0).epoch() != point.epoch() || point.restartsAfter(points.get(points.size() - 1)))) {
                points.clear();
                stride = 1;
            }
            points.add(point);
            shrinkTo(room);
        }

        void shrinkTo(int room) {
            while (points.size() > room) {
                long first = points.get(0).n();
                stride *= 2;
                points.removeIf(point -> (point.n() - first) % stride != 0);
            }
        }
    }

    private final Map<SeriesName, Series> all = new HashMap<>();

    /** Versions come and go without end, so the one that has been quiet for longest makes room. */
    private final Map<SeriesName, Series> versions = new LinkedHashMap<>(16, 0.75f, true);

    private int segments;
    private int room = MOST_EACH;

    void offer(SeriesName name, Supplier<BoundRecord> record) {
        Series series = find(name);
        if (series == null) {
            if (name.model() != null || (name.segment() != null && segments == MOST_SEGMENTS)) {
                return;
            }
            series = start(name);
        }
        if (--series.untilNext == 0) {
            Point point = Point.of(record.get());
            series.take(point, room);
            series.untilNext = series.stride - (point.n() - series.points.get(0).n()) % series.stride;
        }
    }

    private @Nullable Series find(SeriesName name) {
        return (name.version() == null ? all : versions).get(name);
    }

    private Series start(SeriesName name) {
        var series = new Series();
        all.put(name, series);
        segments += name.segment() == null ? 0 : 1;
        if (name.version() != null) {
            versions.put(name, series);
            if (versions.size() > MOST_VERSIONS) {
                SeriesName quietest = versions.keySet().iterator().next();
                versions.remove(quietest);
                all.remove(quietest);
            }
        }
        if (room > FEWEST_EACH && (long) room * all.size() > MOST_IN_ALL) {
            room /= 2;
            all.values().forEach(each -> each.shrinkTo(room));
        }
        return series;
    }

    List<Point> points(SeriesName name) {
        Series series = all.get(name);
        return series == null ? List.of() : series.points;
    }
}
