package dev.ville.ingest;

import dev.ville.config.Names;
import dev.ville.input.row.SampleReaders;
import dev.ville.model.UnusableRecord;
import dev.ville.observe.Exchange;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.util.Fields;
import org.jspecify.annotations.Nullable;

/**
 * What a request says beside its body.
 *
 * @param monitor null if the address names none
 * @param headers for each of its records
 */
record Addressing(@Nullable String monitor, Map<String, byte[]> headers) {
    /** Only the attributes that decoding reads. Others may hold a caller's secrets, as KServe's metadata does. */
    private static final Pattern ATTRIBUTE =
            Pattern.compile("ce-(specversion|type|id|source|time|component|iodebeziumop|iodebeziumsnapshot)");

    /** Throws {@link UnusableRecord} for any query but one monitor: a misspelled one would send the rows to the default. */
    static Addressing of(Exchange exchange, boolean labels) {
        Fields query;
        try {
            query = exchange.query();
        } catch (RuntimeException e) {
            throw new UnusableRecord(UnusableRecord.Reason.MALFORMED, "its query is not percent-encoded UTF-8");
        }
        List<String> named = query.getValuesOrEmpty("monitor");
        if (named.size() > 1 || query.getSize() > named.size()) {
            throw new UnusableRecord(UnusableRecord.Reason.MALFORMED, "its query may hold only monitor=NAME, once");
        }
        Map<String, byte[]> headers = new TreeMap<>();
        for (HttpField field : exchange.request().getHeaders()) {
            if (ATTRIBUTE.matcher(field.getLowerCaseName()).matches()) {
                // The server has read each byte as one character.
                headers.put(
                        field.getLowerCaseName().replace('-', '_'),
                        field.getValue().getBytes(StandardCharsets.ISO_8859_1));
            }
        }
        if (labels) {
            headers.put(SampleReaders.LABELS_HEADER, "true".getBytes(StandardCharsets.UTF_8));
        }
        return new Addressing(named.isEmpty() ? null : Names.monitor(Names.strip(named.get(0))), headers);
    }

    Map<String, String> headersAsText() {
        Map<String, String> texts = new TreeMap<>();
        headers.forEach((name, value) -> texts.put(name, new String(value, StandardCharsets.UTF_8)));
        return texts;
    }
}
