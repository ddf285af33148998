package dev.ville.state;

import dev.ville.config.Choices;
import dev.ville.config.Key;
import dev.ville.config.Keys;
import dev.ville.config.MetricChoice;
import dev.ville.config.MetricKeys;
import dev.ville.config.MonitorSettings;
import dev.ville.model.UnusableRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The values of a monitor's keys, each with its name and its kind, so that a new key changes nothing here. */
public final class StoredSettings {
    private static final Set<String> KNOWN = Keys.all().stream().map(Key::name).collect(Collectors.toUnmodifiableSet());

    private enum Kind {
        NUMBER,
        WHOLE,
        FLAG,
        TIME,
        TEXT,
        TEXTS,
        METRICS
    }

    private StoredSettings() {}

    public static void save(Choices choices, StateWriter out) {
        out.map(new TreeMap<>(choices.byName()), value -> {
            if (value instanceof Double number) {
                out.text(Kind.NUMBER.name()).number(number);
            } else if (value instanceof Integer whole) {
                out.text(Kind.WHOLE.name()).whole(whole);
            } else if (value instanceof Boolean flag) {
                out.text(Kind.FLAG.name()).flag(flag);
            } else if (value instanceof Duration duration) {
                out.text(Kind.TIME.name()).whole(duration.toMillis());
            } else if (value instanceof List<?> metrics
                    && !metrics.isEmpty()
                    && metrics.get(0) instanceof MetricChoice) {
                out.text(Kind.METRICS.name())
                        .list(
                                metrics,
                                metric ->
                                        save(((MetricChoice) metric).own(), out.text(((MetricChoice) metric).name())));
            } else if (value instanceof List<?> texts) {
                out.text(Kind.TEXTS.name()).list(texts, text -> out.text((String) text));
            } else {
                out.text(Kind.TEXT.name()).text((String) value);
            }
        });
    }

    public static MonitorSettings load(StateReader in) {
        return new MonitorSettings(choices(in, KNOWN::contains));
    }

    private static Choices choices(StateReader in, Predicate<String> known) {
        Map<String, Object> values = in.map(() -> switch (in.constant(Kind.class)) {
            case NUMBER -> in.number();
            case WHOLE -> in.smallWhole();
            case FLAG -> in.flag();
            case TIME -> Duration.ofMillis(in.whole());
            case TEXT -> in.text();
            case TEXTS -> in.list(in::text);
            case METRICS -> in.list(() -> new MetricChoice(in.text(), choices(in, MetricKeys::isKnown)));
        });
        for (String name : values.keySet()) {
            if (!known.test(name)) {
                throw in.unknown("the key " + UnusableRecord.quote(name));
            }
        }
        return new Choices(values);
    }
}
