package dev.ville.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.Json;
import dev.ville.codec.OutputFormat;
import dev.ville.engine.Alert;
import dev.ville.engine.BoundRecord;
import dev.ville.engine.Figures;
import dev.ville.engine.MonitorStatus;
import dev.ville.input.Configuration;
import dev.ville.input.InputException;
import dev.ville.input.Names;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "replay", description = "Runs the monitor's engine over CSV or JSON Lines files, with no Kafka.")
final class ReplayCommand implements Callable<Integer> {
    private static final int MOST_ALERTS_SHOWN = 30;
    private static final int RECORDS_PER_FLUSH = 1024;

    @Spec
    private CommandSpec command;

    @Parameters(arity = "1..*", paramLabel = "FILE", description = "Read in this order; - is standard input.")
    private List<String> files;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (default), json for the end result, or jsonl for a record after every sample.")
    private Format format = Format.TEXT;

    @Option(names = "--every", paramLabel = "N", description = "With jsonl, print only where n is a multiple of N.")
    private long every = 1;

    @Option(names = "--train", description = "Run the trainer in step.")
    private boolean train;

    @Option(names = "--strict", description = "Exit with 2 if any row is rejected.")
    private boolean strict;

    @Option(names = "--gate", description = "Exit with 3 unless every monitor ends certified.")
    private boolean gate;

    @Mixin
    private FileOptions reading;

    private long printed;

    /** Whoever read the output, such as {@code head}, has had enough. */
    private static final class OutputClosed extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    @Override
    public Integer call() {
        if (every < 1) {
            throw new InputException("--every is " + every + ", but must be at least 1");
        }
        files.forEach(FileOptions::requireReadable);
        PrintWriter err = command.commandLine().getErr();
        Configuration configuration = train ? withTrainer() : ConfigurationOptions.read(command);
        var replay = new Replay(configuration, train ? Wiring.trainer() : null, this::print, err);
        var rows = new Rows(configuration, reading.monitor(Names.DEFAULT_MONITOR), err);
        try {
            for (String file : files) {
                var handler =
                        rows.handler(file, (monitor, reader, row) -> replay.take(monitor, reader.read(row, null)));
                reading.read(file, configuration, handler, err);
            }
        } catch (OutputClosed e) {
            return Main.DONE;
        }
        List<MonitorStatus> statuses = replay.statuses();
        requireSamples(statuses, rows);
        List<JsonNode> records = statuses.stream().map(StatusText::record).toList();
        switch (format) {
            case TEXT -> printSummary(records, replay.alerts(), counts(statuses, rows));
            case JSON -> printJson(statuses, replay.alerts(), rows);
            case JSONL -> err.println(counts(statuses, rows));
        }
        if (strict && rows.rejected() > 0) {
            throw new InputException("--strict was given, and there are " + rows.rejectedText());
        }
        return gate ? Gate.pass(records, err) : Main.DONE;
    }

    /** Trains the monitors that have a trainer; if none has, all. */
    private Configuration withTrainer() {
        Configuration configuration = ConfigurationOptions.read(command);
        return configuration.all().anyMatch(monitor -> monitor.settings().trainer() != null)
                ? configuration
                : ConfigurationOptions.read(
                        command, ConfigurationOptions.at("--train", List.of("defaults", "trainer"), "true"));
    }

    private void print(Supplier<BoundRecord> figures) {
        if (format != Format.JSONL) {
            return;
        }
        BoundRecord record = figures.get();
        if (record.series().n() % every == 0) {
            PrintWriter out = command.commandLine().getOut();
            out.println(new String(OutputFormat.bound(record), StandardCharsets.UTF_8));
            boolean due = ++printed % RECORDS_PER_FLUSH == 0 || files.contains(FileOptions.STANDARD_INPUT);
            if (due && out.checkError()) {
                throw new OutputClosed();
            }
        }
    }

    private void requireSamples(List<MonitorStatus> statuses, Rows rows) {
        if (sum(statuses, MonitorStatus::samples) > 0
                || statuses.stream()
                        .anyMatch(status -> !status.bound().posteriors().isEmpty())) {
            return;
        }
        String why;
        if (sum(statuses, MonitorStatus::unscored) > 0) {
            why = "no row has a prediction, and no posterior was trained. Name the field with --prediction, or use"
                    + " --train with a --train-every below the number of rows.";
        } else if (rows.rejected() > 0) {
            why = rows.rejectedText() + ", as shown above.";
        } else if (rows.taken() > 0) {
            why = "no row has a label or a loss. Name the field with --label, or for --loss given with --loss-field."
                    + " The fields are " + rows.fieldsText() + ".";
        } else {
            why = "the input has no rows.";
        }
        throw new InputException("no row was usable: " + why);
    }

    private void printSummary(List<JsonNode> records, List<Alert> alerts, String counts) {
        PrintWriter out = command.commandLine().getOut();
        records.forEach(record -> out.println(StatusText.detail(record)));
        if (!alerts.isEmpty()) {
            out.println(
                    alerts.size() > MOST_ALERTS_SHOWN
                            ? "The last " + MOST_ALERTS_SHOWN + " of " + alerts.size()
                                    + " alerts (--format json has all)"
                            : "Alerts");
            alerts.subList(Math.max(0, alerts.size() - MOST_ALERTS_SHOWN), alerts.size())
                    .forEach(alert -> out.println(StatusText.alert(OutputFormat.parse(OutputFormat.alert(alert)))));
            out.println();
        }
        out.println(counts);
    }

    private void printJson(List<MonitorStatus> statuses, List<Alert> alerts, Rows rows) {
        ObjectNode result = Json.MAPPER.createObjectNode();
        result.putArray("series")
                .addAll(statuses.stream()
                        .map(status -> OutputFormat.parse(OutputFormat.bound(status.bound())))
                        .toList());
        result.putArray("alerts")
                .addAll(alerts.stream()
                        .map(alert -> OutputFormat.parse(OutputFormat.alert(alert)))
                        .toList());
        result.put("rejected", rows.rejected());
        result.put("unlabelled", sum(statuses, MonitorStatus::unlabelled));
        result.put("unscored", sum(statuses, MonitorStatus::unscored));
        command.commandLine().getOut().println(result);
    }

    private static String counts(List<MonitorStatus> statuses, Rows rows) {
        long unscored = sum(statuses, MonitorStatus::unscored);
        return Figures.count(rows.taken() + rows.rejected(), "row") + ": "
                + Figures.count(sum(statuses, MonitorStatus::samples)) + " measured, "
                + Figures.count(sum(statuses, MonitorStatus::unlabelled)) + " unlabelled, "
                + (unscored == 0 ? "" : Figures.count(unscored) + " with no prediction to measure, ")
                + rows.rejectedText() + ".";
    }

    private static long sum(List<MonitorStatus> statuses, ToLongFunction<MonitorStatus> count) {
        return statuses.stream().mapToLong(count).sum();
    }
}
