package dev.ville.config;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row of the table of {@link Keys}.
 *
 * @param name its path in the file, such as {@code labels.wait}; for a monitor's key, from the monitor's section
 * @param parser throws {@link InputException}, or {@link IllegalArgumentException} with a sentence about the value
 */
public record Key<T>(
        String name,
        Change change,
        Function<Setting, T> parser,
        @Nullable T byDefault,
        List<Flag> flags) {
    /** What a change of the value does to a monitor that has state. */
    public enum Change {
        /** The key is the whole application's, and no monitor's. */
        APPLICATION,
        /** Nothing: it says where samples are and how they are spelled, and is not stored. */
        READING,
        /** The monitor takes it, and keeps its sums. */
        IN_PLACE,
        /** The segments end, and new ones begin. */
        NEW_SEGMENTS,
        /** A bounded loss keeps its sums. Those of an unbounded one depend on it, and start again. */
        EPOCH_IF_UNBOUNDED,
        /** The bounds hold only for a value that was fixed beforehand, so all series start again. */
        NEW_EPOCH,
        /** The same, and the posteriors are withdrawn, since their certificates rest on it too. */
        NEW_POSTERIORS;

        /** Whether it can start one. */
        public boolean startsEpoch() {
            return this == EPOCH_IF_UNBOUNDED || this == NEW_EPOCH || this == NEW_POSTERIORS;
        }

        boolean isStored() {
            return this != APPLICATION && this != READING;
        }
    }

    /**
     * A flag of every command.
     *
     * @param label empty for a switch, which takes no value
     * @param path where in the configuration its value goes
     * @param repeated whether it names one metric each time that it is given
     */
    public record Flag(String name, String label, String help, List<String> path, boolean repeated) {
        Flag(String name, String label, String help, List<String> path) {
            this(name, label, help, path, false);
        }

        /** The configuration with the flag's values laid over it. */
        public Setting over(Setting configuration, List<String> values) {
            return repeated
                    ? MetricKeys.overlaid(configuration, name, path, values)
                    : configuration.overlaid(Setting.at(name, path, values.get(0)));
        }
    }

    static <T> Key<T> of(String name, Change change, Function<Setting, T> parser) {
        return new Key<>(name, change, parser, null, List.of());
    }

    Key<T> orElse(T value) {
        return new Key<>(name, change, parser, value, flags);
    }

    /** With a flag that is named after the key's last word. */
    Key<T> flag(String label, String help) {
        return flag("--" + word(), label, help);
    }

    /** With a flag, whose help ends in the default. Set that first. */
    Key<T> flag(String flag, String label, String help) {
        return with(new Flag(
                flag, label, help + (byDefault == null ? "." : " (default: " + text(byDefault) + ")."), path()));
    }

    Key<T> switchFlag(String help) {
        return with(new Flag("--" + word(), "", help + ".", path()));
    }

    Key<T> repeatedFlag(String flag, String label, String help) {
        return with(new Flag(flag, label, help + ".", path(), true));
    }

    /** With a flag for one entry of a value that is a section. */
    Key<T> entryFlag(String entry, String flag, String label, String help) {
        return with(new Flag(
                flag,
                label,
                help + ".",
                Stream.concat(path().stream(), Stream.of(entry)).toList()));
    }

    private Key<T> with(Flag flag) {
        return new Key<>(
                name,
                change,
                parser,
                byDefault,
                Stream.concat(flags.stream(), Stream.of(flag)).toList());
    }

    /** A configuration that holds this value alone; for a monitor's key, under {@code defaults}. */
    public Setting set(String place, String value) {
        return Setting.at(place, path(), value);
    }

    /** A configuration that holds this key's section, with nothing in it. */
    public Setting open(String place) {
        return Setting.at(place, path(), Setting.section(place, Map.of()));
    }

    private List<String> path() {
        return List.of(((change == Change.APPLICATION ? "" : "defaults.") + name).split("\\.", -1));
    }

    String word() {
        return name.substring(name.lastIndexOf('.') + 1);
    }

    T read(Setting setting) {
        try {
            return parser.apply(setting);
        } catch (IllegalArgumentException e) {
            throw setting.refusal(e);
        }
    }

    /** A value, for people. */
    public static String text(@Nullable Object value) {
        if (value instanceof Duration duration) {
            return Setting.text(duration);
        }
        return value instanceof List<?> list
                ? list.stream().map(Key::text).collect(Collectors.joining(","))
                : Objects.toString(value, "none");
    }
}
