package dev.ville.observe.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One file that holds its style, its script and its data. Its content security policy admits that style and that script
 * by their hashes, and no request to another origin.
 */
final class Html {
    private static final String STYLE = joined("page.css", "chart.css", "narrow.css");
    private static final String VIEWS = joined(
            "figures.js",
            "elements.js",
            "scales.js",
            "address.js",
            "zoom.js",
            "chart.js",
            "cursor.js",
            "tables.js",
            "metrics.js",
            "assumptions.js",
            "steps.js",
            "summary.js",
            "series.js",
            "fleet.js");

    static final Html LIVE = new Html(STYLE, joined("sources.js"));
    static final Html REPORT =
            new Html(STYLE + resource("changes.css"), joined("changes.js", "reference.js", "report.js"));

    private final String start;
    private final String script;

    private Html(String style, String ownScript) {
        script = String.join("\n", VIEWS, ownScript, resource("app.js"));
        start = resource("page.html")
                .replace(
                        "{policy}",
                        "default-src 'none'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; style-src "
                                + hash(style) + "; script-src " + hash(script))
                .replace("{style}", style);
    }

    String of(JsonNode data) {
        // Without a "<" no name can end the element.
        return start + "<script type=\"application/json\" id=\"data\">"
                + data.toString().replace("<", "\\u003c") + "</script>\n<script type=\"module\">" + script
                + "</script>\n</body>\n</html>\n";
    }

    private static String joined(String... names) {
        return Stream.of(names).map(Html::resource).collect(Collectors.joining("\n"));
    }

    /** A browser turns CR LF into LF before it hashes. */
    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(Html.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String hash(String source) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(source.getBytes(UTF_8));
            return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
