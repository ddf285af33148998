package dev.ville.input.payload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.ville.input.row.Routing;
import dev.ville.model.UnusableRecord;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Records for tests. Their JSON is written with single quotes, which stand for double ones. */
final class Payloads {
    static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
                    .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                    .streamReadConstraints(
                            StreamReadConstraints.builder().maxNestingDepth(64).build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY);
    static final PayloadDecoder DECODER = new PayloadDecoder(MAPPER, null);

    private Payloads() {}

    static String json(String text) {
        return text.replace('\'', '"');
    }

    static byte[] bytes(String text) {
        return json(text).getBytes(UTF_8);
    }

    static JsonNode tree(String text) {
        try {
            return MAPPER.readTree(json(text));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The JSON string that holds this JSON. */
    static String quoted(String text) {
        return TextNode.valueOf(json(text)).toString();
    }

    static String array(int count, String member) {
        return "[" + String.join(",", Collections.nCopies(count, member)) + "]";
    }

    static byte[] gzip(byte[] bytes) {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    static byte[] repeat(byte[] part, int times) {
        var whole = new ByteArrayOutputStream();
        for (int i = 0; i < times; i++) {
            whole.writeBytes(part);
        }
        return whole.toByteArray();
    }

    static Payload decode(String text) {
        return decode(bytes(text));
    }

    static Payload decode(byte[] value) {
        return DECODER.decode(value, Map.of());
    }

    /** Rows are compared as text, in which a number's Java type does not show. */
    static void assertRows(Payload payload, Payload.Kind kind, String... rows) {
        assertThat(payload.rows())
                .map(JsonNode::toString)
                .containsExactlyElementsOf(
                        Arrays.stream(rows).map(row -> tree(row).toString()).toList());
        assertThat(payload.kind()).isEqualTo(kind);
    }

    static void assertRefused(ThrowingCallable decoding, UnusableRecord.Reason reason, String... words) {
        assertThatThrownBy(decoding).isInstanceOfSatisfying(UnusableRecord.class, refusal -> {
            assertThat(refusal.detail()).contains(words);
            assertThat(refusal.reason()).isEqualTo(reason);
        });
    }

    /** The monitor that the record's first row names, or empty. */
    static String monitorOf(PayloadDecoder decoder, byte[] value, Map<String, String> headers) {
        JsonNode field = Routing.named(decoder, value, headers).field();
        return (field.isArray() && field.size() == 1 ? field.get(0) : field)
                .asText("")
                .strip();
    }
}
