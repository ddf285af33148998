package dev.ville.observe;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.ville.observe.page.FleetPage;
import dev.ville.report.SeriesName;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.exporter.httpserver.MetricsHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.math.NumberUtils;

/** A process's read-only HTTP server: metrics and health, and for the monitor its page and API. */
public final class HttpRoutes implements AutoCloseable {
    private static final int THREADS = 8;
    private static final long CHUNKED = 0;
    private static final String JSON = "application/json";
    private static final String TEXT = "text/plain; charset=utf-8";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<String, HttpHandler> routes = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    private final HttpServer server;
    private final String host;
    private volatile BooleanSupplier ready = () -> false;

    /** Listens at once; port 0 takes a free one. */
    public HttpRoutes(String host, int port) throws IOException {
        this.host = host;
        var address = new InetSocketAddress(host, port);
        if (address.isUnresolved()) {
            throw new UnknownHostException("the host's name is unknown");
        }
        server = HttpServer.create(address, 0);
        new JvmMemoryMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
        routes.put("/metrics", new MetricsHandler(registry.getPrometheusRegistry()));
        routes.put("/health/live", exchange -> reply(exchange, 200, TEXT, "live\n"));
        routes.put("/health/ready", exchange -> {
            boolean now = ready.getAsBoolean();
            reply(exchange, now ? 200 : 503, TEXT, now ? "ready\n" : "not ready\n");
        });
        server.createContext("/", this::route);
        server.setExecutor(threads);
        server.start();
    }

    public PrometheusMeterRegistry registry() {
        return registry;
    }

    public void readyWhen(BooleanSupplier condition) {
        ready = condition;
    }

    public void show(FleetPage page) {
        routes.put("/", exchange -> reply(exchange, 200, "text/html; charset=utf-8", page.html()));
        routes.put("/api/v1/monitors", exchange -> statuses(exchange, page));
        routes.put("/page/fleet", exchange -> {
            Map<String, String> query = query(exchange);
            int rows = Math.max(0, NumberUtils.toInt(query.get("rows"), FleetPage.USUAL_ROWS));
            reply(
                    exchange,
                    200,
                    JSON,
                    page.fleet(
                                    query.getOrDefault("text", ""),
                                    query.getOrDefault("verdict", ""),
                                    query.getOrDefault("state", ""),
                                    rows)
                            .toString());
        });
        routes.put("/page/series", exchange -> {
            Map<String, String> query = query(exchange);
            var name = new SeriesName(
                    query.getOrDefault("monitor", ""),
                    query.get("segment"),
                    null,
                    query.get("version"),
                    query.get("metric"));
            reply(exchange, 200, JSON, page.series(name).map(Object::toString).orElse("null"));
        });
    }

    private static void statuses(HttpExchange exchange, FleetPage page) throws IOException {
        if (!page.awaitCurrent()) {
            reply(
                    exchange,
                    503,
                    TEXT,
                    "This instance has not been able to read the monitors' status from Kafka lately.\n");
            return;
        }
        if (page.isPartial()) {
            exchange.getResponseHeaders().set("Ville-Partial", "true");
        }
        if (begin(exchange, 200, JSON, CHUNKED)) {
            page.writeStatuses(exchange.getResponseBody());
        }
    }

    /** The server has refused a request whose escapes are malformed. */
    private static Map<String, String> query(HttpExchange exchange) {
        Map<String, String> query = new HashMap<>();
        for (String pair :
                Objects.toString(exchange.getRequestURI().getRawQuery(), "").split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (sides.length == 2) {
                query.put(sides[0], URLDecoder.decode(sides[1], StandardCharsets.UTF_8));
            }
        }
        return query;
    }

    public String address() {
        return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + server.getAddress().getPort() + "/";
    }

    private void route(HttpExchange exchange) throws IOException {
        try (exchange) {
            HttpHandler handler = routes.get(exchange.getRequestURI().getPath());
            if (!exchange.getRequestMethod().matches("GET|HEAD")) {
                exchange.getResponseHeaders().set("Allow", "GET, HEAD");
                reply(exchange, 405, TEXT, "Ville's routes are read-only.\n");
            } else if (handler == null) {
                reply(exchange, 404, TEXT, "No such route. Try /metrics or /health/ready.\n");
            } else {
                handler.handle(exchange);
            }
        }
    }

    private static void reply(HttpExchange exchange, int status, String type, String body) throws IOException {
        byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
        if (begin(exchange, status, type, bytes.length)) {
            exchange.getResponseBody().write(bytes);
        }
    }

    /** Sends the headers, and returns whether a body is to follow. */
    private static boolean begin(HttpExchange exchange, int status, String type, long length) throws IOException {
        boolean head = exchange.getRequestMethod().equals("HEAD");
        exchange.getResponseHeaders().set("Cache-Control", "no-store");
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
        exchange.sendResponseHeaders(status, head ? -1 : length);
        return !head;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
        registry.close();
    }
}
