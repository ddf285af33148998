package dev.ville.config;

import dev.ville.error.InputException;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value of the configuration, from a file or a flag, that knows where it was set and so can say what is wrong with it.
 * It is a text, a list, or a section of further settings; an empty value is an empty section.
 */
public final class Setting {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,7}(?:\\.\\d+)?) ?(ms|s|m|h|d|w)");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L, "w", 604_800_000L);

    private final String place;
    private final @Nullable String text;
    private final @Nullable List<Setting> items;
    private final Map<String, Setting> children;

    private Setting(String place, @Nullable String text, @Nullable List<Setting> items, Map<String, Setting> children) {
        this.place = place;
        this.text = text;
        this.items = items;
        this.children = children;
    }

    /** The place starts every message about the value, such as {@code ville.yaml, line 3: window}. */
    public static Setting text(String place, String text) {
        return new Setting(place, text, null, Map.of());
    }

    public static Setting list(String place, List<Setting> items) {
        return new Setting(place, null, List.copyOf(items), Map.of());
    }

    public static Setting section(String place, Map<String, Setting> children) {
        return new Setting(place, null, null, new LinkedHashMap<>(children));
    }

    /** A configuration that sets nothing. */
    public static Setting nothing() {
        return section("the configuration", Map.of());
    }

    /** A configuration that holds one value. */
    static Setting at(String place, List<String> path, String value) {
        return at(place, path, text(place, value));
    }

    public static Setting at(String place, List<String> path, Setting value) {
        return path.isEmpty()
                ? value
                : section(place, Map.of(path.get(0), at(place, path.subList(1, path.size()), value)));
    }

    /** This section with the other laid over it. Sections merge; any other value replaces. */
    public Setting overlaid(Setting other) {
        if (!isSection() || !other.isSection()) {
            return other;
        }
        Map<String, Setting> merged = new LinkedHashMap<>(children);
        other.children.forEach((key, value) -> merged.merge(key, value, Setting::overlaid));
        return new Setting(other.children.isEmpty() ? place : other.place, null, null, merged);
    }

    /** With the value at the path changed, if there is one. */
    Setting changed(List<String> path, UnaryOperator<Setting> change) {
        if (path.isEmpty()) {
            return change.apply(this);
        }
        Setting child = children.get(path.get(0));
        if (child == null) {
            return this;
        }
        Map<String, Setting> changed = new LinkedHashMap<>(children);
        changed.put(path.get(0), child.changed(path.subList(1, path.size()), change));
        return section(place, changed);
    }

    Setting without(Collection<String> keys) {
        Map<String, Setting> rest = new LinkedHashMap<>(entries());
        rest.keySet().removeAll(keys);
        return section(place, rest);
    }

    /** Whether it has the same keys and texts, wherever they were set. */
    boolean isWrittenAs(Setting other) {
        return content().equals(other.content());
    }

    private Object content() {
        if (isSection()) {
            return children.entrySet().stream()
                    .collect(Collectors.toMap(
                            Map.Entry::getKey, child -> child.getValue().content()));
        }
        return isList() ? items().stream().map(Setting::content).toList() : asText();
    }

    public boolean isSection() {
        return text == null && items == null;
    }

    public boolean isList() {
        return items != null;
    }

    /** Empty unless it is a list. */
    public List<Setting> items() {
        return items == null ? List.of() : items;
    }

    String place() {
        return place;
    }

    public Map<String, Setting> entries() {
        if (!isSection()) {
            throw error("must hold keys and values, such as {key: value}");
        }
        return children;
    }

    /** Refuses every other key. */
    Setting only(List<String> keys) {
        entries().forEach((key, value) -> {
            if (!keys.contains(key)) {
                throw value.error("is no known key here. Did you mean '" + Names.nearest(key, keys) + "'?");
            }
        });
        return this;
    }

    Optional<Setting> get(String key) {
        return Optional.ofNullable(entries().get(key));
    }

    /** Where this section sets a monitor's key. */
    Optional<Setting> find(Key<?> key) {
        Optional<Setting> found = Optional.of(this);
        for (String word : key.name().split("\\.", -1)) {
            found = found.map(each -> each.children.get(word));
        }
        return found;
    }

    public String asText() {
        if (text == null) {
            throw error(items == null && children.isEmpty() ? "has no value" : "must be a single value");
        }
        return text;
    }

    /** A list's items, or the parts of a text between commas. */
    public List<String> asTexts() {
        return items == null
                ? Pattern.compile(",").splitAsStream(asText()).map(Names::strip).toList()
                : items.stream().map(Setting::asText).toList();
    }

    double asNumber() {
        double number = Values.number(asText().replace("_", ""));
        if (!Double.isFinite(number)) {
            throw wrong("a number, such as 0.1");
        }
        return number;
    }

    int asWhole() {
        double number = Values.number(asText().replace("_", ""));
        if (number != (int) number) {
            throw wrong("a whole number, up to " + Integer.MAX_VALUE);
        }
        return (int) number;
    }

    Duration asDuration() {
        Matcher match = DURATION.matcher(asText());
        long millis = match.matches()
                ? Math.round(Double.parseDouble(match.group(1)) * MILLIS.getOrDefault(match.group(2), 0L))
                : 0;
        if (millis == 0) {
            throw wrong("a positive duration with its unit, such as 90s, 15m, 12h or 7d");
        }
        return Duration.ofMillis(millis);
    }

    /** As {@link #asDuration} reads it, in the largest unit up to days that leaves it whole. */
    static String text(Duration duration) {
        long millis = duration.toMillis();
        String unit = Stream.of("d", "h", "m", "s")
                .filter(each -> millis % MILLIS.getOrDefault(each, 1L) == 0)
                .findFirst()
                .orElse("ms");
        return millis / MILLIS.getOrDefault(unit, 1L) + unit;
    }

    String asOneOf(List<String> choices) {
        return choices.stream()
                .filter(choice -> Names.fold(choice).equals(Names.fold(asText())))
                .findFirst()
                .orElseThrow(() -> wrong("one of " + String.join(", ", choices) + ". Did you mean '"
                        + Names.nearest(asText(), choices) + "'?"));
    }

    InputException wrong(String expected) {
        return error("is " + UnusableRecord.quote(asText()) + ", but must be " + expected);
    }

    public InputException error(String what) {
        return new InputException(place + " " + what);
    }

    /** Takes an exception whose message is a sentence about the value. */
    InputException refusal(IllegalArgumentException why) {
        return new InputException(place + ": " + why.getMessage(), why);
    }
}
