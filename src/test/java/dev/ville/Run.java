package dev.ville;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.cli.Main;
import dev.ville.codec.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;

/** A command that has run in this process. */
public record Run(int status, String out, String err) {
    public static Run of(Object... args) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = Main.run(
                new PrintWriter(out),
                new PrintWriter(err),
                Arrays.stream(args).map(Object::toString).toArray(String[]::new));
        return new Run(status, out.toString(), err.toString());
    }

    public Run succeeded() {
        assertThat(status).as(err).isZero();
        return this;
    }

    /** Ended with this status and a message that holds the parts, with no stack trace. */
    public void failedWith(int expected, String... parts) {
        assertThat(err).contains(parts).doesNotContain("\tat ");
        assertThat(status).as(err).isEqualTo(expected);
    }

    public JsonNode json() {
        return parse(succeeded().out);
    }

    public List<JsonNode> lines() {
        return succeeded().out.lines().map(Run::parse).toList();
    }

    public static JsonNode parse(String json) {
        try {
            return Json.MAPPER.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
