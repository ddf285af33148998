package dev.ville.observe;

import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.ExpositionFormatWriter;
import io.prometheus.metrics.expositionformats.PrometheusProtobufWriter;
import io.prometheus.metrics.model.registry.MetricNameFilter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.registry.PrometheusScrapeRequest;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.commons.lang3.ArrayUtils;

/**
 * The body of one scrape, put together from batches of series. A format wants each metric's series in one run, while a fleet
 * gives them monitor by monitor. So each batch is written at once, metric by metric, and its pieces wait compressed.
 *
 * <p>It is the request that collectors are given, so that a large one can {@link #add} batches in place of returning them.
 */
final class Exposition implements PrometheusScrapeRequest {
    /**
     * What a client has asked for.
     *
     * @param names of the metrics that it wants; empty for all
     * @param readable whether a binary format is to be spelled out as text
     */
    record Form(ExpositionFormatWriter writer, EscapingScheme escaping, List<String> names, boolean readable) {}

    private final Form form;
    private final Predicate<String> wanted;

    /** What the format writes after the last metric. */
    private final byte[] end;

    private final Map<String, Deque<Packed>> piecesByMetric = new TreeMap<>();

    private Exposition(Form form) throws IOException {
        this.form = form;
        wanted = MetricNameFilter.builder().nameMustBeEqualTo(form.names()).build();
        end = written(MetricSnapshots.of());
    }

    static Packed of(PrometheusRegistry registry, Form form) throws IOException {
        var exposition = new Exposition(form);
        exposition.add(registry.scrape(exposition));
        return Packed.of(exposition::drainTo);
    }

    void add(MetricSnapshots batch) {
        try {
            for (MetricSnapshot metric : batch) {
                if (wanted.test(metric.getMetadata().getPrometheusName())) {
                    add(metric);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** In text, only a metric's first piece keeps its help and its type. In Protobuf each piece is a message that has them. */
    private void add(MetricSnapshot metric) throws IOException {
        Deque<Packed> pieces =
                piecesByMetric.computeIfAbsent(metric.getMetadata().getPrometheusName(), unused -> new ArrayDeque<>());
        byte[] bytes = written(MetricSnapshots.of(metric));
        int last = bytes.length - end.length;
        int first =
                pieces.isEmpty() || form.writer() instanceof PrometheusProtobufWriter ? 0 : afterComments(bytes, last);
        pieces.add(Packed.of(out -> out.write(bytes, first, last - first)));
    }

    private byte[] written(MetricSnapshots metrics) throws IOException {
        if (form.readable()) {
            return form.writer().toDebugString(metrics, form.escaping()).getBytes(StandardCharsets.UTF_8);
        }
        var out = new ByteArrayOutputStream();
        form.writer().write(out, metrics, form.escaping());
        return out.toByteArray();
    }

    private static int afterComments(byte[] text, int last) {
        int at = 0;
        while (at < last && text[at] == '#') {
            at = ArrayUtils.indexOf(text, (byte) '\n', at) + 1;
        }
        return at;
    }

    private void drainTo(OutputStream out) throws IOException {
        for (Deque<Packed> pieces : piecesByMetric.values()) {
            while (!pieces.isEmpty()) {
                try (InputStream in = pieces.remove().inflated()) {
                    in.transferTo(out);
                }
            }
        }
        out.write(end);
    }

    @Override
    public String getRequestPath() {
        return "/metrics";
    }

    @Override
    public String[] getParameterValues(String name) {
        return new String[0];
    }
}
