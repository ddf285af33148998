package dev.ville.certify;

import dev.ville.error.InputException;
import dev.ville.input.file.SampleFile;
import dev.ville.input.file.TextInput;
import dev.ville.model.Feature;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringTokenizer;
import java.util.regex.Pattern;

/**
 * Reads LIBSVM's format: on each line a label, then {@code index:value} for each feature that is not 0. Features are
 * named by their index. SVMlight's {@code qid} and comments after {@code #} are passed over.
 */
public final class LibsvmFile {
    private static final Pattern BARE_LABEL = Pattern.compile("\\s*([-+.\\d]\\S*)?\\s*(#.*)?");
    private static final Pattern WITH_FEATURES =
            Pattern.compile("\\s*[-+]?[.\\d]+([eE][-+]?\\d+)?[ \\t]+(qid:\\S+[ \\t]+)?\\d+:[-+.\\d]");
    private static final Pattern INDEX = Pattern.compile("\\d{1,9}");
    private static final Feature ZERO = new Feature.Numeric(0);

    private LibsvmFile() {}

    /** Judges by the first line that holds more than a label or a comment. */
    static boolean recognises(String start) {
        return start.lines()
                .filter(line -> !BARE_LABEL.matcher(line).matches())
                .findFirst()
                .filter(line -> WITH_FEATURES.matcher(line).lookingAt())
                .isPresent();
    }

    public static void read(Path path, DataSet into) {
        long number = 0;
        try (var text = new BufferedReader(TextInput.reader(TextInput.open(path)))) {
            for (String line = text.readLine(); line != null; line = text.readLine()) {
                number++;
                var words = new StringTokenizer(line.contains("#") ? line.substring(0, line.indexOf('#')) : line);
                if (words.hasMoreTokens()) {
                    readRow(words, into);
                }
            }
        } catch (IOException e) {
            throw SampleFile.unreadable(path.toString(), e);
        } catch (UnusableRecord e) {
            throw new InputException(path + ", line " + number + ": " + e.detail(), e);
        }
    }

    private static void readRow(StringTokenizer words, DataSet into) {
        String label = Values.canonical(Double.toString(Values.finite("the label", words.nextToken())));
        Map<String, Feature> features = new LinkedHashMap<>();
        while (words.hasMoreTokens()) {
            String word = words.nextToken();
            String index = word.substring(0, Math.max(0, word.indexOf(':')));
            if (index.equals("qid")) {
                continue;
            }
            if (!INDEX.matcher(index).matches()) {
                throw UnusableRecord.invalid("a feature", word, "index:value, such as 3:0.5");
            }
            var value = new Feature.Numeric(Values.finite("feature " + index, word.substring(index.length() + 1)));
            if (features.put(Integer.toString(Integer.parseInt(index)), value) != null) {
                throw UnusableRecord.invalid("a feature", word, "one whose index the line has not named before");
            }
        }
        into.add(features, ZERO, Objects.requireNonNull(label));
    }
}
