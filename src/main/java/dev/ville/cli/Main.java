package dev.ville.cli;

import dev.ville.config.Names;
import dev.ville.error.Failure;
import dev.ville.error.FormatException;
import dev.ville.error.InputException;
import dev.ville.input.payload.RegistryUnavailable;
import dev.ville.kafka.client.KafkaFailure;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code ville} command. */
@Command(
        name = "ville",
        description = "Bounds a model's true risk after every labelled sample, and alerts when it is too high.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpAutoWidth = true,
        subcommands = {
            DemoCommand.class,
            ServeCommand.class,
            TrainCommand.class,
            InitCommand.class,
            ReplayCommand.class,
            ExplainCommand.class,
            SendCommand.class,
            StatusCommand.class,
            CheckCommand.class,
            ApplyCommand.class,
            PlanCommand.class,
            CertifyCommand.class,
            ExportCommand.class,
            ResetCommand.class,
            DeleteCommand.class
        })
public final class Main {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int BAD_INPUT = 2;
    static final int GATE_CLOSED = 3;

    private static final String VERBOSE = "--verbose";

    @Option(
            names = VERBOSE,
            scope = ScopeType.INHERIT,
            order = 1000,
            description = "Also show Kafka's logs, and stack traces.")
    boolean verbose;

    public static void main(String[] args) {
        // Loggers read their levels once, before the arguments are parsed.
        Logs.configure(Arrays.asList(args).contains(VERBOSE));
        System.exit(run(writer(FileDescriptor.out), writer(FileDescriptor.err), args));
    }

    /** Runs a command, and returns its exit status. */
    public static int run(PrintWriter out, PrintWriter err, String... args) {
        var main = new Main();
        var commands = new CommandLine(main);
        commands.getSubcommands().values().forEach(command -> ConfigurationOptions.addTo(command.getCommandSpec()));
        try {
            return commands.setOut(out)
                    .setErr(err)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setExpandAtFiles(false)
                    .setParameterExceptionHandler((e, unused) -> explainUsage(e, args.length == 0))
                    .setExecutionExceptionHandler((e, command, unused) -> main.explain(e, err))
                    .execute(args);
        } finally {
            out.flush();
            err.flush();
        }
    }

    private static int explainUsage(ParameterException e, boolean bare) {
        CommandLine command = e.getCommandLine();
        PrintWriter err = command.getErr();
        if (bare) {
            command.usage(err);
        } else {
            err.println("ville: " + e.getMessage());
            if (e instanceof UnmatchedArgumentException unmatched
                    && !unmatched.getUnmatched().isEmpty()) {
                Set<String> known = unmatched.isUnknownOption()
                        ? command.getCommandSpec().optionsMap().keySet()
                        : command.getSubcommands().keySet();
                if (!known.isEmpty()) {
                    String name = unmatched.getUnmatched().get(0).replaceFirst("=.*", "");
                    err.println("Did you mean '" + Names.nearest(name, known) + "'?");
                }
            }
            err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        }
        return BAD_INPUT;
    }

    private int explain(Exception e, PrintWriter err) {
        boolean foreseen = e instanceof InputException
                || e instanceof KafkaFailure
                || e instanceof FormatException
                || e instanceof Failure
                || e instanceof RegistryUnavailable
                || e instanceof KafkaException;
        err.println("ville: "
                + (foreseen ? e.getMessage() : "this is a fault in Ville; please report it with what follows."));
        if (verbose || !foreseen) {
            e.printStackTrace(err);
        }
        return e instanceof InputException ? BAD_INPUT : FAILED;
    }

    private static PrintWriter writer(FileDescriptor descriptor) {
        return new PrintWriter(
                new BufferedWriter(
                        new OutputStreamWriter(new FileOutputStream(descriptor), StandardCharsets.UTF_8), 1 << 16),
                descriptor == FileDescriptor.err);
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "ville " + Objects.toString(Main.class.getPackage().getImplementationVersion(), "(unpackaged)")
            };
        }
    }
}
