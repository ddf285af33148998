package dev.ville.cli;

import dev.ville.cli.text.CountsText;
import dev.ville.cli.text.StatusText;
import dev.ville.codec.PublishedStatus;
import dev.ville.kafka.client.Statuses;
import dev.ville.report.Figures;
import dev.ville.report.MonitorStatus;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "status", description = "Shows the latest state of each monitor, or one in detail.")
final class StatusCommand implements Callable<Integer> {
    /** Transactions' markers count as records, and the last few may never be passed. */
    private static final long USUAL_BACKLOG = 100;

    @Spec
    private CommandSpec command;

    @Parameters(arity = "0..1", paramLabel = "MONITOR", description = "Only this one.")
    private @Nullable String monitor;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (default), json or jsonl.")
    private Format format = Format.TEXT;

    @Mixin
    private Gate gate;

    @Mixin
    private BrokerOptions broker;

    @Override
    public Integer call() {
        List<PublishedStatus> published;
        try (var cluster = broker.connect(ConfigurationOptions.read(command));
                var statuses = new Statuses(cluster)) {
            long backlog = format == Format.TEXT ? cluster.backlog() : 0;
            if (backlog > USUAL_BACKLOG) {
                command.commandLine()
                        .getErr()
                        .println("About " + Figures.count(backlog, "record")
                                + " are still queued, and not in these figures.");
            }
            published = monitor == null ? statuses.all() : List.of(statuses.withParts(monitor));
        }
        List<MonitorStatus> monitors =
                published.stream().map(PublishedStatus::status).toList();
        Stream<String> records = published.stream().flatMap(PublishedStatus::json);
        PrintWriter out = command.commandLine().getOut();
        switch (format) {
            case JSON -> out.println(records.collect(Collectors.joining(",", "[", "]")));
            case JSONL -> records.forEach(out::println);
            case TEXT -> out.print(text(monitors));
        }
        return gate.pass(monitors, command.commandLine().getErr());
    }

    private String text(List<MonitorStatus> monitors) {
        if (monitors.isEmpty()) {
            return "No monitor has had a sample yet.\n";
        }
        if (monitor == null) {
            return StatusText.overview(monitors, Instant.now());
        }
        MonitorStatus status = monitors.get(0);
        return StatusText.detail(status) + "\n  Over all epochs: " + CountsText.of(status::count) + ", "
                + Figures.count(status.rejectedInAll()) + " rejected.\n";
    }
}
