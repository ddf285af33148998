package dev.ville.input.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ville.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.lang3.ArrayUtils;

/** Saves files for a test, and replays them. Contents are text or bytes. */
final class Saved {
    private Saved() {}

    /** Takes a name, its contents, a name, and so on. */
    static Path folder(Path root, Object... files) throws IOException {
        for (int i = 0; i < files.length; i += 2) {
            Path file = root.resolve((String) files[i]);
            Files.createDirectories(file.getParent());
            Files.write(file, bytes(files[i + 1]));
        }
        return root;
    }

    static Path file(Path root, Object contents) throws IOException {
        return Files.write(root.resolve("samples"), bytes(contents));
    }

    static byte[] zip(Object... files) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ZipOutputStream(bytes)) {
            for (int i = 0; i < files.length; i += 2) {
                out.putNextEntry(new ZipEntry((String) files[i]));
                out.write(bytes(files[i + 1]));
            }
        }
        return bytes.toByteArray();
    }

    static byte[] packed(IOFunction<OutputStream, OutputStream> packer, Object contents) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (OutputStream out = packer.apply(bytes)) {
            out.write(bytes(contents));
        }
        return bytes.toByteArray();
    }

    /** Under the absolute loss, with a record for each sample. */
    static Run replay(Path path, String... flags) {
        return run(path, "--loss=absolute", flags);
    }

    /** The same for a file with a column of losses. */
    static Run given(Path path, String... flags) {
        return run(path, "--loss=given", ArrayUtils.add(flags, "--max-loss=10000"));
    }

    private static Run run(Path path, String loss, String[] flags) {
        return Run.of(Stream.concat(Stream.of("replay", path, loss, "--format=jsonl"), Stream.of(flags))
                .toArray());
    }

    static List<Double> losses(Run run) {
        return run.lines().stream().map(record -> record.get("loss").asDouble()).toList();
    }

    static List<String> texts(Run run, String field) {
        return run.lines().stream().map(record -> record.path(field).asText()).toList();
    }

    private static byte[] bytes(Object contents) {
        return contents instanceof byte[] bytes ? bytes : contents.toString().getBytes(UTF_8);
    }
}
