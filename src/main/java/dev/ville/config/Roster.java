package dev.ville.config;

import dev.ville.error.InputException;
import dev.ville.model.UnusableRecord;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The part of the configuration that all instances share: the monitors. Addresses and logins are no part of it.
 *
 * @param defaults for monitors that are first seen in the data
 * @param maxMonitors how many of those there may be
 */
public record Roster(MonitorConfiguration defaults, Map<String, MonitorConfiguration> monitors, int maxMonitors) {
    static Roster read(Setting root, Choices top) {
        Setting nothing = Setting.section(root.place(), Map.of());
        Setting defaults = Objects.requireNonNullElse(top.find(Keys.DEFAULTS), nothing);
        defaults.find(Keys.TOPIC).or(() -> defaults.find(Keys.LABEL_TOPIC)).ifPresent(topic -> {
            throw topic.error("belongs under a monitor, not under defaults");
        });
        MonitorConfiguration common = MonitorConfiguration.read(nothing, defaults);
        Map<String, MonitorConfiguration> monitors = new LinkedHashMap<>();
        Objects.requireNonNullElse(top.find(Keys.MONITORS), nothing).entries().forEach((name, own) -> {
            try {
                monitors.put(Names.monitor(name), MonitorConfiguration.read(defaults, own));
            } catch (UnusableRecord e) {
                throw own.error("cannot be used: " + e.detail());
            }
        });
        return new Roster(common, monitors, top.get(Keys.MAX_MONITORS));
    }

    public MonitorConfiguration monitor(String name) {
        return monitors.getOrDefault(name, defaults);
    }

    /** With a file's monitors added or replaced. The running defaults and limit stand in for those that it lacks. */
    Roster applying(Setting root) {
        Choices top = Choices.ofApplication(root);
        Roster file = read(
                root,
                top.has(Keys.DEFAULTS)
                        ? top
                        : top.with(Keys.DEFAULTS, defaults.source().own()));
        Map<String, MonitorConfiguration> merged = new LinkedHashMap<>(monitors);
        merged.putAll(file.monitors);
        return new Roster(file.defaults, merged, top.has(Keys.MAX_MONITORS) ? file.maxMonitors : maxMonitors);
    }

    /** With each monitor that was edited between two files as the later one has it, and all others as they are. */
    Roster edited(Roster before, Roster after) {
        Map<String, MonitorConfiguration> merged = new LinkedHashMap<>(monitors);
        before.monitors.keySet().stream()
                .filter(name -> !after.monitors.containsKey(name))
                .forEach(merged::remove);
        after.monitors.forEach((name, monitor) -> {
            MonitorConfiguration was = before.monitors.get(name);
            if (was != null && was.source().own().isWrittenAs(monitor.source().own())) {
                merged.computeIfPresent(name, (unused, running) -> underEditedDefaults(running, was, monitor));
            } else if (!monitor.saysTheSame(was)) {
                merged.put(name, monitor);
            }
        });
        return new Roster(
                after.defaults.saysTheSame(before.defaults) ? defaults : after.defaults,
                merged,
                after.maxMonitors == before.maxMonitors ? maxMonitors : after.maxMonitors);
    }

    /** The keys that were applied to a monitor stay, or an edit of the defaults could loosen its threshold. */
    private static MonitorConfiguration underEditedDefaults(
            MonitorConfiguration running, MonitorConfiguration before, MonitorConfiguration after) {
        if (running.saysTheSame(before)) {
            return after;
        }
        MonitorConfiguration.Source source = running.source();
        try {
            return source.defaults().isWrittenAs(before.source().defaults())
                    ? MonitorConfiguration.read(after.source().defaults(), source.own())
                    : running;
        } catch (InputException unfit) {
            // The start goes on, and warns that the monitor differs from the file.
            return running;
        }
    }

    /** A file that would give a monitor the settings that it has here. */
    public Setting asFileOf(String name) {
        MonitorConfiguration.Source source = monitor(name).source();
        String place = "the running configuration";
        return Setting.section(
                place,
                monitors.containsKey(name)
                        ? Map.of(
                                Keys.DEFAULTS.name(),
                                source.defaults(),
                                Keys.MONITORS.name(),
                                Setting.at(place, List.of(name), source.own()))
                        : Map.of(Keys.DEFAULTS.name(), source.own()));
    }

    /** Whether a file's monitors would take the running defaults. */
    public static boolean lacksDefaults(Setting root) {
        return root.get(Keys.DEFAULTS.name()).isEmpty();
    }

    Roster without(Collection<String> names) {
        Map<String, MonitorConfiguration> rest = new LinkedHashMap<>(monitors);
        names.forEach(rest::remove);
        return new Roster(defaults, rest, maxMonitors);
    }

    public boolean saysTheSame(Roster other) {
        return maxMonitors == other.maxMonitors
                && defaults.saysTheSame(other.defaults)
                && monitors.size() == other.monitors.size()
                && monitors.entrySet().stream()
                        .allMatch(each -> each.getValue().saysTheSame(other.monitors.get(each.getKey())));
    }
}
