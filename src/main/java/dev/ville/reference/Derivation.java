package dev.ville.reference;

import dev.ville.config.Choices;
import dev.ville.config.Configuration;
import dev.ville.config.Key;
import dev.ville.config.Keys;
import dev.ville.config.MetricChoice;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.MonitorSettings;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.config.Setting;
import dev.ville.error.InputException;
import dev.ville.model.UnusableRecord;
import dev.ville.model.loss.Guess;
import dev.ville.replay.LossProfile;
import dev.ville.replay.Replay;
import dev.ville.report.Figures;
import dev.ville.report.Goal;
import dev.ville.report.SeriesName;
import dev.ville.report.result.Contrast;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The steps from reference files to a configuration. Each needs the one before, so the files are read several times:
 * for the fields, for any clip, for the threshold, for the overspend at that threshold, and again if that raised the allowance.
 */
final class Derivation {
    private final Setting given;
    private final Configuration asGiven;
    private final Source source;
    private final double tolerance;
    private final PrintWriter quiet = new PrintWriter(Writer.nullWriter());

    /** Only the first replay reports the rows that it rejects. */
    private PrintWriter err;

    private final Map<String, List<Finding>> findings = new LinkedHashMap<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final Map<String, Double> guessing = new HashMap<>();

    /** The series that got a clip, each with its mean loss before that. */
    private final Map<SeriesName, Double> clipped = new HashMap<>();

    private final Draft draft;
    private final Limits limits;

    /** Looks at the files, and finds their fields. */
    Derivation(Setting given, Source source, double tolerance, PrintWriter err) {
        this.given = given;

        this.tolerance = tolerance;
        this.err = err;
        asGiven = Configuration.read(given);
        Map<String, Excerpt> rows = Survey.of(source, asGiven, false);
        Map<String, Excerpt> labels = Survey.of(source, asGiven, true);
        // The flag to sort may be meant for the log that is compared with this one.
        this.source = rows.values().stream().anyMatch(Excerpt::isTimed) ? source : source.unsorted();
        draft = new Draft(
                asGiven.monitors().isEmpty() && Set.of(Names.DEFAULT_MONITOR).containsAll(rows.keySet()));
        limits = new Limits(draft, tolerance);
        rows.forEach((monitor, excerpt) -> {
            try {
                FieldSearch.Result found = FieldSearch.of(asGiven.monitor(monitor), excerpt, labels.get(monitor));
                findings.put(monitor, found.findings());
                guessing.put(monitor, found.guessing());
            } catch (InputException e) {
                throw new InputException("in the reference" + of(monitor) + ", " + e.getMessage(), e);
            }
        });
        findings.forEach(this::enter);
    }

    private void enter(String monitor, List<Finding> found) {
        draft.open(monitor, "", draft.isAsDefaults() ? "These keys serve every monitor." : "");
        found.forEach(finding -> draft.set(monitor, finding.key(), finding.value(), finding.why()));
        MonitorConfiguration own = asGiven.monitor(monitor);
        Double allowance = own.given().find(Keys.ALLOWANCE);
        if (allowance != null && own.settings().goal() != null && !draft.isAsDefaults()) {
            // A monitor with metrics of its own inherits none.
            draft.set(monitor, Keys.ALLOWANCE.name(), Figures.exact(allowance), "As given.");
        }
        boolean hasId = own.fields().names(Role.ID) || found.stream().anyMatch(finding -> finding.role() == Role.ID);
        if (hasId && own.settings().labels() == null) {
            draft.open(
                    monitor,
                    Keys.LABELS.name(),
                    "A label may also come later, in a record of its own with the same id.");
        }
    }

    /** With only the fields and the loss. */
    Reference fields() {
        return new Reference(draft, findings, Map.of(), Map.of(), List.of());
    }

    Reference finish(Consumer<Replay> listener) {
        findClips();
        Configuration measuring = configuration();
        var stretches = new Followers<>(measuring, Stretches::new);
        var halves = new Followers<>(measuring, Shadow::atHalfDelta);
        Pass measured = pass(measuring, replay -> {
            replay.onLoss(stretches);
            replay.onLoss(halves);
        });
        Map<SeriesName, Contrast.Side> sides = new LinkedHashMap<>();
        for (Subject subject : measured.subjects()) {
            findThreshold(subject, measured, stretches.of(subject.name()));
            sides.put(
                    subject.name(),
                    halves.of(subject.name()).side(measured.figures(subject), measured.monitor(subject)));
        }
        findWindows(measured);
        Pass backtest = findAllowances(measured, listener);
        teach(backtest);
        Map<SeriesName, String> backtests = new LinkedHashMap<>();
        for (Subject subject : backtest.subjects()) {
            var result = new Backtest(subject, backtest);
            backtests.put(subject.name(), result.text());
            result.breach().ifPresent(breach -> warn(subject, breach));
        }
        warnings.addAll(backtest.remarks());
        asGiven.monitors().keySet().stream()
                .filter(monitor -> !measured.monitors().containsKey(monitor))
                .forEach(monitor -> warnings.add(
                        monitor + ": The reference has no row for this monitor, so it keeps what was given."));
        return new Reference(draft, findings, sides, backtests, List.copyOf(warnings));
    }

