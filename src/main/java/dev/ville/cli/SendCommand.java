package dev.ville.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.config.Configuration;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.Names;
import dev.ville.error.InputException;
import dev.ville.input.file.FileSource;
import dev.ville.input.file.Rows;
import dev.ville.kafka.client.Feed;
import dev.ville.report.Figures;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "send", description = "Produces the rows of a file to a topic, in order.")
final class SendCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Parameters(paramLabel = "FILE", description = "- is standard input.")
    private String file;

    @Option(names = "--topic", paramLabel = "TOPIC", description = "Default: the monitor's own, or ville.samples.")
    private @Nullable String topic;

    @Option(names = "--labels", description = "The file holds labels alone, for the monitor's topic of labels.")
    private boolean labels;

    @Option(names = "--rate", paramLabel = "N", description = "Rows a second (default: no limit).")
    private double rate;

    @Mixin
    private FileOptions reading;

    @Mixin
    private BrokerOptions broker;

    @Override
    public void run() {
        Feed.checkRate(rate);
        FileOptions.requireReadable(file);
        PrintWriter err = command.commandLine().getErr();
        Configuration configuration = ConfigurationOptions.read(command);
        var rows = new Rows(configuration, reading.monitor(Names.DEFAULT_MONITOR), err);
        try (var cluster = broker.connect(configuration)) {
            var feed = new Feed(cluster, this::topicOf, rate);
            try (feed) {
                boolean ofLabels = labels
                        || (topic != null && configuration.all().anyMatch(each -> topic.equals(each.labelTopic())));
                Rows.Receiver receiver = (monitor, reader, row) -> {
                    boolean apart = configuration.monitor(monitor).labelTopic() != null;
                    ObjectNode record = ofLabels && !apart ? reader.toBareLabel(row) : reader.toRecord(row);
                    // On a user's own topic the key names no monitor.
                    feed.send(monitor, reading.namesMonitor() ? record.put("monitor", monitor) : record);
                };
                reading.read(file, configuration, rows.handler(file, ofLabels, receiver, feed::send), err);
            } catch (InputException e) {
                throw feed.sent() == 0
                        ? e
                        : new InputException(
                                e.getMessage() + "\nThe " + Figures.count(feed.sent(), "row")
                                        + " before that were sent.",
                                e);
            }
            if (feed.sent() == 0) {
                throw new InputException("no row of " + FileSource.name(file) + " could be sent");
            }
            command.commandLine()
                    .getOut()
                    .println("Sent " + Figures.count(feed.sent(), "row") + " to " + String.join(", ", feed.topics())
                            + (rows.rejected() == 0 ? "." : "; " + rows.rejectedText() + "."));
            if (rows.rejected() > 0) {
                err.println(
                        "The rejected rows were not sent, so no verdict allows for them. Mend them, and send them too.");
            }
        }
    }

    private @Nullable String topicOf(MonitorConfiguration monitor) {
        if (topic != null) {
            return topic;
        }
        return labels && monitor.labelTopic() != null ? monitor.labelTopic() : monitor.topic();
    }
}
