package dev.ville.train;

import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.posterior.FeatureEncoder;
import dev.ville.model.posterior.Provenance;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/**
 * The SHA-256 of what training read, whatever format it came in. The bytes are the names of the model's columns, and then
 * for each sample its label and each column's value: 0 if it is missing, 1 and a double, or 2 and a text. A text is its
 * length in four bytes and its UTF-8. Numbers are big-endian.
 */
final class DataDigest {
    private DataDigest() {}

    static Provenance.Data of(Task task) {
        List<String> names = task.model().encoder().columns().stream()
                .map(FeatureEncoder.Column::name)
                .toList();
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            try (var out = new DataOutputStream(
                    new BufferedOutputStream(new DigestOutputStream(OutputStream.nullOutputStream(), digest)))) {
                for (String name : names) {
                    write(name, out);
                }
                write(task.forPrior(), names, out);
                write(task.covered(), names, out);
            }
            return new Provenance.Data(
                    HexFormat.of().formatHex(digest.digest()),
                    task.forPrior().size(),
                    task.covered().size());
        } catch (IOException | NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void write(List<Example> examples, List<String> names, DataOutputStream out) throws IOException {
        for (Example example : examples) {
            write(example.label(), out);
            for (String name : names) {
                Feature feature = example.features().get(name);
                if (feature instanceof Feature.Numeric number) {
                    out.write(1);
                    out.writeDouble(number.value());
                } else if (feature instanceof Feature.Category category) {
                    out.write(2);
                    write(category.name(), out);
                } else {
                    out.write(0);
                }
            }
        }
    }

    private static void write(String text, DataOutputStream out) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }
}
