package dev.ville.observe;

import dev.ville.observe.page.FleetPage;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/**
 * A process's HTTP server: metrics and health, and for the monitor its page and API. No thread waits for a client, and a
 * route hands any long work to a {@link Lane} of its own. So neither slow clients nor busy routes hold up the health routes.
 */
public final class HttpRoutes implements AutoCloseable {
    private static final int THREADS = 12;
    private static final Duration IDLE = Duration.ofSeconds(30);
    private static final int LARGEST_HEADERS = 32 << 10;

    /** The part of the heap that answers may hold while their clients read them. */
    private static final int SHARE_OF_ANSWERS = 16;

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<String, Consumer<Exchange>> readers = new ConcurrentHashMap<>();
    private final Map<String, Consumer<Exchange>> writers = new ConcurrentHashMap<>();
    private final Lane scrapes = new Lane("ville-scrape", 1);
    private final Lane statuses = new Lane("ville-statuses", 1);
    private final Lane views = new Lane("ville-page", 2);
    private final Outbox outbox;
    private final Server server;
    private final ServerConnector connector;
    private final String host;
    private final boolean loopback;
    private volatile BooleanSupplier ready = () -> false;

    /** Listens at once; port 0 takes a free one. */
    public HttpRoutes(String host, int port) throws IOException {
        this(host, port, IDLE, Runtime.getRuntime().maxMemory() / SHARE_OF_ANSWERS);
    }

    HttpRoutes(String host, int port, Duration idle, long roomForAnswers) throws IOException {
        this.host = host;
        var address = new InetSocketAddress(host, port);
        if (address.isUnresolved()) {
            throw new UnknownHostException("the host's name is unknown");
        }
        loopback = address.getAddress().isLoopbackAddress();
        outbox = new Outbox(roomForAnswers);
        var threads = new QueuedThreadPool(THREADS, 2);
        threads.setName("ville-http");
        server = new Server(threads);
        var http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setRequestHeaderSize(LARGEST_HEADERS);
        // A connection's cache would match a token with an earlier one, whatever their case.
        http.setHeaderCacheSize(0);
        connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(http));
        connector.setHost(address.getAddress().getHostAddress());
        connector.setPort(port);
        connector.setIdleTimeout(idle.toMillis());
        try {
            connector.open();
        } catch (IOException e) {
            throw e.getCause() instanceof IOException cause ? cause : e;
        }
        new JvmMemoryMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
        readers.put("/metrics", new MetricsRoute(registry.getPrometheusRegistry(), scrapes));
        readers.put("/health/live", exchange -> exchange.text(200, "live"));
        readers.put("/health/ready", exchange -> {
            boolean now = ready.getAsBoolean();
            exchange.text(now ? 200 : 503, now ? "ready" : "not ready");
        });
        server.addConnector(connector);
        server.setHandler(new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) {
                var exchange = new Exchange(request, response, callback, outbox);
                exchange.guarded(() -> route(exchange));
                return true;
            }
        });
        server.setErrorHandler((request, response, callback) -> {
            new Exchange(request, response, callback, outbox)
                    .text(response.getStatus(), HttpStatus.getMessage(response.getStatus()));
            return true;
        });
        LifeCycle.start(server);
    }

    public PrometheusMeterRegistry registry() {
        return registry;
    }

    public void readyWhen(BooleanSupplier condition) {
        ready = condition;
    }

    public void show(FleetPage page) {
        readers.putAll(new PageRoutes(page, views, statuses).byPath());
    }

    /** Adds a route for POST. It must not block. */
    public void accept(String path, Consumer<Exchange> route) {
        writers.put(path, route);
    }

    /** As it was given. */
    public String host() {
        return host;
    }

    /** Whether only this machine can connect. */
    public boolean isLoopback() {
        return loopback;
    }

    public String address() {
        return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + connector.getLocalPort() + "/";
    }

    private void route(Exchange exchange) {
        Request request = exchange.request();
        // A client that waits for its answer is not idle. Reads and writes still time out.
        request.addIdleTimeoutListener(timeout -> false);
        String path = Objects.toString(request.getHttpURI().getDecodedPath(), "");
        Consumer<Exchange> writer = writers.get(path);
        Consumer<Exchange> reader = readers.get(path);
        if (writer != null && request.getMethod().equals("POST")) {
            writer.accept(exchange);
        } else if (writer != null) {
            exchange.header("Allow", "POST").text(405, "This route takes only POST.");
        } else if (!request.getMethod().matches("GET|HEAD")) {
            exchange.header("Allow", "GET, HEAD").text(405, "This route is read-only.");
        } else if (reader == null) {
            exchange.text(404, "No such route. Try /metrics or /health/ready.");
        } else {
            reader.accept(exchange);
        }
    }

    @Override
    public void close() {
        LifeCycle.stop(server);
        List.of(scrapes, statuses, views).forEach(Lane::close);
        registry.close();
    }
}
