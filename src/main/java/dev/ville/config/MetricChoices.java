package dev.ville.config;

import dev.ville.bounds.LossRange;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.Metric;
import dev.ville.model.loss.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out, from a monitor's keys, those of each of its metrics. */
final class MetricChoices {
    private static final Choices NONE = new Choices(Map.of());

    private MetricChoices() {}

    static boolean takesLimits(String loss) {
        return LossSettings.named(loss).unlimited().naturalRange() instanceof LossRange.Unbounded;
    }

    /** With each metric complete. If no loss is given, the monitor's own keys become those of its first metric. */
    static Choices completed(Choices given) {
        List<MetricChoice> metrics = Objects.requireNonNullElse(given.find(Keys.METRICS), List.of());
        if (metrics.isEmpty()) {
            Choices plain = given.taking(List.of(Keys.METRICS), NONE);
            return given.has(Keys.COSTS) && !given.has(Keys.LOSS) ? plain.with(Keys.LOSS, Metric.COST.loss()) : plain;
        }
        if (metrics.get(0).own().has(MetricKeys.MAIN)) {
            return given;
        }
        boolean firstIsMain = !given.has(Keys.LOSS);
        if (firstIsMain && given.has(Keys.THRESHOLD)) {
            throw new Conflict(
                    "a threshold is about a loss, and with metrics and no loss there is none. Give each metric its target, such as recall=0.65, or add the loss zero-one to bound the error rate as well",
                    Keys.THRESHOLD,
                    Keys.METRICS);
        }
        String limited = Stream.concat(
                        firstIsMain ? Stream.of() : Stream.of(given.get(Keys.LOSS)),
                        metrics.stream().map(metric -> metric.kind().loss()))
                .filter(MetricChoices::takesLimits)
                .findFirst()
                .orElse(null);
        List<MetricChoice> complete = new ArrayList<>();
        for (MetricChoice metric : metrics) {
            boolean main = firstIsMain && complete.isEmpty();
            Choices inherited = main ? NONE.taking(MetricKeys.OF_ONE_LOSS, given) : NONE;
            Map<String, Object> values = new HashMap<>(inherited.byName());
            MetricKeys.INHERITED.forEach(
                    key -> Optional.ofNullable(given.find(key)).ifPresent(value -> values.put(key.name(), value)));
            if (MetricKeys.LIMITS.stream().noneMatch(metric.own()::has)) {
                values.putAll((main && limited == null
                                ? NONE.taking(MetricKeys.LIMITS, given)
                                : limits(given, limited, metric.kind().loss()))
                        .byName());
            }
            values.putAll(metric.own().byName());
            complete.add(new MetricChoice(metric.name(), new Choices(values).with(MetricKeys.MAIN, main)));
        }
        Choices own = firstIsMain
                ? under(given, complete.get(0))
                : limited == null || limited.equals(given.get(Keys.LOSS))
                        ? given
                        : given.taking(MetricKeys.LIMITS, NONE);
        return own.with(Keys.METRICS, List.copyOf(complete));
    }

    /**
     * A monitor's limits are in the units of its first loss that can have any. Between the absolute and the squared error they
     * carry over, so that both are cut off at the same error. Other units have nothing in common.
     */
    private static Choices limits(Choices given, @Nullable String from, String to) {
        if (to.equals(from)) {
            return NONE.taking(MetricKeys.LIMITS, given);
        }
        List<String> errors = List.of(Metric.MAE.loss(), Metric.RMSE.loss());
        Choices carried = NONE;
        if (from != null && errors.contains(from) && errors.contains(to)) {
            for (Key<Double> key : List.of(Keys.CLIP, Keys.MAX_LOSS)) {
                Double limit = given.find(key);
                if (limit != null) {
                    carried = carried.with(
                            key, to.equals(Metric.RMSE.loss()) ? Metric.RMSE.risk(limit) : Metric.RMSE.value(limit));
                }
            }
        }
        return carried;
    }

    /** The keys of a monitor that has the loss of this complete metric. */
    static Choices under(Choices monitor, MetricChoice metric) {
        Double target = metric.own().find(MetricKeys.TARGET);
        Choices choices = monitor.taking(MetricKeys.SHARED, metric.own())
                .with(Keys.LOSS, metric.kind().loss());
        return target == null
                ? choices.taking(List.of(Keys.THRESHOLD), NONE)
                : choices.with(Keys.THRESHOLD, metric.kind().risk(target));
    }

    /** The same for a further metric, which has no trainer. */
    static Choices ofFurther(Choices monitor, MetricChoice metric) {
        return under(monitor, metric).with(Keys.TRAINER, false).with(Keys.METRICS, List.of(metric));
    }

    static Terms terms(Choices choices, @Nullable MetricChoice metric) {
        Choices own = metric == null ? NONE : metric.own();
        List<String> costs = List.of("1", "1");
        if (choices.get(Keys.LOSS).equals(Metric.COST.loss())) {
            costs = choices.find(Keys.COSTS);
            if (costs == null) {
                throw new Conflict(
                        "cost needs its prices, such as costs: {false-negative: 20, false-positive: 1} or --costs 20,1",
                        Keys.LOSS,
                        Keys.METRICS);
            }
        }
        String focus = own.find(MetricKeys.FOCUS);
        return new Terms(
                Objects.equals(focus, choices.find(Keys.POSITIVE_CLASS)) ? null : focus,
                Objects.requireNonNullElse(own.find(MetricKeys.TOLERANCE), 0.0),
                Double.parseDouble(costs.get(0)),
                Double.parseDouble(costs.get(1)));
    }
}
