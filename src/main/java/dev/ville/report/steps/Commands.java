package dev.ville.report.steps;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Command lines that reach the samples of the monitor that somebody is looking at.
 *
 * @param files empty for a live monitor
 * @param flags each with its values: how the files were read, or where Kafka is
 * @param namesMonitor false where the files hold one monitor, or the flags choose it
 */
public record Commands(List<String> files, List<Flag> flags, boolean namesMonitor) {

    /** For a live monitor, with no word of where its Kafka is. */
    public static final Commands LIVE = new Commands(List.of(), List.of(), true);

    /** A switch has no value. */
    public record Flag(String name, @Nullable String value) {

        /** A value that looks like a flag must be joined to its own. */
        private Stream<String> words() {
            if (value == null) {
                return Stream.of(name);
            }
            return value.startsWith("-") ? Stream.of(name + "=" + value) : Stream.of(name, value);
        }
    }

    public boolean isLive() {
        return files.isEmpty();
    }

    /**
     * The command that says where a rise was.
     *
     * @param metric null to leave the choice to the command
     * @param from null for the monitor's last incident
     */
    String explain(String monitor, @Nullable String metric, @Nullable String from) {
        Stream<Flag> own = Stream.of(
                        new Flag("--monitor", namesMonitor ? monitor : null),
                        new Flag("--for-metric", metric),
                        new Flag("--from", from))
                .filter(flag -> flag.value() != null);
        return line("explain", files, own);
    }

    String export(String monitor, long posterior) {
        return line(
                "export",
                List.of(monitor),
                Stream.of(new Flag("--posterior", Long.toString(posterior)), new Flag("--output", "model.onnx")));
    }

    private String line(String command, List<String> operands, Stream<Flag> own) {
        List<String> options =
                Stream.concat(flags.stream(), own).flatMap(Flag::words).toList();
        boolean likeFlags = operands.stream().anyMatch(each -> each.startsWith("-") && each.length() > 1);
        List<List<String>> parts = likeFlags ? List.of(options, List.of("--"), operands) : List.of(operands, options);
        return Shell.line(
                Stream.concat(Stream.of("ville", command), parts.stream().flatMap(List::stream))
                        .toList());
    }
}
