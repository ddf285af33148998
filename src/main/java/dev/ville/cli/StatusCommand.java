package dev.ville.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.cli.text.CountsText;
import dev.ville.cli.text.MonitorView;
import dev.ville.cli.text.StatusText;
import dev.ville.codec.Json;
import dev.ville.report.Figures;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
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
        List<MonitorView> views;
        try (var cluster = broker.connect(ConfigurationOptions.read(command));
                var statuses = new Statuses(cluster)) {
            long backlog = format == Format.TEXT ? cluster.backlog() : 0;
            if (backlog > USUAL_BACKLOG) {
                command.commandLine()
                        .getErr()
                        .println("About " + Figures.count(backlog, "record")
                                + " are still queued, and not in these figures.");
            }
            views = monitor == null ? statuses.all() : List.of(statuses.view(monitor));
        }
        List<JsonNode> records = views.stream().flatMap(MonitorView::records).toList();
        PrintWriter out = command.commandLine().getOut();
        switch (format) {
            case JSON -> out.println(Json.MAPPER.createArrayNode().addAll(records));
            case JSONL -> records.forEach(out::println);
            case TEXT -> out.print(text(views));
        }
        return gate.pass(views, command.commandLine().getErr());
    }

    private String text(List<MonitorView> views) {
        if (views.isEmpty()) {
            return "No monitor has had a sample yet.\n";
        }
        if (monitor == null) {
            return StatusText.overview(views, Instant.now());
        }
        long rejected = views.get(0)
                .whole()
                .path("rejected")
                .valueStream()
                .mapToLong(JsonNode::asLong)
                .sum();
        return StatusText.detail(views.get(0)) + "\n  Over all epochs: " + CountsText.of(views) + ", "
                + Figures.count(rejected) + " rejected.\n";
    }
}
