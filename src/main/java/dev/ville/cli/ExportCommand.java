package dev.ville.cli;

import dev.ville.codec.ExportFormat;
import dev.ville.codec.PosteriorFormat;
import dev.ville.codec.PosteriorParts;
import dev.ville.engine.training.Candidate;
import dev.ville.error.FormatException;
import dev.ville.error.InputException;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.Statuses;
import dev.ville.kafka.client.TopicReader;
import dev.ville.onnx.OnnxModel;
import dev.ville.report.Advice;
import dev.ville.report.BoundRecord;
import dev.ville.report.PosteriorReport;
import dev.ville.state.HeapStore;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "export", description = "Writes a posterior as JSON or ONNX, with its certificate and provenance.")
final class ExportCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Parameters(paramLabel = "MONITOR")
    private String monitor;

    @Option(names = "--posterior", paramLabel = "VERSION", description = "Which one (default: the newest active).")
    private @Nullable Long version;

    @Mixin
    private ModelFile output;

    @Option(names = "--format", hidden = true)
    Format format = Format.JSON;

    @Mixin
    private BrokerOptions broker;

    @Override
    public void run() {
        output.check();
        try (var cluster = broker.connect(ConfigurationOptions.read(command));
                var statuses = new Statuses(cluster)) {
            BoundRecord record = statuses.bound(monitor);
            Optional<PosteriorReport> live = record.posteriors().stream()
                    .filter(posterior -> version == null || posterior.version() == version)
                    .findFirst();
            long wanted = live.map(PosteriorReport::version)
                    .or(() -> Optional.ofNullable(version))
                    .orElseThrow(() -> new InputException(monitor + " has no posterior yet. It needs a 'trainer' in the"
                            + " monitor's configuration, a running 'ville train', and enough labelled samples."));
            write(find(cluster, wanted, live), live.orElse(null));
            live.filter(posterior -> !posterior.trial().recommended())
                    .ifPresent(posterior -> command.commandLine()
                            .getErr()
                            .println("Warning: " + Advice.of(posterior, record.lossName())));
        }
    }

    /** The monitor takes the first sound result of a job. */
    private Candidate find(Cluster cluster, long wanted, Optional<PosteriorReport> live) {
        List<Candidate> results = new ArrayList<>();
        var parts = new PosteriorParts(new HeapStore(new HashMap<>()));
        try (var reader = new TopicReader(cluster, cluster.topics().posteriors())) {
            reader.drain((key, bytes) -> {
                if (monitor.equals(key)) {
                    parse(parts, bytes)
                            .filter(candidate -> candidate.posterior().version() == wanted)
                            .ifPresent(results::add);
                }
            });
        }
        return results.stream()
                .filter(candidate -> live.isEmpty()
                        || live.get().kl() == candidate.posterior().kl())
                .findFirst()
                .orElseThrow(() -> new InputException(
                        cluster.topics().posteriors() + " holds no posterior " + wanted + " of " + monitor));
    }

    private static Optional<Candidate> parse(PosteriorParts parts, byte[] bytes) {
        try {
            return parts.add(bytes).map(PosteriorFormat::read);
        } catch (FormatException e) {
            // The monitor has rejected this record, and said why.
            return Optional.empty();
        }
    }

    private void write(Candidate candidate, @Nullable PosteriorReport live) {
        if (!output.isGiven()) {
            command.commandLine().getOut().print(ExportFormat.write(candidate, live));
        }
        output.write(
                () -> ExportFormat.write(candidate, live).getBytes(StandardCharsets.UTF_8),
                doubles -> OnnxModel.of(candidate, live, doubles),
                command.commandLine().getErr());
    }
}
