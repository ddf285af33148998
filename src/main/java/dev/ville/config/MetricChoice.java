package dev.ville.config;

import dev.ville.model.loss.Metric;
import dev.ville.report.Figures;
import dev.ville.report.Goal;

/**
 * One entry of a monitor's {@code metrics}.
 *
 * @param own the values of its {@link MetricKeys}. In {@link MonitorSettings} they are complete; in what was given, only those
 *     that the user set for this metric.
 */
public record MetricChoice(String name, Choices own) {
    public Metric kind() {
        return Metric.labelled(own.get(MetricKeys.KIND));
    }

    public Goal goal() {
        return new Goal(name, kind(), own.find(MetricKeys.TARGET), Boolean.TRUE.equals(own.find(MetricKeys.MAIN)));
    }

    /** Whether its loss has no range of its own, and so can take limits. */
    boolean takesLimits() {
        return MetricChoices.takesLimits(kind().loss());
    }

    @Override
    public String toString() {
        Double target = own.find(MetricKeys.TARGET);
        return target == null ? name : name + "=" + Figures.exact(target);
    }
}