    private void findClips() {
        Configuration configuration = configuration();
        if (findings.keySet().stream()
                .flatMap(monitor -> Subject.of(configuration, monitor).stream())
                .noneMatch(Subject::lacksLimit)) {
            return;
        }
        var profiles = new Followers<>(configuration, settings -> new LossProfile());
        Pass pass = pass(configuration, replay -> replay.onLoss(profiles));
        for (Subject subject : pass.subjects()) {
            if (subject.lacksLimit()) {
                limits.clip(subject, profiles.of(subject.name()), pass.figures(subject));
                clipped.put(subject.name(), pass.figures(subject).series().mean());
            }
        }
    }

    private void findThreshold(Subject subject, Pass measured, Stretches stretches) {
        var fitness = new Fitness(subject, measured.monitor(subject), measured.unowned(), tolerance);
        Double unclipped = clipped.get(subject.name());
        if (unclipped != null && subject.settings().find(Keys.CLIP_EXCESS) == null) {
            limits.clipExcess(
                    subject, unclipped - measured.figures(subject).series().mean());
        }
        if (subject.series().threshold() == null) {
            fitness.refusal()
                    .or(() -> fitness.refusalOfLabel(
                            findings.getOrDefault(subject.name().monitor(), List.of())))
                    .ifPresent(why -> {
                        throw new InputException(
                                "the reference" + of(subject.name().monitor()) + " " + why.strip());
                    });
            limits.threshold(subject, measured.figures(subject));
        } else {
            limits.givenThreshold(subject, measured.figures(subject));
        }
        fitness.warningsOfMonitor()
                .forEach(warning -> warnings.add(subject.name().monitor() + ": " + warning));
        fitness.warnings(stretches, clipped.containsKey(subject.name())).forEach(warning -> warn(subject, warning));
    }

    private void findWindows(Pass measured) {
        for (Subject subject : subjects(measured)) {
            Fitness.ofGuessing(subject, guessing.getOrDefault(subject.name().monitor(), Double.NaN))
                    .ifPresent(warning -> warn(subject, warning));
            if (!isGiven(subject, Keys.WINDOW)) {
                limits.window(subject, measured.figures(subject)).ifPresent(warning -> warn(subject, warning));
            }
        }
    }

    /** Returns the replay under the finished configuration. */
    private Pass findAllowances(Pass measured, Consumer<Replay> listener) {
        measured.monitors().keySet().forEach(this::turnOutlookOn);
        Configuration configuration = configuration();
        var overspends = new Followers<>(configuration, Shadow::ofOverspend);
        Pass trial = pass(configuration, listener.andThen(replay -> replay.onLoss(overspends)));
        boolean raised = false;
        for (Subject subject : trial.subjects()) {
            if (subject.series().allowance() == null) {
                raised |=
                        limits.allowance(subject, overspends.of(subject.name()).largestOverspend());
            }
        }
        return raised ? pass(configuration(), replay -> {}) : trial;
    }

    private void turnOutlookOn(String monitor) {
        MonitorSettings settings = configuration().monitor(monitor).settings();
        if (settings.find(Keys.OUTLOOK) == null
                && settings.withMetrics().anyMatch(each -> Guess.suits(each.limitedLoss()))) {
            draft.set(
                    monitor,
                    Keys.OUTLOOK.name(),
                    "true",
                    "Estimates the risk before the labels come. It changes no verdict.");
        }
    }

    private void teach(Pass backtest) {
        for (Subject subject : backtest.subjects()) {
            List<String> cells = backtest.cells().getOrDefault(subject.name(), List.of());
            if (!cells.isEmpty() && subject.settings().find(Keys.OUTLOOK_CELLS) == null) {
                draft.set(
                        subject,
                        Keys.OUTLOOK_CELLS,
                        cells,
                        "What the reference taught the outlook. Each line has a bin of the score, its weight in labels,"
                                + " its mean loss, the share that counted, and the predicted class.");
            }
        }
    }

    /** As the draft has them now. */
    private List<Subject> subjects(Pass pass) {
        Configuration configuration = configuration();
        return pass.monitors().keySet().stream()
                .flatMap(monitor -> Subject.of(configuration, monitor).stream())
                .toList();
    }

    private boolean isGiven(Subject subject, Key<?> key) {
        Choices choices = asGiven.monitor(subject.name().monitor()).given();
        Goal target = subject.settings().goal();
        List<MetricChoice> metrics = Objects.requireNonNullElse(choices.find(Keys.METRICS), List.of());
        return choices.has(key)
                || metrics.stream()
                        .anyMatch(metric -> target != null
                                && metric.name().equals(target.name())
                                && metric.own().has(key));
    }

    private Configuration configuration() {
        return Configuration.read(draft.over(given).root());
    }

    private Pass pass(Configuration configuration, Consumer<Replay> prepare) {
        try {
            return Pass.of(source, configuration, prepare, err);
        } catch (InputException e) {
            throw new InputException("in the reference, " + e.getMessage(), e);
        } finally {
            err = quiet;
        }
    }

    private void warn(Subject subject, String warning) {
        warnings.add(subject.name().text() + ": " + warning);
    }

    private String of(String monitor) {
        return draft.isAsDefaults() ? "" : " of " + UnusableRecord.quote(monitor);
    }
}
