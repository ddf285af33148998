package dev.ville.cli;

import dev.ville.cli.text.ExplanationText;
import dev.ville.cli.text.StatusText;
import dev.ville.codec.ExplanationFormat;
import dev.ville.config.Configuration;
import dev.ville.config.Fields;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.MonitorSettings;
import dev.ville.config.Names;
import dev.ville.config.Revision;
import dev.ville.config.Setting;
import dev.ville.error.InputException;
import dev.ville.explain.Explainer;
import dev.ville.explain.Point;
import dev.ville.explain.Question;
import dev.ville.input.file.Rows;
import dev.ville.kafka.client.Statuses;
import dev.ville.kafka.revision.RevisionLog;
import dev.ville.kafka.stream.HeldInputs;
import dev.ville.model.UnusableRecord;
import dev.ville.reference.Headers;
import dev.ville.reference.Reference;
import dev.ville.replay.Replay;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Epoch;
import dev.ville.report.Figures;
import dev.ville.report.Wording;
import dev.ville.report.result.Explanation;
import dev.ville.report.result.ReplayOutcome;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "explain",
        description = "Names the slices behind a rise in the risk, from files or from a live monitor's topics.")
final class ExplainCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Parameters(
            arity = "0..*",
            paramLabel = "FILE",
            description = "Read as replay reads them. With no file, --monitor names a live monitor.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--labels", paramLabel = "FILE", description = "Labels to join by id; may be repeated.")
    private List<String> labelFiles = new ArrayList<>();

    @Option(
            names = "--reference",
            paramLabel = "FILE",
            description = "Samples from a good time, in place of those before the last onset; may be repeated.")
    private List<String> referenceFiles = new ArrayList<>();

    @Option(names = "--reference-labels", paramLabel = "FILE", description = "The reference's labels; may be repeated.")
    private List<String> referenceLabelFiles = new ArrayList<>();

    @Option(names = "--from", paramLabel = "N|TIME", description = "Explain the samples from this number or time on.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "N|TIME", description = "Explain those up to this one (default: the last).")
    private @Nullable String to;

    @Option(names = "--ignore", paramLabel = "FIELD", description = "Name no slice of this field; may be repeated.")
    private List<String> ignored = new ArrayList<>();

    @Option(
            names = "--for-metric",
            paramLabel = "NAME",
            description = "Of several metrics, explain this one (default: the worst).")
    private @Nullable String metric;

    @Option(names = "--as-of", paramLabel = "TIME", description = "When the labels were exported, as for replay.")
    private @Nullable String asOf;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (default) or json.")
    private Format format = Format.TEXT;

    @Mixin
    private FileOptions reading;

    @Mixin
    private SortOption order;

    @Mixin
    private BrokerOptions broker;

    @Override
    public Integer call() {
        requireSense();
        var log = new ReplayInput(command, reading, order, files, labelFiles, asOf);
        String monitor = reading.namesMonitor() ? reading.monitor(Names.DEFAULT_MONITOR) : null;
        Setting typed = ConfigurationOptions.given(command, Setting.nothing());
        Setting given = ConfigurationOptions.base(labelFiles).overlaid(typed);
        Configuration own = Configuration.read(given);

        Revision running = files.isEmpty() ? running(own, Objects.requireNonNull(monitor)) : null;
        Configuration asGiven = running == null ? own : own.with(running);
        Fields.DateOrder dates = (monitor == null ? asGiven.defaults() : asGiven.monitor(monitor))
                .fields()
                .dateOrder();
        Point first = from == null ? null : Point.parse("--from", from, dates);
        Point last = to == null ? null : Point.parse("--to", to, dates);
        Setting flags = running == null
                ? typed
                : running.running().asFileOf(Objects.requireNonNull(monitor)).overlaid(typed);

        Explanation explanation;
        try (var explainer = new Explainer()) {
            Reference found = referenceFiles.isEmpty() ? null : readReference(flags, explainer);
            // A live monitor reads its rows as serve was told to, whatever the reference's columns suggest.
            try (Replay replay = replay(
                    found == null || files.isEmpty()
                            ? asGiven
                            : found.configuration(given, new Headers(log, asGiven)))) {
                explainer.record(replay);
                List<Alert> liveAlerts = files.isEmpty() ? readTopics(replay, Objects.requireNonNull(monitor)) : null;
                if (liveAlerts == null) {
                    read(log, replay);
                }
                explanation = explainer.explain(new Question(monitor, metric, first, last, ignored, liveAlerts));
            }
        }
        command.commandLine()
                .getOut()
                .print(
                        format == Format.TEXT
                                ? ExplanationText.full(explanation)
                                : ExplanationFormat.tree(explanation) + "\n");
        return Main.DONE;
    }

    private void requireSense() {
        if (files.isEmpty() && !reading.namesMonitor()) {
            throw new InputException("give the files to explain, or name a live monitor with --monitor");
        }
        if (files.isEmpty() && (!labelFiles.isEmpty() || asOf != null)) {
            throw new InputException(
                    "--labels and --as-of are for files. A live monitor's labels come from its topics.");
        }
        if (referenceFiles.isEmpty() && !referenceLabelFiles.isEmpty()) {
            throw new InputException("--reference-labels needs a --reference");
        }
        if (referenceFiles.isEmpty() && from == null && to != null) {
            throw new InputException("--to needs --from, or a --reference to compare with");
        }
        requireTimeIfLive("--from", from);
        requireTimeIfLive("--to", to);
        ReplayInput.requireOneStandardInput(Stream.of(files, labelFiles, referenceFiles, referenceLabelFiles)
                .flatMap(List::stream)
                .toList());
    }

    /** What the live monitor runs under. Null if its service has shared no configuration. */
    private @Nullable Revision running(Configuration own, String monitor) {
        try (var cluster = broker.connect(own);
                var log = new RevisionLog(cluster)) {
            Revision running = cluster.topicNames().contains(cluster.topics().control()) ? log.catchUp() : null;
            MonitorConfiguration given = own.monitor(monitor);
            if (running != null
                    && !given.given().byName().isEmpty()
                    && !given.saysTheSame(running.running().monitor(monitor))) {
                err().println(
                                "Note: the live samples are read under the running configuration, which differs from the one given.");
            }
            return running;
        }
    }

    private void requireTimeIfLive(String flag, @Nullable String text) {
        if (text != null && files.isEmpty() && Point.isNumber(text)) {
            throw new InputException(
                    flag + " must be a time for a live monitor, since its topics may have lost their start");
        }
    }

    private Replay replay(Configuration configuration) {
        return new Replay(configuration, null, (series, figures) -> {}, err());
    }

    /** Records the reference, and returns what its columns say of the fields. */
    private Reference readReference(Setting flags, Explainer explainer) {
        try (var kept = new KeptFiles(reading)) {
            var input =
                    new ReplayInput(command, kept, order.forOtherFiles(), referenceFiles, referenceLabelFiles, null);
            Setting own = ConfigurationOptions.base(referenceLabelFiles.isEmpty() ? labelFiles : referenceLabelFiles)
                    .overlaid(flags);
            var headers = new Headers(input, Configuration.read(own));
            own = headers.withoutAbsent(own);
            Reference found = Reference.ofFields(own, input, err());
            found.guesses().forEach(guess -> err().println("Note: " + guess));
            try (Replay replay = replay(found.configuration(own, headers))) {
                explainer.recordReference(replay);
                read(input, replay);
            } catch (InputException e) {
                throw new InputException("in the reference, " + e.getMessage(), e);
            }
            return found;
        } catch (InputException e) {
            throw ReferenceOptions.withOwnFlag(e);
        }
    }

    private void read(ReplayInput input, Replay replay) {
        Rows rows = input.feed(replay.configuration(), replay, err());
        // What makes a replay's figures doubtful does the same to these.
        var outcome = new ReplayOutcome(replay.statuses(), List.of(), List.of(), replay.remarks());
        Stream.of(
                        input.choice(ConfigurationOptions.read(command))
                                .warnings(rows.contents().monitors()),
                        rows.contents().survey().absent(),
                        outcome.warnings())
                .flatMap(List::stream)
                .forEach(this::warn);
        if (rows.rejected() > 0) {
            warn("the rows that could not be used are in no slice: " + rows.rejectedText() + ".");
        }
    }

    /** Returns the monitor's alerts. They are read first, so that none is about samples that were not yet there. */
    private List<Alert> readTopics(Replay replay, String monitor) {
        try (var cluster = broker.connect(replay.configuration());
                var statuses = new Statuses(cluster)) {
            BoundRecord published = statuses.bound(monitor);
            requireSameLoss(published, replay.configuration().monitor(monitor).settings());
            var held = new HeldInputs(cluster, monitor);
            List<Alert> alerts = held.alerts();
            replay.labelsAsOf(Instant.now());
            long rejected = held.read((reader, row) -> replay.sink(monitor, false, reader, row));
            replay.finish();
            if (rejected > 0) {
                warn("the rows that could not be used are in no slice: " + Figures.count(rejected) + " rejected.");
            }
            if (replay.statuses().stream()
                    .flatMap(status -> status.ofAllSamples().stream())
                    .noneMatch(series -> series.bound().series().n() > 0)) {
                throw new InputException("the topics hold no labelled sample of " + UnusableRecord.quote(monitor)
                        + ". Kafka may have deleted them.");
            }
            return alerts;
        }
    }

    private static void requireSameLoss(BoundRecord published, MonitorSettings settings) {
        boolean ofPosterior = published.epoch().subject() == Epoch.Subject.POSTERIOR;
        if (ofPosterior) {
            throw new InputException("the monitor measures a trained posterior, whose losses its topics do not hold");
        }
        if (!published.lossName().equals(settings.loss().name())
                || !Objects.equals(published.clip(), settings.limitedLoss().clip())) {
            throw new InputException("the monitor measures the " + Wording.risk(published)
                    + ", and these settings do not. Give the --config and the flags that 'ville serve' has.");
        }
    }

    private void warn(String warning) {
        err().println(StatusText.wrapped("Warning: " + warning));
    }

    private PrintWriter err() {
        return command.commandLine().getErr();
    }
}
