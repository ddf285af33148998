package dev.ville.cli;

import dev.ville.config.Configuration;
import dev.ville.config.Setting;
import dev.ville.kafka.client.Statuses;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "delete", description = "Removes monitors and all that is stored for them, while 'ville serve' runs.")
final class DeleteCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Parameters(arity = "1..*", paramLabel = "MONITOR")
    private List<String> monitors = new ArrayList<>();

    @Mixin
    private RevisionOptions revision;

    @Mixin
    private BrokerOptions broker;

    @Override
    public void run() {
        Set<String> names = new LinkedHashSet<>(monitors);
        try (var cluster = broker.connect(
                        Configuration.withoutMonitors(ConfigurationOptions.given(command, Setting.nothing())));
                var statuses = new Statuses(cluster)) {
            Set<String> known = new HashSet<>(statuses.names());
            revision.make(cluster, command, (running, number) -> {
                for (String name : names) {
                    if (!known.contains(name) && !running.running().monitors().containsKey(name)) {
                        throw statuses.unknown(name);
                    }
                }
                PrintWriter out = command.commandLine().getOut();
                names.forEach(name -> out.println(
                        name + ": to be deleted, with its sums, waiting predictions, incidents and posteriors."));
                out.println("A sample that still names a deleted monitor makes a new one, under the defaults.");
                return running.deleting(names, number);
            });
        }
    }
}
