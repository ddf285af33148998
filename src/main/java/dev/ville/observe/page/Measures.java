package dev.ville.observe.page;

import dev.ville.report.Alert;
import dev.ville.report.Verdict;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The series of the same samples: those of a monitor, a segment or a version.
 *
 * @param all the one whose verdict stands for them all comes first
 * @param deciding the one that gives that verdict
 */
record Measures(List<Glance> all, Glance deciding) {
    /** As in the verdict, a series without a target decides only where none has one. */
    private static final Comparator<Glance> WORST_FIRST = Comparator.comparing(
                    (Glance each) -> each.own() == Verdict.NO_THRESHOLD || each.own() == Verdict.UNREADABLE)
            .thenComparing(Glance::own)
            .thenComparing(each -> each.standing().state())
            .thenComparingDouble(each -> -each.strain());

    static Measures of(Glance first, List<Glance> further) {
        if (further.isEmpty()) {
            return new Measures(List.of(first), first);
        }
        List<Glance> all = Stream.concat(Stream.of(first), further.stream()).toList();
        return new Measures(all, Collections.min(all, WORST_FIRST));
    }

    Glance first() {
        return all.get(0);
    }

    boolean areSeveral() {
        return all.size() > 1;
    }

    /** Under any of them. */
    List<Alert.Kind> firing() {
        return areSeveral()
                ? all.stream()
                        .flatMap(each -> each.standing().firing().stream())
                        .distinct()
                        .toList()
                : first().standing().firing();
    }
}
