package dev.ville.cli;

import dev.ville.bounds.Inequality;
import dev.ville.bounds.LossRange;
import dev.ville.certify.Certifier;
import dev.ville.certify.CertifyData;
import dev.ville.certify.DataSet;
import dev.ville.certify.Labelled;
import dev.ville.cli.text.CertifyText;
import dev.ville.codec.CertifiedFormat;
import dev.ville.config.Configuration;
import dev.ville.config.Keys;
import dev.ville.config.MonitorSettings;
import dev.ville.config.Names;
import dev.ville.config.Setting;
import dev.ville.engine.training.Trainer;
import dev.ville.error.Failure;
import dev.ville.error.InputException;
import dev.ville.input.file.FileSource;
import dev.ville.model.loss.RegressionLoss;
import dev.ville.model.posterior.FeatureEncoder.Scale;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.RecipeKey;
import dev.ville.onnx.OnnxModel;
import dev.ville.report.result.Certified;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "certify",
        description = "Trains on a data set by minimising a bound, and prints the certificate.",
        modelTransformer = CertifyCommand.RecipeOptions.class)
final class CertifyCommand implements Runnable {
    private static final double USUAL_PRIOR_FRACTION = 0.5;
    private static final String PAPER_STEPS = "10000";
    private static final String PAPER_NETWORK_ALPHA = "250";

    @Spec
    private CommandSpec command;

    @Parameters(paramLabel = "FILE", description = "A file or a folder that replay reads, or an idx or LIBSVM file.")
    private String file;

    @Option(
            names = "--labels",
            paramLabel = "FILE",
            description = "The labels, if apart: joined by id, or for idx by place.")
    private @Nullable String labels;

    @Option(names = "--test", paramLabel = "FILE", description = "Rows to test on.")
    private @Nullable String test;

    @Option(names = "--test-labels", paramLabel = "FILE", description = "Their labels, if apart.")
    private @Nullable String testLabels;

    @Option(names = "--test-fraction", paramLabel = "PART", description = "Set this part of the rows aside to test on.")
    private double testFraction;

    @Option(
            names = "--prior-fraction",
            paramLabel = "PART",
            description = "The part of the training rows that the prior learns from (default: 0, a data-free prior;"
                    + " 0.5 for standard scaling, use-served and regression).")
    private @Nullable Double priorFraction;

    @Option(
            names = "--scale",
            paramLabel = "KIND",
            description = "standard, unit-norm or none (default: standard under a learned prior, but unit-norm for idx"
                    + " files and under a data-free prior).")
    private @Nullable String scale;

    @Option(names = "--drop", paramLabel = "COLUMN", split = ",", description = "Columns that are no features.")
    private List<String> dropped = new ArrayList<>();

    @Option(
            names = "--group",
            paramLabel = "FIELD",
            description = "Rows with one value of this field, such as a visit, count as one sample.")
    private @Nullable String group;

    @Option(
            names = "--keep-order",
            description = "Give the prior the first rows and the test the last, not random ones.")
    private boolean keepOrder;

    @Option(names = "--paper", description = "Follow the recipe of Viallard, Haddouche, Simsekli and Guedj's tables.")
    private boolean paper;

    @Option(names = "--draw", description = "Certify one draw from the posterior, and write those fixed weights.")
    private boolean draw;

    @Option(names = "--seed", paramLabel = "N", description = "Decides the split and every draw (default: 0).")
    private long seed;

    @Mixin
    private ModelFile output;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (default) or json.")
    private Format format = Format.TEXT;

    @Mixin
    private FileOptions files;

