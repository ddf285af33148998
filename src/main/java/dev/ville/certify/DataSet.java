package dev.ville.certify;

import dev.ville.error.InputException;
import dev.ville.input.file.SampleFile;
import dev.ville.input.file.TextInput;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Labelled samples held in memory. Rows share their columns' names and their commonest values, to stay small. */
public final class DataSet {
    /** The formats that only a data set comes in, and all those of {@link SampleFile}. */
    public enum Kind {
        IDX,
        LIBSVM,
        SAMPLES
    }

    private static final int LOOK_AHEAD = 4096;
    private static final int MOST_COLUMNS = 20_000;
    private static final int MOST_SHARED_VALUES = 1 << 16;
    private static final int DROPPED = -1;

    private final Predicate<String> dropped;
    private final List<Example> examples = new ArrayList<>();
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> places = new LinkedHashMap<>();
    private final Map<Feature, Feature> shared = new HashMap<>();

    /** Leaves out the features whose names {@code dropped} accepts. */
    public DataSet(Predicate<String> dropped) {
        this.dropped = dropped;
    }

    /** Tells the format by the contents. A pipe can be read only once, so it counts as {@link Kind#SAMPLES}. */
    public static Kind kindOf(Path path) {
        if (!Files.isRegularFile(path)) {
            return Kind.SAMPLES;
        }
        try (InputStream in = TextInput.inflated(TextInput.open(path))) {
            byte[] start = in.readNBytes(LOOK_AHEAD);
            if (IdxFile.recognises(start)) {
                return Kind.IDX;
            }
            return LibsvmFile.recognises(new String(start, StandardCharsets.ISO_8859_1)) ? Kind.LIBSVM : Kind.SAMPLES;
        } catch (IOException e) {
            throw SampleFile.unreadable(path.toString(), e);
        }
    }

    public List<Example> examples() {
        return Collections.unmodifiableList(examples);
    }

    /** Every feature's name so far, the dropped ones included. */
    public Set<String> columns() {
        return Collections.unmodifiableSet(places.keySet());
    }

    /** Returns the row as it is held. */
    public Example add(Map<String, Feature> features, int width, String label) {
        return add(features, width, null, label);
    }

    /** Whether the row has these features, but for those that are left out. */
    public boolean holdsTheSame(Example row, Map<String, Feature> features) {
        Map<String, Feature> kept = new HashMap<>(features);
        kept.keySet().removeIf(dropped);
        return row.features().equals(kept);
    }

    /** Adds a row in which every column that it does not name has the value {@code absent}. */
    void add(Map<String, Feature> features, @Nullable Feature absent, String label) {
        var unused = add(features, 0, absent, label);
    }

    private Example add(Map<String, Feature> features, int width, @Nullable Feature absent, String label) {
        features.keySet().forEach(this::place);
        var values = new Feature[names.size()];
        features.forEach((name, feature) -> {
            int place = place(name);
            if (place != DROPPED) {
                values[place] = share(feature);
            }
        });
        var row = new Example(examples.size() + 1, new Packed(values, absent), label, width);
        examples.add(row);
        return row;
    }

    /** Adds an array, whose values lie at the places that {@link #place} gave. */
    void add(int[] at, Feature[] row, String label) {
        var values = new Feature[names.size()];
        for (int i = 0; i < at.length; i++) {
            if (at[i] != DROPPED) {
                values[at[i]] = row[i];
            }
        }
        examples.add(new Example(examples.size() + 1, new Packed(values, null), label, at.length));
    }

    int place(String name) {
        Integer known = places.get(name);
        if (known != null) {
            return known;
        }
        if (names.size() == MOST_COLUMNS) {
            throw new InputException("the data has more than " + MOST_COLUMNS + " features, which is the limit");
        }
        int place = dropped.test(name) ? DROPPED : names.size();
        places.put(name, place);
        if (place != DROPPED) {
            names.add(name);
        }
        return place;
    }

    private Feature share(Feature feature) {
        return shared.size() < MOST_SHARED_VALUES
                ? shared.computeIfAbsent(feature, same -> same)
                : shared.getOrDefault(feature, feature);
    }

    private final class Packed extends AbstractMap<String, Feature> {
        private final @Nullable Feature[] values;
        private final @Nullable Feature absent;

        Packed(@Nullable Feature[] values, @Nullable Feature absent) {
            this.values = values;
            this.absent = absent;
        }

        @Override
        public @Nullable Feature get(Object name) {
            return at(places.getOrDefault(name, DROPPED));
        }

        @Override
        public void forEach(BiConsumer<? super String, ? super Feature> action) {
            for (int place = 0; place < names.size(); place++) {
                Feature feature = at(place);
                if (feature != null) {
                    action.accept(names.get(place), feature);
                }
            }
        }

        @Override
        public Set<Entry<String, Feature>> entrySet() {
            Map<String, Feature> copy = new LinkedHashMap<>();
            forEach(copy::put);
            return Collections.unmodifiableMap(copy).entrySet();
        }

        private @Nullable Feature at(int place) {
            return place >= 0 && place < values.length && values[place] != null ? values[place] : absent;
        }
    }
}
