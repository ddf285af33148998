package dev.ville.config;

import java.util.List;
import java.util.Optional;

/** Reads a monitor's {@code labels} section. */
final class LabelConfiguration {
    static final List<String> KEYS = List.of("topic", "wait", "order", "missing", "fields");

    private LabelConfiguration() {}

    static LabelSettings settings(Setting labels) {
        labels.only(KEYS);
        Optional<Setting> missing = labels.get("missing");
        return new LabelSettings(
                labels.get("wait").map(Setting::asDuration).orElse(LabelSettings.DEFAULTS.patience()),
                labels.get("order")
                        .filter(order ->
                                order.asOneOf(List.of("arrival", "prediction")).equals("prediction"))
                        .isPresent(),
                missing.filter(each -> !each.isSection() && isWorstCase(each)).isPresent(),
                missing.filter(Setting::isSection)
                        .map(LabelConfiguration::defaultLabel)
                        .orElse(null));
    }

    private static boolean isWorstCase(Setting missing) {
        return switch (Names.fold(missing.asText())) {
            case "ignore" -> false;
            case "worst_case" -> true;
            default ->
                throw missing.wrong("ignore, worst-case, or a default label such as {label: 0} (--missing-label 0)");
        };
    }

    private static String defaultLabel(Setting missing) {
        return MonitorConfiguration.className(missing.only(List.of("label"))
                .get("label")
                .orElseThrow(() -> missing.error("needs a value, such as {label: 0}")));
    }
}
