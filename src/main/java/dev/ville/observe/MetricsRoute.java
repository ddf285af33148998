package dev.ville.observe;

import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.ExpositionFormatWriter;
import io.prometheus.metrics.expositionformats.ExpositionFormats;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.List;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.util.Fields;

/**
 * Answers a scrape in the format that it asks for. The Prometheus client's own handler would hold all series at once, for
 * each scrape.
 */
final class MetricsRoute implements Consumer<Exchange> {
    private final ExpositionFormats formats = ExpositionFormats.init();
    private final PrometheusRegistry registry;
    private final Lane lane;

    MetricsRoute(PrometheusRegistry registry, Lane lane) {
        this.registry = registry;
        this.lane = lane;
    }

    @Override
    public void accept(Exchange exchange) {
        Fields query = exchange.query();
        String accept = exchange.request().getHeaders().get(HttpHeader.ACCEPT);
        // The client library's way to look at a format in a browser.
        String debug = query.getValue("debug");
        ExpositionFormatWriter writer = debug == null
                ? formats.findWriter(accept)
                : switch (debug) {
                    case "text" -> formats.getPrometheusTextFormatWriter();
                    case "openmetrics" -> formats.getOpenMetricsTextFormatWriter();
                    case "prometheus-protobuf" -> formats.getPrometheusProtobufWriter();
                    default -> null;
                };
        if (writer == null) {
            exchange.text(400, "debug must be text, openmetrics or prometheus-protobuf.");
            return;
        }
        var form = new Exposition.Form(
                writer, EscapingScheme.fromAcceptHeader(accept), query.getValuesOrEmpty("name[]"), debug != null);
        lane.answer(exchange, form, () -> {
            Packed body = Exposition.of(registry, form);
            return client -> client.reply(
                    form.readable() ? Exchange.TEXT : writer.getContentType(),
                    body,
                    takesGzip(client.request().getHeaders()));
        });
    }

    private static boolean takesGzip(HttpFields headers) {
        List<String> encodings = headers.getQualityCSV(HttpHeader.ACCEPT_ENCODING);
        return encodings.stream().anyMatch("gzip"::equalsIgnoreCase);
    }
}
