package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.NodeList;

/** What a program that depends on Ville gets, and may rely on. */
class LibraryTest {
    @Test
    void everyPromiseOfTheReleasedTypesIsKept() throws Exception {
        List<String> released = Files.readAllLines(Path.of("src/test/resources/bounds/released-api.txt"));
        var kept = Promises.ofLibrary();

        assertThat(released).contains("RiskSeries has public static final int MOST_BYTES = 2048");
        assertThat(released.stream().filter(promise -> !kept.contains(promise)))
                .as("promises to released programs that no longer hold")
                .isEmpty();
    }

    @Test
    void dependingOnVilleBringsCommonsNumbersAlone() throws Exception {
        var passedOn = (NodeList) XPathFactory.newInstance()
                .newXPath()
                .evaluate(
                        "(/project | /project/profiles/profile)/dependencies/dependency"
                                + "[not(optional = 'true' or scope = 'test' or scope = 'provided')]/artifactId",
                        DocumentBuilderFactory.newInstance()
                                .newDocumentBuilder()
                                .parse(new File("pom.xml")),
                        XPathConstants.NODESET);

        assertThat(IntStream.range(0, passedOn.getLength())
                        .mapToObj(i -> passedOn.item(i).getTextContent()))
                .as("dependencies in pom.xml that are not optional")
                .containsExactly("commons-numbers-gamma");
    }

    @Test
    void theManualsExampleCompilesCleanlyWithNoOtherJarAndPrintsWhatItShows(@TempDir Path folder) throws Exception {
        String manual = Files.readString(Path.of("docs/library.md"));
        Path source = Files.writeString(folder.resolve("Example.java"), firstBlock(manual, "java"));

        assertThat(run(folder, "javac", "-Xlint:all", "-Werror", "-cp", classes(), source.toString()))
                .isEmpty();
        assertThat(run(folder, "java", "-Duser.language=en", "-cp", classes() + File.pathSeparator + folder, "Example"))
                .isEqualToNormalizingNewlines(firstBlock(manual, "text"));
    }

    private static String firstBlock(String markdown, String language) {
        return Pattern.compile("(?s)```" + language + "\\R(.*?)```")
                .matcher(markdown)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private static String classes() throws URISyntaxException {
        return Path.of(RiskSeries.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toString();
    }

    private static String run(Path folder, String tool, String... arguments) throws IOException, InterruptedException {
        Path log = folder.resolve(tool + ".log");
        var command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", tool).toString());
        command.command().addAll(List.of(arguments));
        // The JVM announces these on its output.
        command.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        Process process =
                command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        process.waitFor(3, TimeUnit.MINUTES);
        assertThat(process.destroyForcibly().waitFor())
                .as(Files.readString(log))
                .isZero();
        return Files.readString(log);
    }
}
