package dev.ville;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A main class of this build, as a process of its own. Its output goes to a file. */
public class Jvm implements AutoCloseable {
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Quick to start, and light on the machine. */
    public static final List<String> SMALL = List.of(
            "-Xmx512m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote");

    private final Process process;
    private final Path log;

    public Jvm(Path folder, List<String> flags, Class<?> main, Object... args) throws IOException {
        this(folder, main.getSimpleName(), command(folder, flags, main, args));
    }

    /** Any command that becomes a JVM, such as another build's launcher. */
    public Jvm(Path folder, String name, List<String> command) throws IOException {
        log = Files.createTempFile(folder, name, ".log");
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    private static List<String> command(Path folder, List<String> flags, Class<?> main, Object... args) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Djava.io.tmpdir=" + folder));
        command.addAll(flags);
        command.addAll(List.of(
                "-cp",
                Pattern.compile(File.pathSeparator)
                        .splitAsStream(System.getProperty("java.class.path"))
                        .map(entry -> Path.of(entry).toAbsolutePath().toString())
                        .collect(Collectors.joining(File.pathSeparator)),
                main.getName()));
        Stream.of(args).map(Object::toString).forEach(command::add);
        return command;
    }

    public static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public String log() throws IOException {
        return Files.readString(log);
    }

    public void requireAlive() throws IOException {
        if (!isAlive()) {
            throw new AssertionError("the process ended with " + process.exitValue() + ":\n" + log());
        }
    }

    /** Waits for the end, and returns the exit status. */
    public int finish() throws InterruptedException {
        return process.waitFor();
    }

    /** {@code kill -9}. */
    public void kill() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }

    /** Stops all its threads, as a long pause of its machine would. */
    public void freeze() throws IOException, InterruptedException {
        run("sh", "-c", "kill -s STOP " + process.pid());
    }

    public void thaw() throws IOException, InterruptedException {
        run("sh", "-c", "kill -s CONT " + process.pid());
    }

    /** From now on, it can write to no file beyond this many bytes. Needs Linux's {@code prlimit}. */
    public void limitFiles(long bytes) throws IOException, InterruptedException {
        run("prlimit", "--pid=" + process.pid(), "--fsize=" + bytes);
    }

    private void run(String... command) throws IOException, InterruptedException {
        requireAlive();
        assertThat(new ProcessBuilder(command).start().waitFor())
                .as(String.join(" ", command))
                .isZero();
    }

    /** SIGTERM, which must be enough. */
    @Override
    public void close() throws InterruptedException {
        process.destroy();
        boolean stopped = process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        kill();
        assertThat(stopped).as("stopped on SIGTERM").isTrue();
    }
}
