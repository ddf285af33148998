package dev.ville.observe;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.exporter.httpserver.MetricsHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** A process's read-only HTTP server: metrics and health, and for the monitor its page and API. */
public final class HttpRoutes implements AutoCloseable {
    private static final int THREADS = 8;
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

    public MeterRegistry registry() {
        return registry;
    }

    public void readyWhen(BooleanSupplier condition) {
        ready = condition;
    }

    public void show(Fleet fleet) {
        routes.put("/", exchange -> reply(exchange, 200, "text/html; charset=utf-8", FleetPage.html(fleet.statuses())));
        routes.put(
                "/api/v1/monitors",
                exchange -> reply(exchange, 200, "application/json", FleetPage.json(fleet.statuses())));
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
        boolean head = exchange.getRequestMethod().equals("HEAD");
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
        exchange.sendResponseHeaders(status, head ? -1 : bytes.length);
        if (!head) {
            exchange.getResponseBody().write(bytes);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
        registry.close();
    }
}
