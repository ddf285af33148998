package dev.ville.observe.page;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.Json;
import dev.ville.report.Alert;
import dev.ville.report.SeriesName;
import dev.ville.report.Standing;
import dev.ville.report.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A series' place in a list, worst first.
 *
 * @param timeliness for a segment or a version, its monitor's
 * @param parts a monitor's segments and versions, under its own loss
 * @param past counted in a report, which is about the past, and empty elsewhere
 */
record Ranked(
        Measures measures,
        Timeliness timeliness,
        List<Glance> parts,
        int breachedSegments,
        int breachedVersions,
        Past past)
        implements Comparable<Ranked> {
    /** How many critical incidents a series and its parts ever had. */
    record Past(int breaches, int burns) {
        static final Past NONE = new Past(0, 0);

        int inAll() {
            return breaches + burns;
        }
    }

    private static final int MOST_MENTIONED = 3;

    private static final Comparator<Ranked> WORST_FIRST = Comparator.comparingInt(Ranked::rank)
            .thenComparingInt(each -> -each.past().inAll())
            .thenComparingDouble(each -> -each.measures().deciding().strain())
            .thenComparing(Ranked::name);

    static Ranked part(Measures measures, Timeliness ofMonitor, Past past) {
        return new Ranked(measures, ofMonitor, List.of(), 0, 0, past);
    }

    static Ranked monitor(Glance whole, List<Glance> parts, Timeliness timeliness, Past past) {
        List<Glance> further = new ArrayList<>();
        List<Glance> own = new ArrayList<>();
        int segments = 0;
        int versions = 0;
        for (Glance part : parts) {
            SeriesName name = part.name();
            if (name.isOfAllSamples()) {
                further.add(part);
            } else if (name.metric() == null && part.isSegmentOrVersion()) {
                own.add(part);
                if (part.standing().isBreached()) {
                    segments += name.segment() == null ? 0 : 1;
                    versions += name.version() == null ? 0 : 1;
                }
            }
        }
        return new Ranked(Measures.of(whole, further), timeliness, own, segments, versions, past);
    }

    private Standing standing() {
        return measures.first().standing();
    }

    String name() {
        return standing().name();
    }

    /** What a reader is told. */
    Verdict verdict() {
        return timeliness.applyTo(standing().verdict());
    }

    /** A breached segment or version pages, so its monitor is counted and found among the breached. */
    Verdict listedAs() {
        return breachedSegments + breachedVersions > 0 ? Verdict.BREACHED : verdict();
    }

    boolean isFoundBy(Search search) {
        return search.finds(name())
                || parts.stream().anyMatch(part -> search.finds(part.name().text()));
    }

    /** For programs that go by the state. Unlike the verdict, it is stale even where it was breached. */
    Verdict state() {
        return timeliness.stale() ? Verdict.STALE : standing().state();
    }

    /** A breach that has gone quiet is still the first thing to look at. */
    private int rank() {
        if (standing().isBreached()) {
            return 0;
        }
        if (breachedSegments + breachedVersions > 0) {
            return 1;
        }
        boolean calm = measures.firing().isEmpty() && past.inAll() == 0;
        return switch (verdict()) {
            case BREACHED, STALE, UNREADABLE -> 2;
            case DOUBTFUL -> 3;
            case UNCERTIFIED -> 4;
            case WARMING_UP -> calm ? 6 : 5;
            case NO_THRESHOLD -> calm ? 7 : 5;
            case CERTIFIED -> calm ? 8 : 5;
        };
    }

    @Override
    public int compareTo(Ranked other) {
        return WORST_FIRST.compare(this, other);
    }

    /** With the parts that the search found; or if it found the monitor itself, with those that are breached. */
    ObjectNode json(Search search) {
        ObjectNode row = json();
        boolean byName = search.finds(name());
        parts.stream()
                .filter(part -> byName
                        ? part.standing().isBreached()
                        : search.finds(part.name().text()))
                .sorted(Glance.BREACHED_FIRST)
                .limit(MOST_MENTIONED)
                .forEach(part -> row.withArray("parts").add(part.mention()));
        return row;
    }

    ObjectNode json() {
        ObjectNode row = Json.MAPPER.createObjectNode().put("name", name());
        row.setAll(measures.first().figures());
        Glance deciding = measures.deciding();
        if (!deciding.equals(measures.first())) {
            row.put("own_verdict", timeliness.applyTo(measures.first().own()).label())
                    .set("deciding", deciding.figures());
        } else if (measures.areSeveral()) {
            row.put("figure", deciding.figure());
        }
        if (!measures.firing().isEmpty()) {
            measures.firing().stream().map(Alert.Kind::label).forEach(row.putArray("firing")::add);
        }
        row.put("verdict", verdict().label()).put("state", state().label());
        if (timeliness.stale() || verdict() == Verdict.STALE) {
            row.put("was", deciding.standing().state().label());
        }
        if (timeliness.farBehind()) {
            row.put("far_behind", true);
        }
        putIfAny(row, "breaches", past.breaches());
        putIfAny(row, "burns", past.burns());
        putIfAny(row, "breached_segments", breachedSegments);
        putIfAny(row, "breached_versions", breachedVersions);
        return row;
    }

    private static void putIfAny(ObjectNode row, String field, long count) {
        if (count > 0) {
            row.put(field, count);
        }
    }
}
