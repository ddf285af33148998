package dev.ville.kafka.stream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.codec.Json;
import dev.ville.codec.RevisionFormat;
import dev.ville.state.Section;
import dev.ville.state.StateWriter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/**
 * What a partition stored in format 2, what came next, and what the partition said to that without a restart.
 *
 * @param tags of the sections, each of which the stores hold
 * @param control the records of the revision that ran, then its adoption, then a reset
 * @param published the last record of each key in each topic that Ville writes
 */
record FormatTwo(
        Map<String, Integer> tags,
        List<byte[]> control,
        Map<String, List<JsonNode>> published,
        Map<String, Map<String, byte[]>> stores,
        List<FrozenPartition.Event> sequel,
        JsonNode said) {
    static final String FILE = "/formats/2.json.gz";

    static FormatTwo read() throws IOException {
        try (var in = new GZIPInputStream(FormatTwo.class.getResourceAsStream(FILE))) {
            return Json.MAPPER.readValue(in, FormatTwo.class);
        }
    }

    /** Starts from the stores, under the recorded revision. */
    FrozenPartition open() {
        var part = (RevisionFormat.Part) RevisionFormat.read(control.get(0));
        return new FrozenPartition(
                RevisionFormat.revision(part.revision(), part.text()),
                stores,
                sequel.get(0).second() - 1);
    }

    /** The tag with which this build writes a section. */
    static int tag(Section section) {
        return new StateWriter().entry(out -> out.section(section, fields -> {}))[2];
    }
}
