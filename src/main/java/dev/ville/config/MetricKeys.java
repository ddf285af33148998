package dev.ville.config;

import dev.ville.error.InputException;
import dev.ville.model.UnusableRecord;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.Metric;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The keys under one of a monitor's {@code metrics}, and how they are read from the file and from {@code --metric}. */
public final class MetricKeys {
    private static final int MOST_METRICS = 32;

    /** Between the keys of a flag, and not between the two prices of {@code costs}. */
    private static final Pattern COMMA = Pattern.compile(",(?! *[\\d.]+ *(,|$))");

    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}_.@-]{0,63}");

    static final Key<String> KIND = Key.of("metric", Key.Change.NEW_EPOCH, kind -> kind.asOneOf(Metric.labels()));
    public static final Key<Double> TARGET = Key.of("target", Key.Change.EPOCH_IF_UNBOUNDED, Parsers::positive);
    static final Key<Double> TOLERANCE = Key.of("tolerance", Key.Change.NEW_EPOCH, Parsers::notNegative);

    /** The class that is set against the rest. A single probability is still that of the monitor's positive class. */
    static final Key<String> FOCUS = Key.of("positive-class", Key.Change.NEW_EPOCH, Parsers::className);

    /** Whether the metric is the monitor's own series. No user sets it, and a metric that has it is complete. */
    static final Key<Boolean> MAIN = Key.of("main", Key.Change.NEW_EPOCH, Parsers::onOrOff);

    /** A metric has the monitor's values of these, unless it has its own. */
    static final List<Key<?>> INHERITED = List.of(Keys.WINDOW, Keys.DELTA, Keys.ALARM, Keys.COSTS);

    static final List<Key<Double>> LIMITS = List.of(Keys.MAX_LOSS, Keys.CLIP, Keys.RMS_LIMIT);

    /** A monitor's values of these are those of its own series. */
    static final List<Key<?>> OF_ONE_LOSS = List.of(Keys.ALLOWANCE, Keys.CLIP_EXCESS, Keys.OUTLOOK_CELLS);

    /** All keys of a monitor that a metric can have too. Those that are not inherited are in the units of one loss. */
    static final List<Key<?>> SHARED = Stream.<List<? extends Key<?>>>of(INHERITED, LIMITS, OF_ONE_LOSS)
            .<Key<?>>flatMap(List::stream)
            .toList();

    private static final List<Key<?>> ALL = Stream.concat(Stream.of(KIND, TARGET, TOLERANCE, FOCUS), SHARED.stream())
            .toList();

    private MetricKeys() {}

    /** Whether a stored metric can have a key of this name. */
    public static boolean isKnown(String name) {
        return name.equals(MAIN.name())
                || ALL.stream().anyMatch(key -> key.name().equals(name));
    }

    static List<MetricChoice> read(Setting metrics) {
        Map<String, Setting> byName = spelledOut(metrics).entries();
        if (byName.size() > MOST_METRICS) {
            throw metrics.error("may name " + MOST_METRICS + " metrics at most");
        }
        return byName.entrySet().stream()
                .map(each -> read(each.getKey(), each.getValue()))
                .toList();
    }

    private static MetricChoice read(String name, Setting section) {
        if (!NAME.matcher(name).matches()) {
            throw section.error("needs a name of up to 64 letters, digits, dots, dashes and underscores, not "
                    + UnusableRecord.quote(name));
        }
        section.only(ALL.stream().map(Key::name).toList());
        Map<String, Object> values = new HashMap<>();
        ALL.forEach(key -> section.get(key.name()).ifPresent(value -> values.put(key.name(), key.read(value))));

        values.computeIfAbsent(KIND.name(), unused -> KIND.read(Setting.text(section.place(), name)));
        var metric = new MetricChoice(name, new Choices(values));
        check(metric, section);
        return metric;
    }

    private static void check(MetricChoice metric, Setting section) {
        Metric kind = metric.kind();
        if (Metric.labels().contains(metric.name()) && !metric.name().equals(kind.label())) {
            throw section.error("is named after one metric, and is another: " + kind.label());
        }
        Double target = metric.own().find(TARGET);
        if (target != null && target >= 1 && kind.isBetterHigh()) {
            throw section.get(TARGET.name()).orElseThrow().wrong("a share below 1, such as 0.65 for 65%");
        }
        if ((kind == Metric.WITHIN) != (metric.own().find(TOLERANCE) != null)) {
            throw section.error(
                    kind == Metric.WITHIN
                            ? "needs a tolerance, such as {tolerance: 250, target: 0.95} or --metric within=0.95,tolerance=250"
                            : "takes no tolerance; only the metric within does");
        }
        if (metric.own().find(FOCUS) != null && !LossSettings.named(kind.loss()).isOneAgainstRest()) {
            throw section.error("takes no positive-class, since " + kind.label() + " sets no class against the rest");
        }
    }

    /** With a section for each metric, where a list gives only names, or a number only the target. */
    private static Setting spelledOut(Setting metrics) {
        Map<String, Setting> byName = new LinkedHashMap<>();
        if (metrics.isSection()) {
            metrics.entries()
                    .forEach((name, value) -> put(
                            byName,
                            name,
                            value.isSection() ? value : Setting.at(value.place(), List.of(TARGET.name()), value)));
        } else {
            metrics.asTexts().forEach(name -> put(byName, name, Setting.section(metrics.place(), Map.of())));
        }
        return Setting.section(metrics.place(), byName);
    }

    /** A kind's own name is the same in any letter case. */
    private static void put(Map<String, Setting> byName, String name, Setting metric) {
        if (byName.put(Metric.labels().contains(Names.fold(name)) ? Names.fold(name) : name, metric) != null) {
            throw metric.error(
                    "is given twice; give each a name of its own, such as --metric cats=0.6,metric=recall,positive-class=cat");
        }
    }

    /** Lays one section over another, so that each metric keeps the keys that the upper does not set. A list replaces all. */
    public static Setting overlaid(Setting lower, Setting upper, List<String> path) {
        return lower.changed(path, MetricKeys::spelledOut)
                .overlaid(upper.changed(path, metrics -> metrics.isSection() ? spelledOut(metrics) : metrics));
    }

    /** The same for flags such as {@code cats=0.6,metric=recall,positive-class=cat}. */
    static Setting overlaid(Setting configuration, String flag, List<String> path, List<String> values) {
        Map<String, Setting> byName = new LinkedHashMap<>();
        for (String value : values) {
            String[] parts = COMMA.split(value, -1);
            String[] first = parts[0].split("=", 2);
            String name = Names.strip(first[0]);
            String place = flag + " " + UnusableRecord.quote(name);
            Map<String, Setting> keys = new LinkedHashMap<>();
            if (first.length > 1) {
                keys.put(TARGET.name(), Setting.text(place + ": target", Names.strip(first[1])));
            }
            for (String part : List.of(parts).subList(1, parts.length)) {
                String[] pair = part.split("=", 2);
                String key = Names.strip(pair[0]);
                if (pair.length < 2 || Metric.labels().contains(key)) {
                    throw new InputException(
                            flag + " is " + UnusableRecord.quote(value)
                                    + ", but takes one metric and its keys, such as recall=0.65,window=1000; repeat the flag for each metric");
                }
                keys.put(key, Setting.text(place + ": " + key, Names.strip(pair[1])));
            }
            put(byName, name, Setting.section(place, keys));
        }
        return overlaid(configuration, Setting.at(flag, path, Setting.section(flag, byName)), path);
    }
}
