package dev.ville.deploy;

import dev.ville.cli.Main;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files of the monitor's and the trainer's images, laid out by the Dockerfile's script from the tests' libraries. */
final class Images {
    private final Path folder;

    Images(Path folder) throws IOException, InterruptedException, URISyntaxException {
        this.folder = folder;
        Path build = Files.createDirectory(folder.resolve("build"));
        Path jar = build.resolve("ville.jar");
        Path code = Path.of(
                Main.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        if (Files.isDirectory(code)) {
            ToolProvider.findFirst("jar")
                    .orElseThrow()
                    .run(System.out, System.err, "cf", jar.toString(), "-C", code.toString(), ".");
        } else {
            Files.copy(code, jar);
        }
        Files.writeString(
                build.resolve("classpath"),
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                        .filter(entry ->
                                entry.endsWith(".jar") && !Path.of(entry).equals(code))
                        .collect(Collectors.joining(File.pathSeparator)));
        for (String image : List.of("monitor", "trainer")) {
            Program.run(
                    folder,
                    new ProcessBuilder("deploy/image/stage", image, home(image).toString(), build.toString()));
        }
    }

    Path home(String image) {
        return folder.resolve("image-" + image);
    }

    /** Runs the image's entry point. */
    Program start(String image, List<String> args, Map<String, String> environment) throws IOException {
        var builder = new ProcessBuilder(home(image).resolve("bin/ville").toString()).directory(folder.toFile());
        builder.command().addAll(args);
        builder.environment().putAll(environment);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("JAVA_OPTS", "-Xmx512m -XX:TieredStopAtLevel=1 -Djava.io.tmpdir=.");
        return new Program(folder, builder);
    }
}
