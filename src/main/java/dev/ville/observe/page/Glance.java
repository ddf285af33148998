package dev.ville.observe.page;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.Json;
import dev.ville.report.BoundRecord;
import dev.ville.report.Figures;
import dev.ville.report.Goal;
import dev.ville.report.MonitorStatus;
import dev.ville.report.Notation;
import dev.ville.report.OutlookReport;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Standing;
import dev.ville.report.Units;
import dev.ville.report.Verdict;
import dev.ville.report.VersionReport;
import dev.ville.report.Wording;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * What a list needs of one series' status.
 *
 * @param own its verdict without the further metrics of the same samples
 * @param figure what its risk or its metric is called
 * @param since when its verdict began, if that is known
 * @param lifetimeLower with {@code lifetimeUpper}, on the risk of all its samples
 */
record Glance(
        SeriesName name,
        Standing standing,
        Verdict own,
        String figure,
        Notation notation,
        @Nullable Instant since,
        @Nullable Goal goal,
        @Nullable OutlookReport outlook,
        @Nullable VersionReport version,
        double lifetimeLower,
        double lifetimeUpper) {
    static Glance of(MonitorStatus status) {
        return of(status.whole(), Standing.of(status));
    }

    static Glance of(SeriesStatus part) {
        return of(part, Standing.of(part));
    }

    private static Glance of(SeriesStatus status, Standing standing) {
        BoundRecord record = status.bound();
        return new Glance(
                record.name(),
                standing,
                status.ownVerdict(),
                Wording.risk(record),
                Units.of(record).notation(),
                status.judgement().since(),
                record.goal(),
                record.outlook(),
                status.version(),
                record.series().lower(),
                record.series().upper());
    }

    static Glance unreadable(SeriesName name, String key) {
        return new Glance(
                name,
                Standing.unreadable(key),
                Verdict.UNREADABLE,
                key,
                Notation.PLAIN,
                null,
                null,
                null,
                null,
                Double.NaN,
                Double.NaN);
    }

    /** The breached ones first, and of those the earliest. */
    static final Comparator<Glance> BREACHED_FIRST = Comparator.comparing(
                    (Glance each) -> !each.standing().isBreached())
            .thenComparing(Glance::since, Comparator.nullsLast(Comparator.naturalOrder()));

    boolean isSegmentOrVersion() {
        return name.segment() != null || name.version() != null;
    }

    /** What it takes to name a segment or a version, and to link to it. */
    ObjectNode mention() {
        return Json.MAPPER
                .createObjectNode()
                .put(name.segment() == null ? "version" : "segment", standing.name())
                .put("breached", standing.isBreached());
    }

    /** Whether an alert stands for its samples. That of a further metric shows here only in the verdict. */
    boolean isAlarming() {
        Verdict verdict = standing.verdict();
        return !standing.firing().isEmpty() || (verdict != own && verdict.compareTo(Verdict.UNCERTIFIED) <= 0);
    }

    /** The observed risk, in thresholds. */
    double strain() {
        double ratio = standing.mean() / standing.threshold();
        return Double.isNaN(ratio) ? 0 : ratio;
    }

    /** Its recent figures. As in a record, they are in units of the loss, but for those under {@code metric}. */
    ObjectNode figures() {
        ObjectNode row = Json.MAPPER.createObjectNode().put("n", standing.n());
        row.set("lower", Scale.LOSS.lower(standing.lower(), standing.upper()));
        row.set("mean", Scale.LOSS.value(standing.mean()));
        row.set("upper", Scale.LOSS.upper(standing.lower(), standing.upper()));
        row.set("threshold", Documents.brief(standing.threshold(), Figures::exact));
        if (notation == Notation.PERCENT) {
            row.put("percent", true);
        }
        if (standing.clipped()) {
            row.put("clipped", true);
        }
        if (standing.holes() > 0) {
            row.put("holes", standing.holes());
        }
        var scale = new Scale(goal);
        if (goal != null) {
            ObjectNode metric = row.put("figure", figure).putObject("metric");
            metric.put("name", goal.name()).put("kind", goal.kind().label()).put("main", goal.main());
            metric.put("target", goal.value());
            metric.set("lower", scale.lower(standing.lower(), standing.upper()));
            metric.set("value", scale.value(standing.mean()));
            metric.set("upper", scale.upper(standing.lower(), standing.upper()));
        }
        if (outlook != null && !Double.isNaN(outlook.value())) {
            row.putObject("outlook").put("off", outlook.off()).set("value", scale.value(outlook.value()));
        }
        return row;
    }
}
