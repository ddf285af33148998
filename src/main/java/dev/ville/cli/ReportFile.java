package dev.ville.cli;

import dev.ville.error.Failure;
import dev.ville.error.InputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Where {@code --report} writes. It is tried before the slow work, and left as it was until there is a report. */
final class ReportFile {
    private final Path path;

    ReportFile(Path path) {
        this.path = path;
        if (Files.isDirectory(path)) {
            throw new InputException(cannot("it is a folder. Name a file, such as report.html"));
        }
        // With its value forgotten, the flag takes the first file of data.
        if (Files.isRegularFile(path) && !path.toString().matches("(?is).*\\.html?")) {
            throw new InputException(
                    cannot("it exists, and its name does not end in .html. Name a file such as report.html"));
        }
        boolean existed = Files.exists(path, LinkOption.NOFOLLOW_LINKS);
        try {
            Files.newByteChannel(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)
                    .close();
            if (!existed) {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw new InputException(cannot(cause(e)), e);
        }
    }

    void write(String html) {
        try {
            Files.write(path, html.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new Failure(cannot(cause(e)), e);
        }
    }

    private String cannot(String why) {
        return "cannot write the report to " + path + ": " + why + ".";
    }

    static String cause(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "its folder does not exist";
        }
        if (e instanceof AccessDeniedException) {
            return "permission is denied";
        }
        return String.valueOf(e instanceof FileSystemException refusal ? refusal.getReason() : e.getMessage());
    }
}
