package dev.ville.observe;

import dev.ville.observe.page.FleetPage;
import dev.ville.report.SeriesName;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.lang3.math.NumberUtils;
import org.eclipse.jetty.util.Fields;

/** The page, what its script asks for, and the API of statuses. */
record PageRoutes(FleetPage page, Lane views, Lane statuses) {
    Map<String, Consumer<Exchange>> byPath() {
        return Map.of(
                "/", view("text/html; charset=utf-8", query -> page.html()),
                "/page/fleet", view(Exchange.JSON, this::fleet),
                "/page/series", view(Exchange.JSON, this::series),
                "/api/v1/monitors", exchange -> statuses.answer(exchange, page, this::allStatuses));
    }

    private Consumer<Exchange> view(String type, Function<Fields, String> content) {
        return exchange -> {
            Fields query = exchange.query();
            views.answer(exchange, exchange.request().getHttpURI().getPathQuery(), () -> {
                String body = content.apply(query);
                return client -> client.reply(200, type, body);
            });
        };
    }

    private String fleet(Fields query) {
        int rows = Math.max(0, NumberUtils.toInt(query.getValue("rows"), FleetPage.USUAL_ROWS));
        return page.fleet(word(query, "text"), word(query, "verdict"), word(query, "state"), rows)
                .toString();
    }

    private String series(Fields query) {
        var name = new SeriesName(
                word(query, "monitor"),
                query.getValue("segment"),
                null,
                query.getValue("version"),
                query.getValue("metric"));
        return page.series(name).map(Object::toString).orElse("null");
    }

    private static String word(Fields query, String name) {
        return Objects.toString(query.getValue(name), "");
    }

    private Lane.Answer allStatuses() throws IOException {
        if (!page.awaitCurrent()) {
            return client ->
                    client.text(503, "This instance has not been able to read the monitors' status from Kafka lately.");
        }
        Packed body = Packed.of(page::writeStatuses);
        boolean partial = page.isPartial();
        return client -> (partial ? client.header("Ville-Partial", "true") : client).reply(Exchange.JSON, body, false);
    }
}
