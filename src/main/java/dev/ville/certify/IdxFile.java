package dev.ville.certify;

import dev.ville.error.InputException;
import dev.ville.input.file.SampleFile;
import dev.ville.input.file.TextInput;
import dev.ville.model.Feature;
import dev.ville.model.Values;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads MNIST's idx format: two zero bytes, a type, the number of dimensions, each dimension's size, and then the
 * values, all big-endian. The first dimension counts the samples. Features are named by their place, from 0.
 */
public final class IdxFile implements AutoCloseable {
    private static final int UNSIGNED_BYTE = 0x08;
    private static final int BYTE = 0x09;
    private static final int SHORT = 0x0b;
    private static final int INT = 0x0c;
    private static final int FLOAT = 0x0d;
    private static final int DOUBLE = 0x0e;
    private static final int MOST_VALUES = 20_000;
    private static final Feature[] BYTES =
            IntStream.range(0, 256).mapToObj(Feature.Numeric::new).toArray(Feature[]::new);

    private final Path path;
    private final DataInputStream in;
    private int type;
    private int dimensions;
    private int samples;
    private int width = 1;
    private ByteBuffer row = ByteBuffer.allocate(0);

    private IdxFile(Path path) throws IOException {
        this.path = path;
        in = new DataInputStream(TextInput.inflated(TextInput.open(path)));
    }

    static boolean recognises(byte[] start) {
        return start.length >= 4 && start[0] == 0 && start[1] == 0 && size(start[2]) > 0 && start[3] > 0;
    }

    /** Adds the samples to the set. Without a file of labels, it is looked for beside them, under MNIST's name. */
    public static void read(Path features, @Nullable Path labels, DataSet into) {
        try (var images = new IdxFile(features)) {
            images.readHeader();
            if (images.dimensions == 1) {
                throw new InputException(features + " holds one number for each sample, as labels do; give the file"
                        + " of images instead");
            }
            try (var answers = new IdxFile(labels == null ? beside(features) : labels)) {
                answers.readHeader();
                if (answers.width != 1 || answers.samples != images.samples) {
                    throw new InputException(answers.path + " does not hold one label for each of the " + images.samples
                            + " samples of " + features);
                }
                images.pair(answers, into);
            }
        } catch (IOException e) {
            throw SampleFile.unreadable(features.toString(), e);
        }
    }

    private static Path beside(Path features) {
        String name = features.getFileName().toString();
        Path labels = features.resolveSibling(name.replace("images", "labels").replaceFirst("idx\\d", "idx1"));
        if (labels.equals(features) || !Files.exists(labels)) {
            throw new InputException(features + " is an idx file, whose labels are in a second file, and none lies"
                    + " beside it; name it with --labels, or for test rows with --test-labels");
        }
        return labels;
    }

    private void pair(IdxFile answers, DataSet into) {
        int[] places = IntStream.range(0, width)
                .map(i -> into.place(Integer.toString(i)))
                .toArray();
        var values = new Feature[width];
        for (int sample = 0; sample < samples; sample++) {
            nextRow();
            answers.nextRow();
            Arrays.setAll(values, i -> type == UNSIGNED_BYTE ? BYTES[row.get() & 0xff] : new Feature.Numeric(next()));
            into.add(places, values, Objects.requireNonNull(Values.canonical(Double.toString(answers.next()))));
        }
    }

    private void readHeader() {
        try {
            byte[] start = in.readNBytes(4);
            if (!recognises(start)) {
                throw new InputException(path + " is no idx file");
            }
            type = start[2];
            dimensions = start[3];
            samples = in.readInt();
            for (int dimension = 1; dimension < dimensions; dimension++) {
                int size = in.readInt();
                if (size < 1 || size > MOST_VALUES / width) {
                    throw new InputException(path + " does not have between 1 and " + MOST_VALUES + " values a sample");
                }
                width *= size;
            }
            row = ByteBuffer.allocate(width * size(type));
        } catch (IOException e) {
            throw SampleFile.unreadable(path.toString(), e);
        }
    }

    private void nextRow() {
        try {
            in.readFully(row.clear().array());
        } catch (IOException e) {
            throw SampleFile.unreadable(path.toString(), e);
        }
    }

    private double next() {
        double value = switch (type) {
            case UNSIGNED_BYTE -> row.get() & 0xff;
            case BYTE -> row.get();
            case SHORT -> row.getShort();
            case INT -> row.getInt();
            case FLOAT -> row.getFloat();
            default -> row.getDouble();
        };
        if (!Double.isFinite(value)) {
            throw new InputException(path + " holds a number that is not finite");
        }
        return value;
    }

    private static int size(int type) {
        return switch (type) {
            case UNSIGNED_BYTE, BYTE -> Byte.BYTES;
            case SHORT -> Short.BYTES;
            case INT, FLOAT -> Float.BYTES;
            case DOUBLE -> Double.BYTES;
            default -> 0;
        };
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
