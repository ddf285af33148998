package dev.ville.cli;

import dev.ville.cli.text.ConfigurationText;
import dev.ville.config.Configuration;
import dev.ville.config.Names;
import dev.ville.error.InputException;
import dev.ville.input.file.FileSource;
import dev.ville.input.file.RowHandler;
import dev.ville.input.file.Rows;
import dev.ville.input.row.JsonRow;
import dev.ville.input.row.Routing;
import dev.ville.input.row.Row;
import dev.ville.input.row.SampleReader;
import dev.ville.input.row.SampleReaders;
import dev.ville.kafka.stream.Peek;
import dev.ville.model.UnusableRecord;
import dev.ville.replay.Rehearsal;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "check",
        description = "Validates the configuration, and shows how the first records of each input are read.")
final class CheckCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Parameters(paramLabel = "FILE", description = "Read these instead of the topics.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--labels", paramLabel = "FILE", description = "A file of labels.")
    private List<String> labelFiles = new ArrayList<>();

    @Option(names = "--records", paramLabel = "N", description = "How many of each input (default: 5).")
    private int records = 5;

    @Option(names = "--offline", description = "Do not connect to Kafka.")
    private boolean offline;

    @Mixin
    private FileOptions reading;

    @Mixin
    private BrokerOptions broker;

    private final List<String> hopeless = new ArrayList<>();

    @Override
    public void run() {
        if (records < 1) {
            throw new InputException("--records is " + records + ", but must be at least 1");
        }
        Configuration configuration = ConfigurationOptions.read(command, ConfigurationOptions.base(labelFiles));
        PrintWriter out = command.commandLine().getOut();
        out.println("The configuration is valid.\n");
        out.print(ConfigurationText.of(configuration));
        out.flush();
        files.forEach(file -> showFile(configuration, file, false, out));
        labelFiles.forEach(file -> showFile(configuration, file, true, out));
        if (files.isEmpty() && labelFiles.isEmpty() && !offline) {
            if (BrokerOptions.isExternal(configuration) || broker.isListening()) {
                showTopics(configuration, out);
            } else {
                out.println("\nNo input was read: there are no bootstrap servers, and 'ville serve' does not run.");
            }
        }
        if (!hopeless.isEmpty()) {
            throw new InputException("none of the first records of " + String.join(", ", hopeless) + " can be used");
        }
    }

    private void showFile(Configuration configuration, String file, boolean ofLabels, PrintWriter out) {
        String name = FileSource.name(file);
        String otherwise = reading.monitor(Names.DEFAULT_MONITOR);
        var readers = new SampleReaders(configuration);
        Function<String, SampleReader> reader = ofLabels ? readers::ofLabels : readers::of;
        var rehearsal = new Rehearsal(configuration, out);
        out.println("\n" + name);
        var handler = new RowHandler() {
            @Override
            public void columns(List<String> names) {
                Rows.checkColumns(reader.apply(otherwise), name, names);
            }

            @Override
            public void row(long line, Row row) {
                stopAtEnough();
                String monitor = Routing.monitor(row, otherwise);
                rehearsal.show(
                        "line " + line, monitor, sink -> reader.apply(monitor).feed(row, null, sink));
            }

            @Override
            public void unusable(long line, UnusableRecord why) {
                stopAtEnough();
                rehearsal.refuse("line " + line, why);
            }

            private void stopAtEnough() {
                if (rehearsal.shown() >= records) {
                    throw new CancellationException();
                }
            }
        };
        try {
            reading.read(file, configuration, handler, null);
        } catch (CancellationException enough) { // The rest of the file is not wanted.
        }
        judge(name, rehearsal);
    }

    private void showTopics(Configuration configuration, PrintWriter out) {
        var readers = new SampleReaders(configuration);
        try (var cluster = broker.connect(configuration)) {
            var peek = new Peek(cluster);
            for (String topic : peek.topics()) {
                out.println("\n" + topic);
                var rehearsal = new Rehearsal(configuration, out);
                OptionalInt shown = peek.first(topic, records, (envelope, monitors, rows) -> {
                    String place = "partition " + envelope.partition() + ", offset " + envelope.offset();
                    try {
                        for (String monitor : monitors.get()) {
                            List<JsonRow> held = rows.get();
                            if (held.isEmpty()) {
                                out.println("  " + place + " holds no sample, like a delete or a tombstone");
                            }
                            held.stream()
                                    .limit(records)
                                    .forEach(row -> rehearsal.show(
                                            place,
                                            monitor,
                                            sink -> readers.forTopic(monitor, topic)
                                                    .feed(
                                                            row,
                                                            envelope.key(),
                                                            Instant.ofEpochMilli(envelope.timestamp()),
                                                            sink)));
                        }
                    } catch (UnusableRecord e) {
                        rehearsal.refuse(place, e);
                    }
                });
                if (shown.orElse(0) == 0) {
                    out.println(shown.isEmpty() ? "  does not exist yet, or may not be read" : "  is empty");
                }
                judge(topic, rehearsal);
            }
        }
    }

    private void judge(String input, Rehearsal rehearsal) {
        if (rehearsal.isHopeless()) {
            hopeless.add(input);
        }
    }
}
