package dev.ville.cli.text;

import dev.ville.config.Changes;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.Roster;
import dev.ville.config.Setting;
import dev.ville.report.Figures;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code apply} is about to do. What loses sums comes first. */
public final class ChangesText {
    private static final int MOST_NAMED = 10;

    private final Roster before;
    private final Roster after;
    private final List<Changes.Change> changes;
    private final Set<String> existing;
    private final List<String> unnamed;

    /** The {@code existing} monitors are those that have a status. */
    public ChangesText(Roster before, Roster after, List<String> existing) {
        this.before = before;
        this.after = after;
        this.existing = Set.copyOf(existing);
        changes = Changes.between(before, after);
        unnamed = existing.stream()
                .filter(name -> !after.monitors().containsKey(name))
                .toList();
    }

    public String of(Setting file, List<String> missingTopics) {
        if (changes.isEmpty()) {
            return "The running monitors already have these settings.\n";
        }
        var text = new StringBuilder();
        List<Changes.Change> epochs = changes.stream().filter(this::losesSums).toList();
        text.append(
                epochs.isEmpty()
                        ? "No monitor starts a new epoch.\n"
                        : "These start a new epoch, so their sums begin at zero and their incidents close:\n");
        epochs.forEach(change -> text.append("  ")
                .append(whom(change))
                .append(": ")
                .append(change.epoch())
                .append('\n'));
        text.append("Changes:\n");
        changes.forEach(change ->
                text.append("  ").append(change.text()).append(details(change)).append('\n'));
        if (Roster.lacksDefaults(file) && !after.defaults().given().byName().isEmpty()) {
            text.append("The file has no defaults, so its monitors take the running ones.\n");
        }
        changes.forEach(change -> text.append(warnings(change)));
        missingTopics.forEach(topic -> text.append("Warning: the topic ")
                .append(topic)
                .append(" does not exist, or this login may not see it. Its monitors will wait for it.\n"));
        return text.toString();
    }

    /** Either change can leave a verdict better than the model deserves, with no new epoch to show it. */
    private String warnings(Changes.Change change) {
        String name = change.monitor();
        if (name == null) {
            return unnamed.isEmpty() || before.defaults().saysTheSame(after.defaults())
                    ? ""
                    : "Warning: the file's defaults also change these monitors, which no file names: " + whom(change)
                            + ".\n";
        }
        return topics(before.monitor(name))
                .filter(topic -> topics(after.monitor(name)).noneMatch(topic::equals))
                .map(topic -> "Warning: " + name + " leaves the topic " + topic
                        + ". What it has not yet read there, and what comes there later, does not count for it.\n")
                .collect(Collectors.joining());
    }

    private static Stream<String> topics(MonitorConfiguration monitor) {
        return Stream.of(monitor.topic(), monitor.labelTopic()).filter(Objects::nonNull);
    }

    private boolean losesSums(Changes.Change change) {
        return change.epoch() != null
                && (change.monitor() == null ? !unnamed.isEmpty() : existing.contains(change.monitor()));
    }

    private String whom(Changes.Change change) {
        if (change.monitor() != null) {
            return change.monitor();
        }
        return unnamed.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                + (unnamed.size() > MOST_NAMED ? " and " + Figures.count(unnamed.size() - MOST_NAMED) + " more" : "");
    }

    /** A monitor that is named for the first time may have run under the defaults. */
    private String details(Changes.Change change) {
        boolean ran = change.kind() == Changes.Kind.ADDED
                && existing.contains(change.monitor())
                && !change.keys().isEmpty();
        return ran ? "; " + String.join("; ", change.keys()) : "";
    }
}
