package dev.ville.observe;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.FailableRunnable;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.ByteBufferPool;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.Fields;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request and its one answer, which any thread may give. Answering never waits for the client. */
public final class Exchange {
    public static final String JSON = "application/json";
    static final String TEXT = "text/plain; charset=utf-8";

    private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);
    private static final int PIECE = 32 << 10;

    private final Request request;
    private final Response response;
    private final Callback callback;
    private final Outbox outbox;

    Exchange(Request request, Response response, Callback callback, Outbox outbox) {
        this.request = request;
        this.response = response;
        this.callback = callback;
        this.outbox = outbox;
    }

    public Request request() {
        return request;
    }

    /** Throws if its escapes are malformed, which {@link #guarded} answers with 400. */
    public Fields query() {
        return Request.extractQueryParameters(request);
    }

    public Exchange header(String name, String value) {
        response.getHeaders().put(name, value);
        return this;
    }

    public void text(int status, String line) {
        reply(status, TEXT, line + "\n");
    }

    public void reply(int status, String type, String body) {
        byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
        begin(status, type, bytes.length);
        response.write(true, ByteBuffer.wrap(bytes), bytes.length > PIECE ? holding(bytes, () -> {}) : callback);
    }

    /** Answers with 200 and the body, inflated unless it is to be sent {@code gzipped}. */
    void reply(String type, Packed body, boolean gzipped) throws IOException {
        if (gzipped) {
            header("Content-Encoding", "gzip");
        }
        begin(200, type, gzipped ? body.gzip().length : body.length());
        if (request.getMethod().equals("HEAD")) {
            response.write(true, null, callback);
            return;
        }
        InputStream in = gzipped ? new ByteArrayInputStream(body.gzip()) : body.inflated();
        var buffers = new ByteBufferPool.Sized(request.getComponents().getByteBufferPool(), false, PIECE);
        Content.copy(Content.Source.from(buffers, in), response, holding(body.gzip(), () -> IOUtils.closeQuietly(in)));
    }

    private void begin(int status, String type, long length) {
        response.setStatus(status);
        header("Cache-Control", "no-store").header("Content-Type", type).header("X-Content-Type-Options", "nosniff");
        response.getHeaders().put(HttpHeader.CONTENT_LENGTH, length);
    }

    private Callback holding(byte[] body, Runnable atEnd) {
        Runnable release = outbox.hold(
                body, request.getConnectionMetaData().getConnection().getEndPoint()::close);
        return Callback.from(
                () -> {
                    release.run();
                    atEnd.run();
                },
                callback);
    }

    /** Runs a step towards the answer, and answers with its failure if it has one. */
    public void guarded(FailableRunnable<IOException> step) {
        try {
            step.run();
        } catch (IOException | RuntimeException | Error e) {
            fail(e);
        }
    }

    /** Jetty would swallow a lack of memory, so that goes to the thread's handler, which may end the process. */
    public void fail(Throwable cause) {
        OutOfMemoryError memory = ExceptionUtils.throwableOfType(cause, OutOfMemoryError.class);
        if (memory != null) {
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), memory);
        } else if (!(cause instanceof HttpException)) {
            LOG.error("A request to {} failed.", request.getHttpURI().getPath(), cause);
        }
        callback.failed(cause);
    }
}
