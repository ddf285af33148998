package dev.ville.kafka.stream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.codec.Envelope;
import dev.ville.config.Configuration;
import dev.ville.input.payload.PayloadDecoder;
import dev.ville.input.payload.RegistryUnavailable;
import dev.ville.input.row.JsonRow;
import dev.ville.input.row.Routing;
import dev.ville.input.row.SampleReaders;
import dev.ville.model.UnusableRecord;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decodes input records. While the schema registry is away it waits, since the record is sound and has its place in the order. */
final class Payloads {
    private static final Logger LOG = LoggerFactory.getLogger(Payloads.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);

    /** Under the time for which a consumer may go without polling. The stream then stops, with nothing lost. */
    private static final Duration PATIENCE = Duration.ofMinutes(4);

    private static final Pattern TELLING_HEADER = Pattern.compile(
            "(?i)ce[-_](type|id|source|time|(?<word>specversion|component|iodebeziumop|iodebeziumsnapshot))|__value_schema_id|"
                    + SampleReaders.LABELS_HEADER);

    /** Escaped in a rejection, all of them still fit a record beside the largest value. */
    private static final int LONGEST_HEADER = 512;

    private static final int LONGEST_WORD = 32;

    private final PayloadDecoder decoder;
    private final Routing routing;

    private final Duration patience;

    Payloads(Configuration configuration) {
        this(configuration, PATIENCE);
    }

    Payloads(Configuration configuration, Duration patience) {
        this(JsonRow.decoder(configuration), configuration.monitorsByTopic(), patience);
    }

    private Payloads(PayloadDecoder decoder, Map<String, List<String>> monitorsByTopic, Duration patience) {
        this.decoder = decoder;
        routing = new Routing(monitorsByTopic, decoder);
        this.patience = patience;
    }

    /** With the same memory of schemas. */
    Payloads routing(Map<String, List<String>> monitorsByTopic) {
        return new Payloads(decoder, monitorsByTopic, patience);
    }

    /** Those of a record's headers that decoding reads. */
    static Map<String, String> headers(Headers all) {
        Map<String, String> kept = new TreeMap<>();
        for (Header header : all) {
            byte[] value = header.value();
            Matcher name = TELLING_HEADER.matcher(header.key());
            if (value != null && name.matches()) {
                int longest = name.group("word") == null ? LONGEST_HEADER : LONGEST_WORD;
                kept.put(
                        header.key().toLowerCase(Locale.ROOT),
                        new String(value, 0, Math.min(value.length, longest), StandardCharsets.UTF_8));
            }
        }
        return kept;
    }

    List<JsonRow> rows(Envelope envelope) {
        byte[] body;
        try {
            body = envelope.bodyOrTombstone();
        } catch (UnusableRecord e) {
            return JsonRow.of(decoder.withoutValue(e, envelope.headers()));
        }
        return JsonRow.of(patiently(() -> decoder.decode(body, envelope.headers())));
    }

    /** The id that a record's key stands for. Throws {@link UnusableRecord} if it cannot be read. */
    JsonNode key(byte[] key) {
        return patiently(() -> decoder.key(key));
    }

    /** Throws {@link UnusableRecord} if the record is for no monitor. */
    List<String> monitors(Envelope envelope) {
        return patiently(() -> routing.monitors(envelope));
    }

    boolean onlyMentions(Envelope envelope, String monitor) {
        return patiently(() -> routing.onlyMentions(envelope, monitor));
    }

    private <T> T patiently(Supplier<T> decoding) {
        Instant deadline = null;
        while (true) {
            try {
                return decoding.get();
            } catch (RegistryUnavailable e) {
                boolean first = deadline == null;
                deadline = deadline == null ? Instant.now().plus(patience) : deadline;
                if (!Instant.now().isBefore(deadline) || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                if (first) {
                    LOG.warn("Waiting, with nothing lost: {}", e.getMessage());
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }
}
