package dev.ville.observe.page;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The points of a live chart, for the newest epoch seen. They may come in any order. When it is full, the point goes
 * whose neighbours are closest in proportion to their age, so the last minutes stay sharp in a series that is a year old.
 */
final class Trace {
    static final int MOST = 600;

    private final List<Point> points = new ArrayList<>();
    private int epoch;

    void add(Point point) {
        if (point.epoch() < epoch) {
            return;
        }
        if (point.epoch() > epoch) {
            epoch = point.epoch();
            points.clear();
        }
        int place = Collections.binarySearch(points, point, Comparator.comparingLong(Point::n));
        if (place >= 0) {
            points.set(place, point);
        } else {
            points.add(-place - 1, point);
        }
        if (points.size() > MOST) {
            points.remove(leastMissed());
        }
    }

    private int leastMissed() {
        long newest = points.get(points.size() - 1).n();
        int least = 1;
        double leastGap = Double.POSITIVE_INFINITY;
        for (int i = 1; i < points.size() - 1; i++) {
            // Against the age itself, the oldest half of the chart would get too few points.
            double age = Math.pow((double) (newest - points.get(i).n()), 0.75);
            double gap = (double) (points.get(i + 1).n() - points.get(i - 1).n()) / age;
            if (gap < leastGap) {
                leastGap = gap;
                least = i;
            }
        }
        return least;
    }

    List<Point> points() {
        return List.copyOf(points);
    }
}
