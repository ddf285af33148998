package dev.ville.report;

import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A monitor's own series, or that of one of its segments, models or versions. At most one of those three is named.
 *
 * @param metric null under the monitor's own loss, even if that is its first metric's
 */
public record SeriesName(
        String monitor,
        @Nullable String segment,
        @Nullable String model,
        @Nullable String version,
        @Nullable String metric) {
    public static SeriesName of(String monitor) {
        return new SeriesName(monitor, null, null, null, null);
    }

    public SeriesName ofSegment(@Nullable String name) {
        return new SeriesName(monitor, name, null, null, metric);
    }

    public SeriesName ofModel(@Nullable String name) {
        return new SeriesName(monitor, null, name, null, metric);
    }

    public SeriesName ofVersion(@Nullable String name) {
        return new SeriesName(monitor, null, null, name, metric);
    }

    /** The same samples under another metric; with null, under the monitor's own loss. */
    public SeriesName under(@Nullable String otherMetric) {
        return new SeriesName(monitor, segment, model, version, otherMetric);
    }

    /** Whether it is the monitor's own series. */
    public boolean isWhole() {
        return isOfAllSamples() && metric == null;
    }

    /** Whether it is that, or a further metric's. */
    public boolean isOfAllSamples() {
        return segment == null && model == null && version == null;
    }

    /** For people. */
    public String text() {
        return isWhole()
                ? monitor
                : Stream.of(
                                segment,
                                model == null ? null : "model " + model,
                                version == null ? null : "version " + version,
                                metric)
                        .filter(Objects::nonNull)
                        .collect(Collectors.joining(", ", monitor + " [", "]"));
    }
}
