package dev.ville.cli;

import dev.ville.cli.text.ChangesText;
import dev.ville.config.Configuration;
import dev.ville.config.Revision;
import dev.ville.config.Setting;
import dev.ville.error.InputException;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.Statuses;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "apply", description = "Adds and changes the monitors of --config, while 'ville serve' runs.")
final class ApplyCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Mixin
    private RevisionOptions revision;

    @Mixin
    private BrokerOptions broker;

    @Override
    public void run() {
        if (!ConfigurationOptions.hasFile(command)) {
            throw new InputException("name the file to apply with --config");
        }
        Setting file = ConfigurationOptions.given(command, Setting.nothing());
        try (var cluster = broker.connect(Configuration.withoutMonitors(file));
                var statuses = new Statuses(cluster)) {
            revision.make(cluster, command, (running, number) -> {
                Revision next = running.applying(file);
                cluster.topics().requireReadable(cluster.configuration().with(next));
                var text = new ChangesText(running.running(), next.running(), statuses.names());
                command.commandLine().getOut().print(text.of(file, missingTopics(cluster, running, next)));
                return next.running().saysTheSame(running.running()) ? null : next;
            });
        }
    }

    private static List<String> missingTopics(Cluster cluster, Revision running, Revision next) {
        Set<String> added = new TreeSet<>(
                cluster.configuration().with(next).monitorsByTopic().keySet());
        added.removeAll(cluster.configuration().with(running).monitorsByTopic().keySet());
        added.removeAll(cluster.topicNames());
        return List.copyOf(added);
    }
}
