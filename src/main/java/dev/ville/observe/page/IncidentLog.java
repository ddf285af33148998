package dev.ville.observe.page;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.Json;
import dev.ville.report.Alert;
import dev.ville.report.SeriesName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * One series' incidents, from its alerts in order. When it is full, the two closest of a kind become one entry that
 * spans both, so a series that flaps takes little room and no troubled stretch looks calm.
 */
final class IncidentLog {
    static final int MOST = 250;

    /** This many of the newest entries are never merged. */
    private static final int EXACT = 10;

    private record Incident(
            String id,
            Alert.Kind kind,
            long count,
            @Nullable Long onset,
            @Nullable Instant onsetTime,
            Point start,
            String message,
            @Nullable Point end,
            @Nullable String ending) {
        Incident until(long incidents, @Nullable Point last, @Nullable String words) {
            return new Incident(id, kind, incidents, onset, onsetTime, start, message, last, words);
        }
    }

    private final List<Incident> incidents = new ArrayList<>();

    /** The ids of those from before the series began anew. Their samples are not those of its chart. */
    private final Set<String> former = new HashSet<>();

    /** Of the last alert, if the series is one that can begin anew: a version's or a further metric's. */
    private @Nullable Point latest;

    void add(Alert alert) {
        String id = alert.incident();
        String message =
                Strings.CS.removeStart(alert.message(), alert.figures().name().text() + ": ");
        Point point = Point.of(alert);
        if (latest != null && point.restartsAfter(latest)) {
            former.clear();
            incidents.forEach(each -> former.add(each.id()));
        }
        SeriesName name = alert.figures().name();
        latest = name.version() != null || name.metric() != null ? point : null;
        if (alert.firing()) {
            incidents.add(
                    new Incident(id, alert.kind(), 1, alert.onset(), alert.onsetTime(), point, message, null, null));
            if (incidents.size() > MOST) {
                shrink();
            }
        } else {
            incidents.replaceAll(each -> each.id().equals(id) ? each.until(each.count(), point, message) : each);
        }
    }

    private void shrink() {
        Map<String, Integer> lastOfKind = new HashMap<>();
        int first = -1;
        int second = -1;
        long least = Long.MAX_VALUE;
        for (int i = 0; i < incidents.size() - EXACT; i++) {
            Incident later = incidents.get(i);
            Integer before = later.end() == null
                    ? null
                    : lastOfKind.put(later.kind().label() + later.start().epoch() + former.contains(later.id()), i);
            if (before != null && later.end() != null) {
                long span = later.end().n() - incidents.get(before).start().n();
                if (span < least) {
                    least = span;
                    first = before;
                    second = i;
                }
            }
        }
        if (first < 0) {
            // They are spread over many epochs, and the chart shows only the newest.
            incidents.stream().filter(each -> each.end() != null).findFirst().ifPresent(incidents::remove);
        } else {
            Incident later = incidents.remove(second);
            Incident earlier = incidents.get(first);
            incidents.set(first, earlier.until(earlier.count() + later.count(), later.end(), later.ending()));
        }
    }

    /** Alerts are a little ahead of the status, so one that is past {@code last} must also be older to show a new beginning. */
    private boolean isFormer(Incident incident, Point last) {
        return former.contains(incident.id())
                || (latest != null
                        && last.restartsAfter(latest)
                        && last.second() > latest.second()
                        && incident.end() != null);
    }

    /** The figures at which incidents fired and resolved, which a chart that ends at {@code last} must pass through. */
    Stream<Point> points(Point last) {
        return incidents.stream()
                .filter(each -> !isFormer(each, last))
                .flatMap(each -> Stream.concat(Stream.of(each.start()), Stream.ofNullable(each.end())));
    }

    ArrayNode json(Scale scale, Point last) {
        ArrayNode all = Json.MAPPER.createArrayNode();
        for (Incident incident : incidents) {
            ObjectNode entry = all.addObject()
                    .put("kind", incident.kind().label())
                    .put("epoch", incident.start().epoch())
                    .put("count", incident.count())
                    .put("message", incident.message());
            entry.set("start", incident.start().json(scale));
            if (isFormer(incident, last)) {
                entry.put("former", true);
            }
            if (incident.onset() != null) {
                entry.put("onset", incident.onset());
            }
            if (incident.onsetTime() != null) {
                entry.put("onset_time", incident.onsetTime().toString());
            }
            if (incident.end() != null) {
                entry.put("ending", incident.ending()).set("end", incident.end().json(scale));
            }
        }
        return all;
    }
}
