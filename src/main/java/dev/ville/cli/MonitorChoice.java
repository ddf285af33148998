package dev.ville.cli;

import dev.ville.config.Configuration;
import dev.ville.config.Key;
import dev.ville.config.Keys;
import dev.ville.config.Names;
import dev.ville.input.file.FileSource;
import dev.ville.input.row.Recipients;
import dev.ville.model.UnusableRecord;
import dev.ville.report.MonitorStatus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** Which monitors a command's files are for, and where the flags and the configuration may not do what was meant. */
final class MonitorChoice {
    private final CommandSpec command;
    private final Configuration configuration;
    private final @Nullable String chosen;

    MonitorChoice(CommandSpec command, FileSource flags, Configuration configuration) {
        this.command = command;
        this.configuration = configuration;
        chosen = flags.namesMonitor() ? flags.monitor(Names.DEFAULT_MONITOR) : null;
    }

    /** For rows that go to this topic; with null, to their monitors' own. */
    Recipients recipients(@Nullable String topic) {
        if (chosen != null) {
            return Recipients.chosen(configuration, chosen);
        }
        return topic == null ? Recipients.configured(configuration) : Recipients.ofTopic(configuration, topic);
    }

    /** The configured monitors that got no row. If one was chosen, no other is expected to. */
    List<String> idle(List<MonitorStatus> statuses) {
        Set<String> busy =
                statuses.stream().map(status -> status.bound().monitor()).collect(Collectors.toSet());
        return configuration.monitors().keySet().stream()
                .filter(name -> !busy.contains(name) && (chosen == null || chosen.equals(name)))
                .toList();
    }

    static Optional<String> idleWarning(List<String> idle) {
        return idle.isEmpty()
                ? Optional.empty()
                : Optional.of("no row was for the configured " + (idle.size() == 1 ? "monitor " : "monitors ")
                        + Names.listed(idle) + ". With --monitor, only the one that you name is expected.");
    }

    /** About a chosen monitor that is not configured, and about flags that these monitors do not follow. */
    List<String> warnings(Collection<String> monitors) {
        List<String> warnings = new ArrayList<>();
        Set<String> configured = configuration.monitors().keySet();
        if (chosen != null
                && !configured.isEmpty()
                && !configured.contains(chosen)
                && !chosen.equals(Names.DEFAULT_MONITOR)) {
            warnings.add("the configuration has no monitor " + UnusableRecord.quote(chosen)
                    + ", so it runs on the defaults. Did you mean "
                    + UnusableRecord.quote(Names.nearest(chosen, configured)) + "?");
        }
        for (Key<?> key : Keys.all()) {
            key.flags().stream()
                    .filter(flag -> command.commandLine().getParseResult().hasMatchedOption(flag.name()))
                    .forEach(flag -> ignored(key, flag, monitors).ifPresent(warnings::add));
        }
        return warnings;
    }

    private Optional<String> ignored(Key<?> key, Key.Flag flag, Collection<String> monitors) {
        Object flagged = configuration.defaults().given().find(key);
        List<String> differing = monitors.stream()
                .filter(name -> !Objects.equals(flagged, valueOf(key, name)))
                .toList();
        if (differing.isEmpty()) {
            return Optional.empty();
        }
        String own = differing.size() == 1
                ? "whose " + key.name() + " is " + Key.text(valueOf(key, differing.get(0)))
                : "which have their own " + key.name();
        return Optional.of(flag.name() + " is ignored for " + Names.listed(differing) + ", " + own
                + ". A monitor's own keys win over flags, so change them in the configuration.");
    }

    private @Nullable Object valueOf(Key<?> key, String monitor) {
        return configuration.monitor(monitor).given().find(key);
    }
}
