package dev.ville.reference;

import dev.ville.config.Key;
import dev.ville.config.Keys;
import dev.ville.config.MetricKeys;
import dev.ville.config.Setting;
import dev.ville.report.Figures;
import dev.ville.report.Goal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys that a reference adds to a configuration, each with the comment that says where its value came from. */
final class Draft {
    private static final String PLACE = "what the reference gives for";
    private static final List<String> DEFAULTS = List.of("defaults");
    private static final List<String> METRICS = List.of(Keys.METRICS.name());

    /** A null value leaves the given one, and only comments on it. */
    private record Entry(
            String monitor,
            @Nullable String metric,
            String key,
            @Nullable Setting value,
            String why) {}

    /** A configuration, with comments by the path of their keys. */
    record Commented(Setting root, Map<List<String>, String> comments) {}

    private final List<Entry> entries = new ArrayList<>();
    private final boolean asDefaults;

    /** With {@code asDefaults}, the one monitor's keys serve any monitor, and flags can still change them. */
    Draft(boolean asDefaults) {
        this.asDefaults = asDefaults;
    }

    boolean isAsDefaults() {
        return asDefaults;
    }

    /** Sets a monitor's key, such as {@code fields.label}. */
    void set(String monitor, String key, String value, String why) {
        entries.add(new Entry(monitor, null, key, Setting.text(PLACE + " " + key, value), why));
    }

    /** Adds an empty section; with no key, the monitor's own. */
    void open(String monitor, String key, String why) {
        entries.add(new Entry(monitor, null, key, Setting.section(PLACE + " " + key, Map.of()), why));
    }

    void set(Subject subject, Key<?> key, double value, String why) {
        add(subject, key, Setting.text(PLACE + " " + key.name(), Figures.exact(value)), why);
    }

    void set(Subject subject, Key<?> key, List<String> values, String why) {
        String place = PLACE + " " + key.name();
        add(
                subject,
                key,
                Setting.list(
                        place,
                        values.stream().map(value -> Setting.text(place, value)).toList()),
                why);
    }

    void comment(Subject subject, Key<?> key, String why) {
        add(subject, key, null, why);
    }

    private void add(Subject subject, Key<?> key, @Nullable Setting value, String why) {
        Goal target = subject.settings().goal();
        entries.add(new Entry(subject.name().monitor(), target == null ? null : target.name(), key.name(), value, why));
    }

    Stream<String> texts() {
        return entries.stream()
                .flatMap(entry -> Stream.ofNullable(entry.value()))
                .filter(value -> !value.isSection())
                .flatMap(value -> value.asTexts().stream());
    }

    /** A draft without these keys of a monitor's. */
    Draft without(BiPredicate<String, String> monitorAndKey) {
        var rest = new Draft(asDefaults);
        entries.stream()
                .filter(entry -> !monitorAndKey.test(entry.monitor(), entry.key()))
                .forEach(rest.entries::add);
        return rest;
    }

    Commented over(Setting given) {
        Setting root = given;
        Map<List<String>, String> comments = new HashMap<>();
        for (Entry entry : entries) {
            List<String> path = new ArrayList<>(asDefaults ? DEFAULTS : List.of("monitors", entry.monitor()));
            if (entry.metric() != null) {
                root = withAllMetrics(root, path);
                path.addAll(METRICS);
                path.add(entry.metric());
            }
            Pattern.compile("\\.")
                    .splitAsStream(entry.key())
                    .filter(word -> !word.isEmpty())
                    .forEach(path::add);
            if (entry.value() != null) {
                root = root.overlaid(Setting.at(PLACE, path, entry.value()));
            }
            if (!entry.why().isEmpty()) {
                comments.put(path, entry.why());
            }
        }
        return new Commented(root, comments);
    }

    /** A metric's keys need a section of its own, and a monitor that has metrics must say in full what they are. */
    private static Setting withAllMetrics(Setting root, List<String> monitor) {
        Setting inherited = at(root, DEFAULTS).entries().get(Keys.METRICS.name());
        Setting lower = inherited == null ? Setting.nothing() : Setting.at(PLACE, METRICS, inherited);
        Setting all =
                MetricKeys.overlaid(MetricKeys.overlaid(lower, at(root, monitor), METRICS), Setting.nothing(), METRICS);
        List<String> path = Stream.concat(monitor.stream(), METRICS.stream()).toList();
        return root.overlaid(Setting.at(PLACE, path, at(all, METRICS)));
    }

    private static Setting at(Setting root, List<String> path) {
        Setting found = root;
        for (String word : path) {
            found = found.entries().getOrDefault(word, Setting.nothing());
        }
        return found;
    }
}
