package dev.ville.observe;

import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Goal;
import dev.ville.report.OutlookReport;
import dev.ville.report.SeriesStatus;
import java.util.List;

/** The outlook of a series that has one. */
final class OutlookMetrics {
    private OutlookMetrics() {}

    /** Its incident has a name of its own, so that a query on a monitor's incidents gains no series. */
    static void describeMonitor(SeriesStatus whole, Scrape out) {
        if (whole.bound().outlook() != null) {
            Family monitor = Family.of(whole.name(), out);
            describeRisk(whole.bound(), monitor);
            new Family("outlook_", monitor.labels(), out).alerts(whole, List.of(Alert.Kind.OUTLOOK));
        }
    }

    static void describeRisk(BoundRecord record, Family family) {
        OutlookReport outlook = record.outlook();
        if (outlook != null) {
            family.gauge(
                    "outlook",
                    "An estimate of the risk of the latest predictions, labelled or not. It changes no verdict.",
                    outlook.value());
            describeAudit(outlook, "outlook_error", family);
        }
    }

    /** The errors stay in units of the loss, since F1 and RMSE do not map a difference of risks to one of values. */
    static void describeMetric(BoundRecord record, Family family) {
        OutlookReport outlook = record.outlook();
        Goal goal = record.goal();
        if (outlook != null && goal != null) {
            family.gauge(
                    "outlook",
                    "An estimate of the metric for the latest predictions, labelled or not. It changes no verdict.",
                    goal.kind().value(outlook.value()));
            describeAudit(outlook, "outlook_risk_error", family);
        }
    }

    private static void describeAudit(OutlookReport outlook, String error, Family family) {
        family.gauge("outlook_predictions", "How many predictions the estimate is about.", (double) outlook.n());
        family.gauge(
                error + "_lower_bound",
                "Where labels have come, the true risk minus its estimate is at least this.",
                outlook.errorLower());
        family.gauge(
                error + "_upper_bound",
                "Where labels have come, the true risk minus its estimate is at most this.",
                outlook.errorUpper());
        family.flag(
                "outlook_off",
                "Whether labels prove the estimate to be off by more than a tenth of the threshold.",
                outlook.off());
    }
}
