package dev.ville.cli;

import dev.ville.cli.text.CountsText;
import dev.ville.cli.text.StatusText;
import dev.ville.codec.PublishedStatus;
import dev.ville.config.Names;
import dev.ville.kafka.client.Statuses;
import dev.ville.report.Backlog;
import dev.ville.report.Figures;
import dev.ville.report.MonitorStatus;
import dev.ville.report.Reasons;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "status", description = "Shows the latest verdict on each monitor, or one in detail.")
final class StatusCommand implements Callable<Integer> {

    @Spec
    private CommandSpec command;

    @Parameters(arity = "0..1", paramLabel = "MONITOR", description = "Only this one.")
    private @Nullable String monitor;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (default), json or jsonl.")
    private Format format = Format.TEXT;

    @Mixin
    private DetailsOption details;

    @Mixin
    private Gate gate;

    @Mixin
    private BrokerOptions broker;

    @Override
    public Integer call() {
        List<PublishedStatus> published;
        Function<String, @Nullable Backlog> backlogs;
        try (var cluster = broker.connect(ConfigurationOptions.read(command))) {
            backlogs = cluster.backlogs();
            try (var statuses = new Statuses(cluster, backlogs)) {
                published = monitor == null ? statuses.all() : List.of(statuses.withParts(monitor));
            }
        }
        List<MonitorStatus> monitors =
                published.stream().map(PublishedStatus::status).toList();
        tellOfBacklog(monitors, backlogs);
        Stream<String> records = published.stream().flatMap(PublishedStatus::json);
        PrintWriter out = command.commandLine().getOut();
        switch (format) {
            case JSON -> out.println(records.collect(Collectors.joining(",", "[", "]")));
            case JSONL -> records.forEach(out::println);
            case TEXT -> out.print(text(monitors));
        }
        return gate.pass(monitors, command.commandLine().getErr());
    }

    /** Monitors share their queues, so the one that is furthest behind speaks for all. */
    private void tellOfBacklog(List<MonitorStatus> monitors, Function<String, @Nullable Backlog> backlogs) {
        Stream<String> names = monitors.isEmpty()
                ? Stream.of(Names.DEFAULT_MONITOR)
                : monitors.stream().map(each -> each.bound().monitor());
        names.flatMap(name -> Stream.ofNullable(backlogs.apply(name)))
                .min(Comparator.comparing(Backlog::asOf))
                .ifPresent(backlog -> command.commandLine().getErr().println(Reasons.behind(backlog, Instant.now())));
    }

    private String text(List<MonitorStatus> monitors) {
        if (monitors.isEmpty()) {
            return "No monitor has had a sample yet.\n";
        }
        if (monitor == null) {
            return StatusText.overview(monitors, Instant.now());
        }
        MonitorStatus status = monitors.get(0);
        return StatusText.detail(status, FollowUp.live(command), details.isWanted()) + "\n  Over all epochs: "
                + CountsText.of(status::count) + ", " + Figures.count(status.rejectedInAll()) + " rejected.\n";
    }
}
