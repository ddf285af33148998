package dev.ville.explain;

import dev.ville.bounds.SeriesSettings;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.Names;
import dev.ville.error.Failure;
import dev.ville.error.InputException;
import dev.ville.input.row.FeatureReader;
import dev.ville.model.UnusableRecord;
import dev.ville.replay.Replay;
import dev.ville.report.Alert;
import dev.ville.report.Figures;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Units;
import dev.ville.report.result.Explanation;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Explains a rise from the samples that replays count, in the same pass over their input. Have it {@link #record} a replay
 * and perhaps that of a {@linkplain #recordReference reference}, feed and finish them, and then ask. It is not safe for use by several threads.
 */
public final class Explainer implements AutoCloseable {
    private final FeatureSpool spool = new FeatureSpool();
    private final Tape ledger = new Tape();
    private final Tape referenceLedger = new Tape();
    private @Nullable Recording log;
    private @Nullable Recording reference;

    /** Call it before the replay gets its first row. */
    public void record(Replay replay) {
        log = new Recording("log", replay, spool, ledger);
    }

    public void recordReference(Replay replay) {
        reference = new Recording("reference", replay, spool, referenceLedger);
    }

    /** Throws {@link InputException}, with the cause, if there is nothing to compare. */
    public Explanation explain(Question question) {
        Recording recording = Objects.requireNonNull(log);
        MonitorStatus status = choose(recording, question.monitor(), "the input");
        MonitorConfiguration monitor = recording.configuration(status);
        requireKnown(question.ignored());
        List<Alert> live = question.liveAlerts();
        List<Alert> alerts = live == null ? recording.alerts(status) : live;
        SeriesStatus series = choose(status, question.metric(), alerts);
        SeriesSettings settings = monitor.settings()
                .ofMetric(series.name().metric())
                .orElseThrow()
                .series();
        Split split = new Splitter(
                        recording.samples(series),
                        before(series),
                        settings,
                        Units.ofLoss(series.bound()).notation(),
                        live != null)
                .split(question.from(), question.to(), of(series, alerts));
        return new Slicing(spool, split, new Exclusions(monitor, question.ignored()), settings.delta())
                .explanation(series.bound());
    }

    private static List<Alert> of(SeriesStatus series, List<Alert> alerts) {
        return alerts.stream()
                .filter(alert -> alert.figures().name().equals(series.name()))
                .toList();
    }

    /** Unless one is named: the worst with an incident that stands, or else with any, or else the worst. */
    private static SeriesStatus choose(MonitorStatus monitor, @Nullable String metric, List<Alert> alerts) {
        List<SeriesStatus> measured = Recording.measured(monitor);
        if (metric == null) {
            return Collections.max(
                    measured,
                    Comparator.comparingInt(series -> Incident.of(of(series, alerts)).stream()
                            .mapToInt(incident -> incident.end() == Incident.OPEN ? 2 : 1)
                            .max()
                            .orElse(0)));
        }
        List<String> names = measured.stream()
                .map(series -> Units.of(series.bound()).label())
                .toList();
        if (!names.contains(metric)) {
            throw new InputException("--for-metric: no sample was measured under " + UnusableRecord.quote(metric)
                    + ". The monitor has " + Names.listed(names) + ".");
        }
        return measured.get(names.indexOf(metric));
    }

    /**
     * For a replay, which has a result of its own: the explanation of the worst monitor that has a reference or an onset.
     *
     * @param warnings hears why there is none, if that is a fault
     */
    public Optional<Explanation> ofWorst(Consumer<String> warnings) {
        Recording recording = Objects.requireNonNull(log);
        Optional<MonitorStatus> worst = recording.monitors().stream()
                .filter(status -> reference != null || hasOnset(status, recording.alerts(status)))
                .findFirst();
        try {
            return worst.map(
                    status -> explain(new Question(status.bound().monitor(), null, null, null, List.of(), null)));
        } catch (InputException | Failure e) {
            warnings.accept("what changed cannot be told: " + e.getMessage());
            return Optional.empty();
        }
    }

    private static boolean hasOnset(MonitorStatus monitor, List<Alert> alerts) {
        List<Incident> incidents = Incident.of(of(choose(monitor, null, alerts), alerts));
        return !incidents.isEmpty() && incidents.get(incidents.size() - 1).onset() > 1;
    }

    /** A reference that has one monitor serves for any. */
    private @Nullable Stretch before(SeriesStatus series) {
        if (reference == null) {
            return null;
        }
        String name = reference.monitors().size() == 1 ? null : series.name().monitor();
        Stretch samples = choose(reference, name, "the reference").ofAllSamples().stream()
                .filter(each ->
                        Objects.equals(each.name().metric(), series.name().metric()))
                .findFirst()
                .map(reference::samples)
                .orElse(null);
        if (samples == null || samples.losses().getCount() == 0) {
            throw new InputException(
                    "no sample of the reference has a label. Give its labels with --reference-labels.");
        }
        return samples;
    }

    private static MonitorStatus choose(Recording recording, @Nullable String name, String source) {
        List<MonitorStatus> monitors = recording.monitors();
        List<String> names =
                monitors.stream().map(each -> each.bound().monitor()).toList();
        if (names.isEmpty()) {
            throw new InputException(source + " has no sample that the monitor would count");
        }
        if (name == null && names.size() > 1) {
            throw new InputException(source + " has " + Figures.count(names.size(), "monitor")
                    + ". Choose one with --monitor; the worst come first: " + Names.listed(names) + ".");
        }
        if (name != null && !names.contains(name)) {
            throw new InputException(source + " has no sample of the monitor " + UnusableRecord.quote(name)
                    + ". Did you mean " + UnusableRecord.quote(Names.nearest(name, names)) + "?");
        }
        return monitors.get(name == null ? 0 : names.indexOf(name));
    }

    private void requireKnown(List<String> ignored) {
        for (String field : ignored) {
            String path = Names.fold(FeatureReader.path(field)) + ".";
            if (spool.names().stream().noneMatch(name -> (Names.fold(name) + ".").startsWith(path))) {
                throw new InputException("--ignore: no sample has the feature " + UnusableRecord.quote(field) + "."
                        + (spool.names().isEmpty()
                                ? ""
                                : " Did you mean " + UnusableRecord.quote(Names.nearest(field, spool.names())) + "?"));
            }
        }
    }

    @Override
    public void close() {
        spool.close();
        ledger.close();
        referenceLedger.close();
    }
}
