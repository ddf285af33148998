package dev.ville.observe;

import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Goal;
import dev.ville.report.MetricReport;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesStatus;
import dev.ville.report.VersionReport;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A monitor's versions. There may be thousands, each under 32 metrics, so only some have their figures exported. Every one
 * has its verdict and each incident that a rule alerts on, so that none can be bad unseen.
 */
final class VersionMetrics {
    private static final int NEWEST = 10;

    /** A version that has served for long stays in view behind a run of canaries. */
    private static final int LARGEST = 5;

    /** So many series of the other versions have their figures while an incident stands, for its alert to quote. */
    private static final int TROUBLED = 100;

    private static final List<Alert.Kind> ALERTED = List.of(
            Alert.Kind.BURN,
            Alert.Kind.BREACH,
            Alert.Kind.DOUBT,
            Alert.Kind.ASSUMPTION,
            Alert.Kind.OUTLOOK,
            Alert.Kind.STALE);

    private VersionMetrics() {}

    static void describe(MonitorStatus status, Scrape out) {
        List<SeriesStatus> versions = status.versions();
        if (versions.isEmpty()) {
            return;
        }
        Family.of(status.whole().name(), out)
                .gauge("versions", "Versions that have not been retired.", versions.size());
        if (VerdictMetrics.hasVerdict(status)) {
            versions.forEach(version -> Family.of(version.name(), out).currentVerdict(version.verdict()));
        }
        Set<String> inView = inView(versions);
        List<SeriesStatus> worstFirst = status.parts().stream()
                .filter(part -> part.name().version() != null)
                .sorted(Comparator.comparing(SeriesStatus::ownVerdict))
                .toList();
        int troubled = 0;
        for (SeriesStatus series : worstFirst) {
            List<Alert.Kind> alerted =
                    series.firing().stream().filter(ALERTED::contains).toList();
            if (inView.contains(series.name().version()) || (!alerted.isEmpty() && troubled++ < TROUBLED)) {
                describeRisk(series, inView, out);
                describeMetric(series, inView, out);
            } else if (!alerted.isEmpty()) {
                describeAlerts(series, alerted, out);
            }
        }
    }

    /** Not those that predicted last: with many in service they would change at each scrape, and pile up in Prometheus. */
    private static Set<String> inView(List<SeriesStatus> versions) {
        Comparator<SeriesStatus> bySize =
                Comparator.comparingLong(version -> version.bound().series().n());
        return Stream.concat(
                        versions.stream().skip(Math.max(0, versions.size() - NEWEST)),
                        versions.stream().sorted(bySize.reversed()).limit(LARGEST))
                .map(version -> Objects.requireNonNull(version.name().version()))
                .collect(Collectors.toSet());
    }

    private static void describeAlerts(SeriesStatus series, List<Alert.Kind> kinds, Scrape out) {
        if (series.name().metric() == null) {
            Family.of(series.name(), out).alerts(series, kinds);
        }
        Goal goal = series.bound().goal();
        if (goal != null) {
            GoalMetrics.family(series, goal, out).alerts(series, kinds);
        }
    }

    private static void describeRisk(SeriesStatus series, Set<String> inView, Scrape out) {
        if (series.name().metric() != null) {
            return;
        }
        Family family = Family.of(series.name(), out);
        BoundRecord record = series.bound();
        family.gauge("place", "How many versions the epoch had seen before this one.", (double)
                Objects.requireNonNull(series.version()).place());
        MonitorMetrics.describeRanges(record.series(), family);
        family.holes(series);
        family.standingAlerts(series);
        if (record.threshold() != null) {
            family.gauge("risk_threshold", "The largest acceptable risk.", record.threshold());
            family.overspend(series);
            family.allowance(series);
        }
        OutlookMetrics.describeRisk(record, family);
        describeComparison(series, inView, family);
    }

    private static void describeMetric(SeriesStatus series, Set<String> inView, Scrape out) {
        MetricReport metric = series.bound().metric();
        if (metric != null) {
            Family family = GoalMetrics.family(series, metric.goal(), out);
            GoalMetrics.describePart(series, metric, family);
            GoalMetrics.describeLifetime(series, metric, family);
            OutlookMetrics.describeMetric(series.bound(), family);
            describeComparison(series, inView, family);
        }
    }

    private static void describeComparison(SeriesStatus series, Set<String> inView, Family family) {
        for (VersionReport.Rival rival :
                Objects.requireNonNull(series.version()).against()) {
            if (inView.contains(rival.version())) {
                family.with("against", rival.version())
                        .with("verdict", rival.verdict().label())
                        .flag("comparison", "1 for what is proven of this version against the other.", true);
            }
        }
    }
}
