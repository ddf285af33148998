package dev.ville.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.codec.Json;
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
    @Spec
    private CommandSpec command;

    @Parameters(arity = "0..1", paramLabel = "MONITOR", description = "Only this one.")
    private @Nullable String monitor;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (default), json or jsonl.")
    private Format format = Format.TEXT;

    @Option(names = "--gate", description = "Exit with 3 if a monitor is stale or not certified.")
    private boolean gate;

    @Mixin
    private BrokerOptions broker;

    @Override
    public Integer call() {
        List<JsonNode> records;
        try (var cluster = broker.connect(ConfigurationOptions.read(command));
                var statuses = new Statuses(cluster)) {
            records = monitor == null ? statuses.all() : List.of(statuses.of(monitor));
        }
        PrintWriter out = command.commandLine().getOut();
        switch (format) {
            case JSON -> out.println(Json.MAPPER.createArrayNode().addAll(records));
            case JSONL -> records.forEach(out::println);
            case TEXT -> out.print(text(records));
        }
        return gate ? Gate.pass(records, command.commandLine().getErr()) : Main.DONE;
    }

    private String text(List<JsonNode> records) {
        if (records.isEmpty()) {
            return "No monitor has had a sample yet.\n";
        }
        if (monitor == null) {
            return StatusText.overview(records, Instant.now());
        }
        JsonNode status = records.get(0);
        long rejected = status.path("rejected")
                .valueStream()
                .mapToLong(JsonNode::asLong)
                .sum();
        return StatusText.detail(status) + "\n  Over all epochs: " + StatusText.count(status, "samples") + " measured, "
                + StatusText.count(status, "unlabelled") + " unlabelled, " + StatusText.count(status, "unscored")
                + " with no prediction to measure, " + rejected + " rejected.\n";
    }
}
