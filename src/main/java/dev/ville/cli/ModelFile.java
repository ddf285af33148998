package dev.ville.cli;

import dev.ville.error.Failure;
import dev.ville.error.InputException;
import dev.ville.onnx.OnnxModel;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where {@code export} and {@code certify} write a model, and in which format. */
final class ModelFile {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description =
                    "Write the model here, with its certificate and provenance: as ONNX if the name ends in .onnx, else as JSON.")
    private @Nullable Path path;

    @Option(names = "--double", description = "Give an ONNX model's numbers the type double, in place of float.")
    private boolean doubles;

    boolean isGiven() {
        return path != null;
    }

    private boolean isOnnx() {
        return path != null && path.toString().toLowerCase(Locale.ROOT).endsWith(".onnx");
    }

    /** Finds mistakes before any slow work starts. */
    void check() {
        if (doubles && !isOnnx()) {
            throw new InputException("--double needs --output with a name that ends in .onnx");
        }
        if (isOnnx() && getClass().getClassLoader().getResource("onnx/Onnx.class") == null) {
            throw new Failure(
                    "ONNX is written with a library of ND4J, which the monitor's image lacks. Run this command in the trainer's image, or from the archive.");
        }
        Path folder = path == null ? null : path.toAbsolutePath().getParent();
        if (path != null && (folder == null || !Files.isDirectory(folder) || Files.isDirectory(path))) {
            throw new InputException("cannot write " + path + "; name a file in a folder that exists");
        }
    }

    /** Writes nothing if no file is given. {@code onnx} is told whether to use doubles. */
    void write(Supplier<byte[]> json, Function<Boolean, OnnxModel> onnx, PrintWriter err) {
        if (path == null) {
            return;
        }
        try {
            if (isOnnx()) {
                OnnxModel model = onnx.apply(doubles);
                Files.write(path, model.bytes());
                model.warnings().forEach(warning -> err.println("Warning: " + warning));
            } else {
                Files.write(path, json.get());
            }
        } catch (IOException e) {
            throw new Failure("cannot write " + path + "; check that its folder is writable", e);
        }
    }
}
