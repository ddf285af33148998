package dev.ville.cli;

import dev.ville.cli.text.ReplayText;
import dev.ville.codec.OutputFormat;
import dev.ville.codec.ReplayFormat;
import dev.ville.config.Configuration;
import dev.ville.config.Keys;
import dev.ville.config.Setting;
import dev.ville.error.InputException;
import dev.ville.explain.Explainer;
import dev.ville.input.file.FileSource;
import dev.ville.input.file.Rows;
import dev.ville.observe.page.Report;
import dev.ville.reference.Comparison;
import dev.ville.reference.Headers;
import dev.ville.reference.Reference;
import dev.ville.replay.Replay;
import dev.ville.report.BoundRecord;
import dev.ville.report.Count;
import dev.ville.report.Figures;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesName;
import dev.ville.report.result.Explanation;
import dev.ville.report.result.ReplayOutcome;
import dev.ville.report.steps.Commands;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "replay", description = "Runs the monitor's engine over CSV, JSON or Parquet files, with no Kafka.")
final class ReplayCommand implements Callable<Integer> {

    private static final int RECORDS_PER_FLUSH = 1024;

    @Spec
    private CommandSpec command;

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "Read in this order, unless --sort; - is standard input.")
    private List<String> files;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (default), json for the end result, or jsonl for a record after every sample.")
    private Format format = Format.TEXT;

    @Option(names = "--every", paramLabel = "N", description = "With jsonl, print only where n is a multiple of N.")
    private long every = 1;

    @Option(
            names = "--labels",
            paramLabel = "FILE",
            description = "Labels to join by id; may be repeated. Samples keep the order of the predictions.")
    private List<String> labelFiles = new ArrayList<>();

    @Option(
            names = "--report",
            paramLabel = "FILE.html",
            description = "Also write the charts and incidents as one HTML file.")
    private @Nullable Path reportPath;

    @Option(
            names = "--as-of",
            paramLabel = "TIME",
            description = "When the labels were exported. Predictions whose wait had not ended by then are pending.")
    private @Nullable String asOf;

    @Option(names = "--train", description = "Run the trainer in step.")
    private boolean train;

    @Option(names = "--strict", description = "Exit with 2 if any row is rejected, or any model's output.")
    private boolean strict;

    @Mixin
    private DetailsOption details;

    @Mixin
    private Gate gate;

    @Mixin
    private FileOptions reading;

    @Mixin
    private SortOption order;

    @Mixin
    private ReferenceOptions referenceOptions;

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
        // Keeping the features takes time, so only those who will see what changed pay for it.
        try (var explainer = reportPath != null || referenceOptions.isGiven() ? new Explainer() : null) {
            return run(explainer);
        }
    }

    private int run(@Nullable Explainer explainer) {
        var input = new ReplayInput(command, reading, order, files, labelFiles, asOf);
        PrintWriter out = command.commandLine().getOut();
        PrintWriter err = command.commandLine().getErr();
        Setting flags = ConfigurationOptions.given(command, Setting.nothing());
        Setting given = withTrainer(ConfigurationOptions.base(labelFiles).overlaid(flags));
        Configuration asGiven = Configuration.read(given);
        ReportFile reportFile = reportPath == null ? null : new ReportFile(reportPath);
        Reference reference = referenceOptions.read(
                flags,
                reading,
                order,
                input.all(),
                replay -> Objects.requireNonNull(explainer).recordReference(replay));
        Configuration configuration =
                reference == null ? asGiven : reference.configuration(given, new Headers(input, asGiven));
        MonitorChoice choice = input.choice(configuration);
        var rows = new Rows(configuration, choice.recipients(null), err);
        var report = new Report(name -> configuration.monitor(name).settings());
        BiConsumer<SeriesName, Supplier<BoundRecord>> bounds = (series, figures) -> print(figures);
        if (reportFile != null) {
            bounds = bounds.andThen(report::offer);
        }
        ReplayOutcome outcome;
        List<String> idle;
        Explanation explanation;
        try (var replay = new Replay(configuration, train ? Wiring.trainer() : null, bounds, err)) {
            Comparison comparison = reference == null ? null : new Comparison(reference, configuration, replay);
            if (explainer != null) {
                explainer.record(replay);
            }
            input.feed(configuration, rows, replay, train, err);
            List<MonitorStatus> statuses = replay.statuses();
            idle = choice.idle(statuses);

            outcome = new ReplayOutcome(
                    statuses,
                    replay.alerts(),
                    replay.suggestions(),
                    remarks(input.choice(asGiven), idle, rows, replay));
            outcome = comparison == null ? outcome : outcome.against(comparison.end(statuses));
            explanation = explainer == null
                    ? null
                    : explainer.ofWorst(why -> err.println("Warning: " + why)).orElse(null);
        } catch (OutputClosed e) {
            return Main.DONE;
        } catch (InputException e) {
            input.choice(asGiven)
                    .warnings(rows.contents().monitors())
                    .forEach(warning -> err.println("Warning: " + warning));
            throw e;
        }
        rows.rejectOrphans(outcome.count(Count.ORPHANED));
        var text = new ReplayText(outcome, rows);
        Commands commands = FollowUp.ofFiles(command, files, outcome.statuses().size() > 1);
        switch (format) {
            case TEXT -> text.printSummary(out, reference == null ? null : explanation, commands, details.isWanted());
            case JSON -> out.println(ReplayFormat.write(outcome, explanation, rows.rejected(), rows.ignored()));
            case JSONL -> err.println(text.counts());
        }
        if (format != Format.TEXT) {
            text.printNotes(err);
        }
        if (reportFile != null) {
            out.flush();
            var read = new Report.Input(
                    input.all().stream().map(FileSource::name).toList(),
                    text.counts(),
                    rows.rejectedByReason(),
                    rows.firstRejected());
            reportFile.write(report.html(read, outcome, explanation, commands));
            err.println("The report is in " + reportPath);
        }
        if (strict && rows.rejected() > 0) {
            throw new InputException("--strict was given, and there are " + rows.rejectedText());
        }
        if (strict && outcome.count(Count.UNUSABLE) > 0) {
            throw new InputException("--strict was given, and " + Figures.count(outcome.count(Count.UNUSABLE), "output")
                    + " of single models could not be used");
        }
        return gate.pass(outcome.statuses(), idle, err);
    }

    private List<String> remarks(MonitorChoice choice, List<String> idle, Rows rows, Replay replay) {
        return Stream.of(
                        choice.warnings(rows.contents().monitors()),
                        MonitorChoice.idleWarning(idle).stream().toList(),
                        rows.contents().survey().absent(),
                        order.warnings(),
                        replay.remarks())
                .flatMap(List::stream)
                .toList();
    }

    /** {@code --train} trains the monitors that have a trainer; if none has, all. */
    private Setting withTrainer(Setting given) {
        return !train
                        || Configuration.read(given)
                                .all()
                                .anyMatch(monitor -> monitor.settings().trainer() != null)
                ? given
                : Keys.TRAINER.set("--train", "true").overlaid(given);
    }

    private void print(Supplier<BoundRecord> figures) {
        if (format != Format.JSONL) {
            return;
        }
        BoundRecord record = figures.get();
        if (record.series().n() % every == 0) {
            PrintWriter out = command.commandLine().getOut();
            out.println(new String(OutputFormat.bound(record), StandardCharsets.UTF_8));
            boolean due = ++printed % RECORDS_PER_FLUSH == 0 || files.contains(FileSource.STANDARD_INPUT);
            if (due && reportPath == null && out.checkError()) {
                throw new OutputClosed();
            }
        }
    }
}