    /** Adds a flag for each key of a recipe. */
    static final class RecipeOptions implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec spec) {
            for (RecipeKey key : RecipeKey.values()) {
                spec.addOption(OptionSpec.builder("--" + key.label())
                        .paramLabel("VALUE")
                        .arity(key == RecipeKey.USE_SERVED ? "0..1" : "1")
                        .fallbackValue("true")
                        .description(key.help())
                        .type(String.class)
                        .order(100)
                        .build());
            }
            return spec;
        }
    }

    @Override
    public void run() {
        checkOptions();
        Configuration configuration = ConfigurationOptions.read(command, base(), recipeFlags());
        Certifier certifier = certifier(
                configuration.monitor(files.monitor(Names.DEFAULT_MONITOR)).settings());
        var data = new CertifyData(
                configuration, files, dropped, group, command.commandLine().getErr());
        Certified result;
        try {
            result = certify(data, certifier);
        } catch (OutOfMemoryError e) {
            throw new Failure("the data and the model do not fit in memory; give Java more, as in JAVA_OPTS=-Xmx8g", e);
        }
        if (!Double.isFinite(result.bound())) {
            throw new InputException(FileSource.name(file) + ": the bound is not finite. Scale the features.");
        }
        String sentence = CertifyText.sentence(result);
        command.commandLine()
                .getOut()
                .print(
                        format == Format.TEXT
                                ? CertifyText.of(result)
                                : new String(CertifiedFormat.summary(result, sentence), StandardCharsets.UTF_8) + "\n");
        if (format != Format.TEXT) {
            // A script that reads only the bound would otherwise hide them.
            result.caveats()
                    .warnings()
                    .forEach(warning -> command.commandLine().getErr().println("Warning: " + warning));
        }
        output.write(
                () -> CertifiedFormat.whole(result, sentence),
                doubles -> OnnxModel.of(result, sentence, data.respellings().warnings(result.model()), doubles),
                command.commandLine().getErr());
    }

    private Certified certify(CertifyData data, Certifier certifier) {
        PrintWriter err = command.commandLine().getErr();

        Labelled rows = data.training(file, labels);
        Labelled testRows = test == null ? Labelled.NONE : data.test(test, testLabels);
        Wiring.startBackend();
        try (var progress = new CertifyProgress(err, files.showsProgress())) {
            return certifier.certify(rows, testRows, progress, err::println);
        } catch (Trainer.Skipped e) {
            throw new InputException(FileSource.name(file) + ": " + e.getMessage() + ".", e);
        }
    }

    /** Finds mistakes before any slow work starts. */
    private void checkOptions() {
        Stream.of(file, labels, test, testLabels).filter(Objects::nonNull).forEach(FileOptions::requireReadable);
        requirePart("--test-fraction", testFraction);
        requirePart("--prior-fraction", Objects.requireNonNullElse(priorFraction, 0.0));
        if (test != null && testFraction > 0) {
            throw new InputException("give --test or --test-fraction, not both");
        }
        if (group != null && group.isBlank()) {
            throw new InputException("--group needs the name of a field");
        }
        if (test == null && testLabels != null) {
            throw new InputException("--test-labels needs --test");
        }
        output.check();
    }

    private static void requirePart(String flag, double part) {
        if (!(part >= 0 && part < 1)) {
            throw new InputException(flag + " must be at least 0 and under 1, not " + part);
        }
    }

    private Certifier certifier(MonitorSettings settings) {
        Recipe recipe = (settings.trainer() == null
                        ? Recipe.DEFAULTS
                        : settings.trainer().recipe())
                .completed(settings.loss());
        Scale named = scale == null
                ? null
                : Arrays.stream(Scale.values())
                        .filter(each -> each.label().equalsIgnoreCase(scale))
                        .findFirst()
                        .orElseThrow(() ->
                                new InputException("--scale must be standard, unit-norm or none, not '" + scale + "'"));
        boolean wantsPrior = named == Scale.STANDARD
                || recipe.needsLearnedPrior()
                || recipe.usesServed()
                || settings.loss().unlimited() instanceof RegressionLoss;
        double forPrior = Objects.requireNonNullElse(priorFraction, wantsPrior ? USUAL_PRIOR_FRACTION : 0);
        if (forPrior == 0 && named == Scale.STANDARD) {
            throw new InputException("--scale standard learns from the prior's rows, and --prior-fraction is 0; raise"
                    + " it, or use --scale unit-norm");
        }
        if (forPrior == 0 && recipe.needsLearnedPrior()) {
            throw new InputException(
                    "under the bound " + recipe.text(RecipeKey.BOUND) + " a dirac posterior is one of the"
                            + " prior's own models, so it needs a --prior-fraction above 0");
        }
        if (recipe.bound() == Inequality.GRADIENT_LIPSCHITZ && test == null && testFraction == 0) {
            throw new InputException(
                    "the bound gradient-lipschitz needs held-out rows: give --test or --test-fraction");
        }
        if (draw && (recipe.law() != Recipe.Law.GAUSSIAN || recipe.bound() != Inequality.CERTIFICATE)) {
            throw new InputException(
                    "--draw needs a gaussian posterior and the bound certificate, which are the defaults");
        }
        if (draw && settings.limitedLoss().range() instanceof LossRange.Unbounded) {
            throw new InputException(
                    "--draw needs a bounded loss, since an rms-limit promises nothing of one draw; set clip");
        }
        boolean rowByRow = forPrior == 0 || paper || CertifyData.kindOf(file) == DataSet.Kind.IDX;
        return new Certifier(
                settings.loss(),
                settings.series().delta(),
                recipe,
                Objects.requireNonNullElse(named, rowByRow ? Scale.UNIT_NORM : Scale.STANDARD),
                paper,
                forPrior,
                testFraction,
                !keepOrder,
                seed,
                draw);
    }

    /** What the configuration and the flags may override. */
    private Setting base() {
        Setting base = ConfigurationOptions.base(labels == null ? List.of() : List.of(labels));
        if (!paper) {
            return base;
        }
        base = base.overlaid(Keys.LOSS.set("--paper", "margin"))
                .overlaid(trainerKey("--paper", RecipeKey.OPTIMISER, "cocob"))
                .overlaid(trainerKey("--paper", RecipeKey.STEPS, PAPER_STEPS))
                .overlaid(trainerKey("--paper", RecipeKey.PRIOR_STEPS, PAPER_STEPS));
        return "mlp".equalsIgnoreCase(flag(RecipeKey.MODEL))
                ? base.overlaid(Keys.ALPHA.set("--paper", PAPER_NETWORK_ALPHA))
                : base;
    }

    /** A monitor's features are read only if it has a trainer, so there is one even without a flag. */
    private Setting recipeFlags() {
        Setting trainer = Setting.section("certify", Map.of("trainer", Setting.section("certify", Map.of())));
        Setting flags = Setting.section("certify", Map.of("defaults", trainer));
        for (RecipeKey key : RecipeKey.values()) {
            String value = flag(key);
            flags = value == null ? flags : flags.overlaid(trainerKey("--" + key.label(), key, value));
        }
        return flags;
    }

    private static Setting trainerKey(String place, RecipeKey key, String value) {
        return Objects.requireNonNull(Keys.RECIPE.get(key)).set(place, value);
    }

    private @Nullable String flag(RecipeKey key) {
        return command.commandLine().getParseResult().matchedOptionValue("--" + key.label(), null);
    }
}
