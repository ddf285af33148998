package dev.ville.certify;

import dev.ville.config.Configuration;
import dev.ville.config.Names;
import dev.ville.error.InputException;
import dev.ville.input.file.DataSet;
import dev.ville.input.file.FileSource;
import dev.ville.input.file.IdxFile;
import dev.ville.input.file.LibsvmFile;
import dev.ville.input.file.Rows;
import dev.ville.model.Example;
import dev.ville.model.RegressionLoss;
import dev.ville.model.Sample;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import dev.ville.report.Figures;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the labelled rows of {@code certify}'s files. */
public final class CertifyData {
    private final Configuration configuration;
    private final FileSource files;
    private final List<String> dropped;
    private final PrintWriter err;
    private final String monitor;
    private final Set<String> columns = new LinkedHashSet<>();
    private final Set<String> trainingFeatures = new LinkedHashSet<>();
    private long unlabelled;
    private long repeated;

    public CertifyData(Configuration configuration, FileSource files, List<String> dropped, PrintWriter err) {
        this.configuration = configuration;
        this.files = files;
        this.dropped = dropped;
        this.err = err;
        monitor = files.monitor(Names.DEFAULT_MONITOR);
    }

    public static DataSet.Kind kindOf(String file) {
        return file.equals(FileSource.STANDARD_INPUT) ? DataSet.Kind.SAMPLES : DataSet.kindOf(Path.of(file));
    }

    public List<Example> training(String file, @Nullable String labels) {
        DataSet set = read(file, labels);
        trainingFeatures.addAll(set.columns());
        columns.addAll(set.columns());
        for (String name : dropped) {
            if (columns.stream().noneMatch(column -> covers(name, column))) {
                throw new InputException(FileSource.name(file) + " has no column " + UnusableRecord.quote(name)
                        + " to drop."
                        + (columns.isEmpty()
                                ? ""
                                : " Did you mean " + UnusableRecord.quote(Names.nearest(name, columns)) + "?"));
            }
        }
        return set.examples();
    }

    public List<Example> test(String file, @Nullable String labels) {
        DataSet set = read(file, labels);
        if (!trainingFeatures.isEmpty() && Collections.disjoint(set.columns(), trainingFeatures)) {
            throw new InputException(FileSource.name(file) + " has none of the training rows' features");
        }
        return set.examples();
    }

    private DataSet read(String file, @Nullable String labels) {
        var set = new DataSet(column -> dropped.stream().anyMatch(name -> covers(name, column)));
        DataSet.Kind kind = kindOf(file);
        if (kind == DataSet.Kind.IDX) {
            IdxFile.read(Path.of(file), labels == null ? null : Path.of(labels), set);
        } else if (kind == DataSet.Kind.SAMPLES) {
            readSamples(file, labels == null ? Map.of() : labelsById(labels), set);
        } else if (labels == null) {
            LibsvmFile.read(Path.of(file), set);
        } else {
            throw new InputException(file + " is a LIBSVM file, which holds its own labels; drop " + labels);
        }
        if (set.examples().isEmpty()) {
            throw new InputException(FileSource.name(file) + " holds no rows");
        }
        return set;
    }

    /** A name also covers the members of an object or a list. */
    private static boolean covers(String name, String column) {
        return column.equals(name) || column.startsWith(name + ".");
    }

    private void readSamples(String file, Map<String, String> labels, DataSet into) {
        boolean regression = configuration.monitor(monitor).settings().loss().unlimited() instanceof RegressionLoss;
        var rows = new Rows(configuration, monitor, err);
        Set<String> ids = new HashSet<>();
        unlabelled = 0;
        repeated = 0;
        Rows.Receiver receiver = (name, reader, row) -> {
            if (files.namesMonitor() && !name.equals(monitor)) {
                return;
            }
            columns.addAll(into.examples().isEmpty() ? row.names() : List.of());
            Sample sample = reader.read(row, null);
            String label = sample.label() == null && sample.id() != null ? labels.get(sample.id()) : sample.label();
            if (label == null) {
                unlabelled++;
                return;
            }
            if (regression) {
                var unused = Values.finite("label", label);
            }
            if (sample.id() == null || ids.add(name + '\0' + sample.id())) {
                into.add(sample.features(), label);
            } else {
                repeated++;
            }
        };
        files.read(file, configuration, rows.handler(file, receiver), err);
        if (into.examples().isEmpty() && unlabelled > 0) {
            throw new InputException("no row of " + FileSource.name(file) + " has a label; name its column with"
                    + " --label, or give a file of labels with --labels. The columns are " + rows.fieldsText() + ".");
        }
        if (unlabelled + repeated + rows.rejected() > 0) {
            err.println("Left out of " + FileSource.name(file) + ": " + Figures.count(unlabelled, "row")
                    + " without a label, " + Figures.count(repeated) + " with a repeated id, and " + rows.rejectedText()
                    + ".");
        }
        Oddities.of(into.examples(), !regression)
                .forEach(remark -> err.println("In " + FileSource.name(file) + ", " + remark + "."));
    }

    /** The first label of each id, as a monitor would take it. */
    private Map<String, String> labelsById(String file) {
        Map<String, String> labels = new HashMap<>();
        Rows.Receiver receiver = (name, reader, row) -> reader.feed(row, null, (kind, sample) -> {
            if (sample.id() != null && sample.label() != null) {
                labels.putIfAbsent(sample.id(), sample.label());
            }
        });
        files.read(file, configuration, new Rows(configuration, monitor, err).handler(file, true, receiver, null), err);
        return labels;
    }
}
