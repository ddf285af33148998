package dev.ville.bench.paper;

import java.util.List;
import java.util.Locale;

/** The Interpolation paper's data sets, in the order of its tables. */
enum PaperData {
    FASHION("FashionMNIST"),
    MNIST("MNIST"),
    MUSHROOMS("Mushrooms"),
    PHISHING("Phishing"),
    YEAST("Yeast");

    final String title;

    PaperData(String title) {
        this.title = title;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** What gives {@code certify} this set, split as in the paper. */
    List<String> arguments(String folder, String fashionFolder) {
        return switch (this) {
            case FASHION -> images(fashionFolder);
            case MNIST -> images(folder + "/mnist");
            case MUSHROOMS, PHISHING -> List.of(folder + "/paper/" + label() + ".csv.gz", "--test-fraction", "0.5");
            case YEAST -> List.of(folder + "/paper/yeast.csv", "--drop", "sequence_name", "--test-fraction", "0.5");
        };
    }

    private static List<String> images(String folder) {
        return List.of(folder + "/train-images-idx3-ubyte.gz", "--test", folder + "/t10k-images-idx3-ubyte.gz");
    }
}
