package dev.ville.cli.text;

import dev.ville.config.Changes;
import dev.ville.config.Roster;
import dev.ville.config.Setting;
import dev.ville.report.Figures;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What {@code apply} is about to do. What loses sums comes first. */
public final class ChangesText {
    private static final int MOST_NAMED = 10;

    private final Roster after;
    private final List<Changes.Change> changes;
    private final Set<String> existing;
    private final List<String> unnamed;

    /** The {@code existing} monitors are those that have a status. */
    public ChangesText(Roster before, Roster after, List<String> existing) {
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
        missingTopics.forEach(topic -> text.append("Warning: the topic ")
                .append(topic)
                .append(" does not exist, or this login may not see it. Its monitors will wait for it.\n"));
        return text.toString();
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
