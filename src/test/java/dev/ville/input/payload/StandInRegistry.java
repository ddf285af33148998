package dev.ville.input.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** The reading half of a schema registry's REST API on loopback, and the records that its producers would write. */
public final class StandInRegistry implements AutoCloseable {
    private record Answer(int status, String body) {}

    private static final Answer NOT_FOUND = new Answer(404, "{\"error_code\":40403,\"message\":\"Schema not found\"}");

    private final HttpServer server;
    private final Map<String, String> schemas = new ConcurrentHashMap<>();
    private final Map<String, Integer> avroIds = new ConcurrentHashMap<>();

    /** Above 255, so that an id's byte order matters. */
    private final AtomicInteger lastId = new AtomicInteger(300);

    private final AtomicInteger requests = new AtomicInteger();
    private volatile Answer fault;
    private volatile String authorization;

    public StandInRegistry() {
        this(null);
    }

    /** With {@code tls}, it speaks https. */
    StandInRegistry(SSLContext tls) {
        try {
            var address = new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0);
            server = tls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
            if (server instanceof HttpsServer secure) {
                secure.setHttpsConfigurator(new HttpsConfigurator(tls));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::serve);
        server.start();
    }

    public URI url() {
        return URI.create((server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort());
    }

    /**
     * Registers a schema, and gives its id.
     *
     * @param type {@code AVRO}, {@code JSON} or {@code PROTOBUF}
     * @param references subjects, each meant in its version 1
     */
    public int register(String type, String schema, String... references) {
        int id = lastId.incrementAndGet();
        schemas.put("/schemas/ids/" + id, describe(type, schema, references));
        return id;
    }

    /** Registers version 1 of a subject, for Avro schemas to refer to. */
    public void subject(String subject, String schema, String... references) {
        schemas.put("/subjects/" + subject + "/versions/1", describe("AVRO", schema, references));
    }

    /** A framed record of a value that is given in Avro's JSON encoding. Its schema is registered on first use. */
    public byte[] avro(String schema, String value) {
        return frame(avroIds.computeIfAbsent(schema, text -> register("AVRO", text)), avroBody(schema, value));
    }

    public static byte[] frame(int id, byte[] body) {
        return ByteBuffer.allocate(5 + body.length)
                .put((byte) 0)
                .putInt(id)
                .put(body)
                .array();
    }

    /** Avro's own writer makes the bytes, so that they check Ville's reader. */
    public static byte[] avroBody(String schema, String value) {
        Schema parsed = new Schema.Parser().parse(schema);
        var bytes = new ByteArrayOutputStream();
        try {
            Object datum = new GenericDatumReader<>(parsed)
                    .read(null, DecoderFactory.get().jsonDecoder(parsed, value));
            new GenericDatumWriter<>(parsed).write(datum, EncoderFactory.get().directBinaryEncoder(bytes, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public void requireToken(String token) {
        authorization = "Bearer " + token;
    }

    public void requireLogin(String userInfo) {
        authorization = "Basic " + Base64.getEncoder().encodeToString(userInfo.getBytes(UTF_8));
    }

    /** Gives this answer to every request until {@link #recover}. */
    public void fail(int status, String body) {
        fault = new Answer(status, body);
    }

    public void recover() {
        fault = null;
    }

    public int requests() {
        return requests.get();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    /** As in the real registry, Avro is the type that goes without saying. */
    private static String describe(String type, String schema, String... references) {
        ObjectNode answer = JsonNodeFactory.instance.objectNode().put("schema", schema);
        if (!type.equals("AVRO")) {
            answer.put("schemaType", type);
        }
        for (String subject : references) {
            answer.withArrayProperty("references")
                    .addObject()
                    .put("name", subject)
                    .put("subject", subject)
                    .put("version", 1);
        }
        return answer.toString();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            requests.incrementAndGet();
            Answer answer = answer(exchange);
            byte[] body = answer.body().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
            // A connection that is kept open waits for a delayed acknowledgement on every answer.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(answer.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Answer answer(HttpExchange exchange) {
        Answer failure = fault;
        if (failure != null) {
            return failure;
        }
        if (authorization != null
                && !authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            return new Answer(401, "{\"error_code\":401,\"message\":\"Unauthorized\"}");
        }
        String schema = schemas.get(exchange.getRequestURI().getPath());
        return schema == null ? NOT_FOUND : new Answer(200, schema);
    }
}
