package dev.ville.cli;

import dev.ville.cli.text.ConfigurationText;
import dev.ville.config.Configuration;
import dev.ville.config.Fields;
import dev.ville.config.MonitorConfiguration;
import dev.ville.error.InputException;
import dev.ville.input.file.Contents;
import dev.ville.input.file.FileSource;
import dev.ville.input.file.Rows;
import dev.ville.input.row.Delivery;
import dev.ville.input.row.FieldSurvey;
import dev.ville.input.row.JsonRow;
import dev.ville.input.row.Row;
import dev.ville.input.row.SampleReader;
import dev.ville.input.row.SampleReaders;
import dev.ville.input.row.SeenFields;
import dev.ville.kafka.stream.Peek;
import dev.ville.model.Sample;
import dev.ville.model.UnusableRecord;
import dev.ville.replay.Rehearsal;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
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
        var choice = new MonitorChoice(command, reading, configuration);
        choice.warnings(
                        reading.namesMonitor()
                                ? List.of(reading.monitor(""))
                                : configuration.monitors().keySet())
                .forEach(warning -> out.println("Warning: " + warning));
        files.forEach(file -> showFile(configuration, choice, file, false, out));
        labelFiles.forEach(file -> showFile(configuration, choice, file, true, out));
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

    private void showFile(
            Configuration configuration, MonitorChoice choice, String file, boolean ofLabels, PrintWriter out) {
        String name = FileSource.name(file);
        var rows = new Rows(configuration, choice.recipients(null), out);
        var rehearsal = new Rehearsal(configuration, out);
        out.println("\n" + name);
        var taker = new Delivery.Taker() {
            private @Nullable Row last;
            private int shown;

            @Override
            public void take(Delivery delivery, @Nullable Row first) {
                // A row that several monitors get is shown for each, and counts once.
                @SuppressWarnings("ReferenceEquality")
                boolean again = first != null && first == last;
                last = first;
                shown += again ? 0 : 1;
                if (shown > records) {
                    throw new CancellationException();
                }
                String place = delivery.file().equals(name) ? "line " + delivery.line() : delivery.place();
                if (delivery instanceof Delivery.OfRow each) {
                    rehearsal.show(
                            place, each.monitor(), sink -> rows.reader(each).feed(each.row(), null, sink));
                } else if (delivery instanceof Delivery.Refused refused) {
                    rehearsal.refuse(place, refused.why());
                }
            }
        };
        try {
            reading.read(file, configuration, rows.routing(file, ofLabels, false, taker), null);
        } catch (CancellationException enough) { // The rest of the file is not wanted.
        }
        Contents contents = rows.contents();
        if (contents.rows() == 0) {
            out.println("  " + contents.insteadOfRows());
        }
        warn(contents.survey(), contents.unrecognised(configuration), out);
        judge(name, rehearsal);
    }

    private static void warn(FieldSurvey survey, Optional<String> unrecognised, PrintWriter out) {
        survey.absent().forEach(sentence -> out.println("  Warning: so far " + sentence));
        unrecognised.ifPresent(sentence -> out.println("  Warning: " + sentence));
    }

    private void showTopics(Configuration configuration, PrintWriter out) {
        var readers = new SampleReaders(configuration);
        try (var cluster = broker.connect(configuration)) {
            var peek = new Peek(cluster);
            for (String topic : peek.topics()) {
                out.println("\n" + topic);
                var rehearsal = new Rehearsal(configuration, out);
                var survey = new FieldSurvey();
                Map<Fields, SeenFields> fields = new LinkedHashMap<>();
                OptionalInt shown = peek.first(topic, records, (envelope, monitors, rows) -> {
                    String place = "partition " + envelope.partition() + ", offset " + envelope.offset();
                    try {
                        for (String monitor : monitors.get()) {
                            List<JsonRow> held = rows.get();
                            if (held.isEmpty()) {
                                out.println("  " + place + " holds no sample, like a delete or a tombstone");
                            }
                            SampleReader reader = readers.forRecord(monitor, envelope);
                            for (JsonRow row : held.subList(0, Math.min(records, held.size()))) {
                                Instant sent = Instant.ofEpochMilli(envelope.timestamp());
                                rehearsal.show(
                                        place,
                                        monitor,
                                        sink -> reader.feed(row, envelope.key(), peek::key, sent, sink));
                                survey.of(topic, reader).see(row);
                                MonitorConfiguration own = configuration.monitor(monitor);
                                if (row.kind() == Sample.Kind.PLAIN
                                        && !topic.equals(own.labelTopic())
                                        && !SampleReaders.isMarked(envelope)) {
                                    fields.computeIfAbsent(own.fields(), unused -> new SeenFields())
                                            .see(row);
                                }
                            }
                        }
                    } catch (UnusableRecord e) {
                        rehearsal.refuse(place, e);
                    }
                });
                if (shown.orElse(0) == 0) {
                    out.println(shown.isEmpty() ? "  does not exist yet, or may not be read" : "  is empty");
                }
                warn(
                        survey,
                        fields.entrySet().stream()
                                .flatMap(each -> each.getValue().unrecognised(each.getKey()).stream())
                                .findFirst(),
                        out);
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
