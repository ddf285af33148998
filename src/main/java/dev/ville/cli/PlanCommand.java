package dev.ville.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.bounds.LossRange;
import dev.ville.bounds.SeriesSettings;
import dev.ville.cli.text.StatusText;
import dev.ville.cli.text.Table;
import dev.ville.codec.Json;
import dev.ville.config.Configuration;
import dev.ville.config.Names;
import dev.ville.error.InputException;
import dev.ville.model.UnusableRecord;
import dev.ville.plan.Plan;
import dev.ville.report.Figures;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "plan", description = "Works out how many labels it takes to certify a threshold, and to see a rise.")
final class PlanCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Parameters(arity = "0..1", paramLabel = "MONITOR", description = "Use this monitor's settings.")
    private String monitor = Names.DEFAULT_MONITOR;

    @Option(
            names = "--risk",
            required = true,
            paramLabel = "RISK",
            description = "The model's true risk when it is healthy.")
    private double risk;

    @Option(
            names = {"--rise-to", "--rise"},
            paramLabel = "RISK",
            description = "The risk that it rises to (default: one and a half times the threshold).")
    private @Nullable Double riseTo;

    @Option(names = "--labels-per-day", paramLabel = "N", description = "Also give each figure as a time.")
    private @Nullable Double perDay;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (default) or json.")
    private Format format = Format.TEXT;

    @Override
    public void run() {
        Configuration configuration = ConfigurationOptions.read(command);
        if (!monitor.equals(Names.DEFAULT_MONITOR) && !configuration.monitors().containsKey(monitor)) {
            throw new InputException("the configuration has no monitor " + UnusableRecord.quote(monitor));
        }
        SeriesSettings settings = configuration.monitor(monitor).settings().series();
        double threshold = checkedThreshold(settings);
        double top = settings.range().max();
        double risen = riseTo == null ? Math.min(1.5 * threshold, (threshold + top) / 2) : riseTo;
        if (!(risen > threshold && risen <= top)) {
            throw new InputException("--rise-to is " + risen + ", but must lie above the threshold, " + threshold
                    + ", and be at most " + top + ". Only a rise past the threshold raises an alert.");
        }
        var plan = new Plan(settings, threshold, risk);
        Plan.Delay certify = plan.toCertify();
        Plan.Detection detection = plan.toSee(risen);
        OptionalLong window = plan.steadyWindow();
        PrintWriter out = command.commandLine().getOut();
        if (format != Format.TEXT) {
            ObjectNode result = Json.MAPPER
                    .createObjectNode()
                    .put("risk", risk)
                    .put("threshold", threshold)
                    .put("rise_to", risen)
                    .put("window", settings.window())
                    .put("delta", settings.delta())
                    .put("allowance", settings.effectiveAllowance())
                    .put("streams", plan.streams());
            put(result, "certify", certify);
            put(result, "spike", detection.spike());
            put(result, "burn", detection.burn());
            put(result, "breach", detection.breach());
            out.println(result.put("steady_window", window.isPresent() ? window.getAsLong() : null));
            return;
        }
        out.println("True risk " + Figures.exact(risk) + ", threshold " + Figures.exact(threshold) + ", window "
                + Figures.count(settings.window()) + ", allowance " + Figures.plain(settings.effectiveAllowance())
                + ". Labels needed:\n");
        var table = new Table("", "usually", "9 times in 10");
        String rise = " after a rise to " + Figures.plain(risen);
        add(table, "to be certified", certify, plan);
        add(table, "for a spike" + rise, detection.spike(), plan);
        add(table, "for a burn" + rise, detection.burn(), plan);
        add(table, "for a breach" + rise, detection.breach(), plan);
        out.println(table.text("  "));
        out.println(StatusText.wrapped(advice(window, settings.window())));
        out.println(StatusText.wrapped("From " + plan.streams() + " simulated streams of independent losses of 0 or "
                + Figures.plain(top) + "."));
    }

    private double checkedThreshold(SeriesSettings settings) {
        Double threshold = settings.threshold();
        if (threshold == null) {
            throw new InputException("a plan needs a --threshold");
        }
        if (settings.range() instanceof LossRange.Unbounded) {
            throw new InputException("a plan needs a bounded loss; set --clip or --max-loss");
        }
        if (!(risk >= 0 && risk < threshold)) {
            throw new InputException("--risk is " + risk + ", but must lie from 0 to under the threshold, " + threshold
                    + ". No number of labels certifies a model that is not under its threshold.");
        }
        if (settings.window() > Plan.LARGEST_WINDOW) {
            throw new InputException(
                    "a plan simulates a --window of " + Figures.count(Plan.LARGEST_WINDOW) + " at most");
        }
        if (perDay != null && !(perDay > 0)) {
            throw new InputException("--labels-per-day is " + perDay + ", but must be positive");
        }
        return threshold;
    }

    private static String advice(OptionalLong steady, int window) {
        if (steady.isEmpty()) {
            return "The risk is too close to the threshold for any window to keep it certified.";
        }
        String needed = Long.toString(steady.getAsLong());
        return steady.getAsLong() <= window
                ? "The window is large enough: from --window " + needed
                        + " up, a healthy model stays certified 99% of the time."
                : "The window is too small to keep a healthy model certified 99% of the time. Raise the threshold, or use --window "
                        + needed + ", which makes a breach slower.";
    }

    private void add(Table table, String what, Plan.Delay delay, Plan plan) {
        table.add(what, text(delay.median(), plan), text(delay.ninetieth(), plan));
    }

    private String text(@Nullable Long labels, Plan plan) {
        if (labels == null) {
            return "over " + Figures.count(plan.watched());
        }
        return Figures.count(labels)
                + (perDay == null
                        ? ""
                        : " (" + Figures.duration(Duration.ofSeconds(Math.round((double) labels / perDay * 86_400)))
                                + ")");
    }

    private static void put(ObjectNode result, String name, Plan.Delay delay) {
        result.putObject(name).put("median", delay.median()).put("p90", delay.ninetieth());
    }
}
