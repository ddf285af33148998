package dev.ville.reference;

import dev.ville.config.Configuration;
import dev.ville.config.Fields;
import dev.ville.config.Keys;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.MonitorSettings;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.config.Setting;
import dev.ville.error.InputException;
import dev.ville.input.file.ConfigurationFile;
import dev.ville.model.UnusableRecord;
import dev.ville.replay.Replay;
import dev.ville.report.SeriesName;
import dev.ville.report.result.Contrast;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a period in which the model was healthy says: a configuration, and figures to compare later data with. */
public final class Reference {
    public static final double USUAL_TOLERANCE = 0.1;

    private final Draft draft;
    private final Map<String, List<Finding>> findings;
    private final Map<SeriesName, Contrast.Side> sides;
    private final Map<SeriesName, String> backtests;
    private final List<String> warnings;

    Reference(
            Draft draft,
            Map<String, List<Finding>> findings,
            Map<SeriesName, Contrast.Side> sides,
            Map<SeriesName, String> backtests,
            List<String> warnings) {
        this.draft = draft;
        this.findings = findings;
        this.sides = sides;
        this.backtests = backtests;
        this.warnings = warnings;
    }

    /**
     * Takes from the files whatever {@code given} leaves open. Throws {@link InputException} if they cannot give it.
     *
     * @param listener gets one replay of the reference before its first row: the one with the fields, the clip and the thresholds
     */
    public static Reference of(
            Setting given, Source source, double tolerance, Consumer<Replay> listener, PrintWriter err) {
        return new Derivation(given, source, tolerance, err).finish(listener);
    }

    /** Takes only the fields and the loss. */
    public static Reference ofFields(Setting given, Source source, PrintWriter err) {
        return new Derivation(given, source, USUAL_TOLERANCE, err).fields();
    }

    /** The given configuration, completed for files that may lack some of the reference's columns. */
    public Configuration configuration(Setting given, Headers headers) {
        findings.values().stream()
                .flatMap(List::stream)
                .filter(Finding::guessed)
                .forEach(headers::requireLike);
        // A usual name is found anyway, and the later log may have another.
        Draft fitting = draft.without((monitor, key) -> findings.getOrDefault(monitor, List.of()).stream()
                .filter(finding -> headers.lack(finding) || finding.isUsualOutcome())
                .anyMatch(finding ->
                        finding.key().equals(key) || (finding.role() == Role.ID && key.equals(Keys.LABELS.name()))));
        Configuration configuration = Configuration.read(fitting.over(given).root());
        for (String monitor : findings.keySet()) {
            MonitorConfiguration own = configuration.monitor(monitor);
            String label = own.fields().named().get(Role.LABEL);
            // A label that the user named for the reference's sake must not stop a log that has only an outlook.
            if (label != null
                    && own.settings().labels() == null
                    && headers.lack(Role.LABEL, label)
                    && own.settings().withMetrics().anyMatch(MonitorSettings::hasOutlook)) {
                fitting.set(monitor, "fields." + Role.LABEL.key(), Fields.NONE, "");
            }
        }
        return Configuration.read(fitting.over(given).root());
    }

    /** The given configuration completed, as YAML with comments. {@code heading} is a list of paragraphs. */
    public String yaml(Setting given, List<String> heading) {
        draft.texts().forEach(Reference::requireWritable);
        List<String> paragraphs = new ArrayList<>(heading);
        paragraphs.addAll(backtests());
        warnings.forEach(warning -> paragraphs.add("Warning: " + warning));
        return YamlText.of(paragraphs, draft.over(given));
    }

    /** A configuration has no way to say that something which looks like a variable is none. */
    public static void requireWritable(String text) {
        if (ConfigurationFile.VARIABLE.matcher(text).find()) {
            throw new InputException("a configuration cannot hold " + UnusableRecord.quote(text)
                    + ", which would be read as a variable of the environment. Rename it in the data.");
        }
    }

    /** A sentence for each series. */
    public List<String> backtests() {
        return backtests.entrySet().stream()
                .map(each -> "Backtest of " + each.getKey().text() + " on the reference: " + each.getValue())
                .toList();
    }

    /** A sentence for each monitor whose rows are read otherwise than they would be without the reference. */
    public List<String> guesses() {
        List<String> sentences = new ArrayList<>();
        findings.forEach((monitor, found) -> {
            String guessed = found.stream()
                    .filter(Finding::guessed)
                    .map(finding -> "the "
                            + (finding.role() == null
                                    ? finding.key()
                                    : finding.role().key())
                            + (finding.value().equals(Fields.NONE)
                                    ? " has no column"
                                    : " is " + UnusableRecord.quote(finding.value()))
                            + (finding.key().equals(Keys.LOSS.name())
                                            && finding.value().equals(Keys.LOSS.byDefault())
                                    ? " (for quantities, give --loss absolute)"
                                    : ""))
                    .collect(Collectors.joining(", "));
            if (!guessed.isEmpty()) {
                sentences.add(monitor + ": By the reference's columns, " + guessed + ".");
            }
        });
        return sentences;
    }

    /** Each starts with its series' name. */
    public List<String> warnings() {
        return warnings;
    }

    /** Null if the reference has none for that series. Where its rows named no monitor, it stands for every monitor. */
    Contrast.@Nullable Side side(SeriesName series) {
        return sides.get(
                draft.isAsDefaults() ? SeriesName.of(Names.DEFAULT_MONITOR).under(series.metric()) : series);
    }
}
