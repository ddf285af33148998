package dev.ville.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/**
 * Ends the process when a thread dies for lack of memory, since the rest would go on without it and look healthy. It does not
 * shut down in order, which takes memory too; nothing that is committed is lost by that.
 *
 * <p>Kafka's own threads may catch the error. For those, {@code bin/ville} tells the JVM to exit when the heap is full.
 */
final class MemoryGuard {
    private static final int MOST_CAUSES = 16;

    private final byte[] message = ("ville: out of memory. Raise -Xmx in JAVA_OPTS, or add instances;"
                    + " docs/performance.md has the sizes.\n")
            .getBytes(StandardCharsets.UTF_8);
    private final FileOutputStream err = new FileOutputStream(FileDescriptor.err);

    /** Guards all threads while the command runs. */
    void run(Runnable command) {
        Thread.UncaughtExceptionHandler before = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler(this::died);
        try {
            command.run();
        } catch (OutOfMemoryError e) {
            halt();
        } finally {
            Thread.setDefaultUncaughtExceptionHandler(before);
        }
    }

    private void died(Thread thread, Throwable failure) {
        Throwable cause = failure;
        for (int left = MOST_CAUSES; cause != null && left > 0; left--, cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError) {
                halt();
            }
        }
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        failure.printStackTrace(System.err);
    }

    private void halt() {
        try {
            err.write(message);
        } catch (IOException e) {
            // The exit status still tells.
        } finally {
            Runtime.getRuntime().halt(Main.FAILED);
        }
    }
}
