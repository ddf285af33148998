package dev.ville.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.config.Configuration;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.Role;
import dev.ville.engine.Host;
import dev.ville.error.InputException;
import dev.ville.input.file.Contents;
import dev.ville.input.file.FileSource;
import dev.ville.input.file.Rows;
import dev.ville.input.row.Routing;
import dev.ville.input.row.Row;
import dev.ville.input.row.SampleReader;
import dev.ville.input.row.SampleReaders;
import dev.ville.kafka.client.Feed;
import dev.ville.report.Figures;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
    private SortOption order;

    @Mixin
    private BrokerOptions broker;

    @Override
    public void run() {
        Feed.checkRate(rate);
        FileOptions.requireReadable(file);
        PrintWriter err = command.commandLine().getErr();
        Configuration configuration = ConfigurationOptions.read(command);
        var choice = new MonitorChoice(command, reading, configuration);
        var rows = new Rows(configuration, choice.recipients(topic), err);
        try (var cluster = broker.connect(configuration)) {
            var feed = new Feed(cluster, monitor -> topicOf(monitor, labels), rate);
            try (feed) {
                send(configuration, rows, feed, err);
            } catch (InputException e) {
                throw feed.sent() == 0
                        ? e
                        : new InputException(
                                e.getMessage() + "\nThe " + Figures.count(feed.sent(), "row")
                                        + " before that were sent.",
                                e);
            } finally {
                warnings(configuration, choice, rows.contents()).forEach(warning -> err.println("Warning: " + warning));
            }
            if (feed.sent() == 0) {
                throw new InputException("nothing was sent: "
                        + (rows.rejected() > 0
                                ? rows.rejectedText() + ", as shown above."
                                : FileSource.name(file) + " " + rows.contents().insteadOfRows() + "."));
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

    private void send(Configuration configuration, Rows rows, Feed feed, PrintWriter err) {
        boolean ofLabels =
                labels || (topic != null && configuration.all().anyMatch(each -> topic.equals(each.labelTopic())));
        var defaults = new SampleReaders(configuration);
        SampleReader common = ofLabels ? defaults.ofLabels(Host.NOBODY) : defaults.of(Host.NOBODY);
        Map<String, List<String>> readers = configuration.monitorsByTopic();
        Rows.Receiver receiver = (monitor, reader, row) -> {
            MonitorConfiguration own = configuration.monitor(monitor);
            String target = topicOf(own, labels);
            boolean shared = target != null
                    && readers.getOrDefault(target, List.of()).size() > 1
                    && !reading.namesMonitor()
                    && Routing.monitor(row, "").isEmpty();
            ObjectNode record;
            if (ofLabels && own.labelTopic() == null) {
                record = reader.records().bareLabel(row);
            } else {
                record = shared ? forSeveral(common, row) : reader.records().whole(row);
            }
            // On a user's own topic the key names no monitor.
            feed.send(monitor, reading.namesMonitor() ? record.put(Role.MONITOR, monitor) : record);
        };
        order.read(
                new SortOption.Input(reading, configuration, rows, err),
                List.of(file),
                ofLabels,
                receiver,
                whole -> feed.send(
                        whole.monitor(),
                        topicOf(configuration.monitor(whole.monitor()), whole.ofLabels()),
                        whole.value()));
    }

    /** Each monitor of a topic may name other fields, so all stay where they are, and only the common ones are copied. */
    private static ObjectNode forSeveral(SampleReader common, Row row) {
        ObjectNode record = common.records().whole(row);
        boolean moved = false;
        for (int column = 0; column < row.names().size(); column++) {
            moved |= record.putIfAbsent(row.names().get(column), row.value(column)) == null;
        }
        return moved ? record.without(Role.FEATURES.key()) : record;
    }

    private List<String> warnings(Configuration configuration, MonitorChoice choice, Contents contents) {
        return Stream.of(
                        choice.warnings(contents.monitors()),
                        contents.survey().absent(),
                        contents.unrecognised(configuration).stream().toList(),
                        order.warnings())
                .flatMap(List::stream)
                .toList();
    }

    private @Nullable String topicOf(MonitorConfiguration monitor, boolean ofLabels) {
        if (topic != null) {
            return topic;
        }
        return ofLabels && monitor.labelTopic() != null ? monitor.labelTopic() : monitor.topic();
    }
}
