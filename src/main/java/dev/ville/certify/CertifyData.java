package dev.ville.certify;

import dev.ville.config.Configuration;
import dev.ville.config.MonitorSettings;
import dev.ville.config.Names;
import dev.ville.config.TrainerSettings;
import dev.ville.engine.series.Models;
import dev.ville.error.InputException;
import dev.ville.input.file.FileSource;
import dev.ville.input.file.RowHandler;
import dev.ville.input.file.Rows;
import dev.ville.input.row.GroupField;
import dev.ville.input.row.Row;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import dev.ville.model.loss.RegressionLoss;
import dev.ville.model.posterior.ServedInputs;
import dev.ville.report.Figures;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    private final @Nullable GroupField group;
    private final Respellings respellings = new Respellings();
    private Set<String> trainingGroups = Set.of();

    /** One file as it was read. */
    private record Read(Set<String> features, Set<String> groups, Labelled rows) {}

    /** The first label of each id, as a monitor would take it, and the ids that later got another. */
    private record Labels(Map<String, String> byId, Set<String> contradicted) {}

    /** With {@code group}, rows that share a value of that field stay together, and the field is no feature. */
    public CertifyData(
            Configuration configuration,
            FileSource files,
            List<String> dropped,
            @Nullable String group,
            PrintWriter err) {
        this.configuration = configuration;
        this.files = files;
        this.dropped = dropped;
        this.err = err;
        monitor = files.monitor(Names.DEFAULT_MONITOR);
        this.group = group == null
                ? null
                : new GroupField(group, configuration.monitor(monitor).fields());
    }

    /** Those of all the files that were read. */
    public Respellings respellings() {
        return respellings;
    }

    public static DataSet.Kind kindOf(String file) {
        return file.equals(FileSource.STANDARD_INPUT) ? DataSet.Kind.SAMPLES : DataSet.kindOf(Path.of(file));
    }

    public Labelled training(String file, @Nullable String labels) {
        Read read = read(file, labels);
        requireServed(file, read);
        trainingFeatures.addAll(read.features());
        trainingGroups = read.groups();
        columns.addAll(read.features());
        for (String name : dropped) {
            if (columns.stream().noneMatch(column -> covers(name, column))) {
                throw new InputException(FileSource.name(file) + " has no column " + UnusableRecord.quote(name)
                        + " to drop."
                        + (columns.isEmpty()
                                ? ""
                                : " Did you mean " + UnusableRecord.quote(Names.nearest(name, columns)) + "?"));
            }
        }
        return read.rows();
    }

    public Labelled test(String file, @Nullable String labels) {
        Read read = read(file, labels);
        requireServed(file, read);
        if (!trainingFeatures.isEmpty() && Collections.disjoint(read.features(), trainingFeatures)) {
            throw new InputException(FileSource.name(file) + " has none of the training rows' features");
        }
        List<String> shared =
                read.groups().stream().filter(trainingGroups::contains).toList();
        if (!shared.isEmpty()) {
            throw new InputException(FileSource.name(file) + " shares " + Figures.count(shared.size(), "group")
                    + " with the training rows, such as " + UnusableRecord.quote(shared.get(0))
                    + ", so it is no test on new groups. Keep each group in one file, or use --test-fraction.");
        }
        return read.rows();
    }

    private void requireServed(String file, Read read) {
        if (usesServed() && read.features().stream().noneMatch(ServedInputs::isOne)) {
            throw new InputException("use-served needs the served model's output, and no row of "
                    + FileSource.name(file) + " has one; name its field with --prediction or --probability");
        }
    }

    private Read read(String file, @Nullable String labels) {
        var set = new DataSet(column -> isGroup(column) || dropped.stream().anyMatch(name -> covers(name, column)));
        DataSet.Kind kind = kindOf(file);
        if (kind == DataSet.Kind.SAMPLES) {
            return readSamples(file, labels(labels), set);
        }
        if (group != null) {
            throw new InputException("--group needs a file with named fields, and " + file + " is "
                    + (kind == DataSet.Kind.IDX ? "an idx" : "a LIBSVM") + " file");
        }
        if (kind == DataSet.Kind.IDX) {
            IdxFile.read(Path.of(file), labels == null ? null : Path.of(labels), set);
        } else if (labels == null) {
            LibsvmFile.read(Path.of(file), set);
        } else {
            throw new InputException(file + " is a LIBSVM file, which holds its own labels; drop " + labels);
        }
        requireRows(file, set);
        return new Read(features(set), Set.of(), Labelled.of(set.examples()));
    }

    private static void requireRows(String file, DataSet set) {
        if (set.examples().isEmpty()) {
            throw new InputException(FileSource.name(file) + " holds no rows");
        }
    }

    private boolean isGroup(String column) {
        return group != null && group.isFeature(column);
    }

    private Set<String> features(DataSet set) {
        Set<String> features = new LinkedHashSet<>(set.columns());
        features.removeIf(this::isGroup);
        return features;
    }

    /** A name also covers the members of an object or a list. */
    private static boolean covers(String name, String column) {
        return column.equals(name) || column.startsWith(name + ".");
    }

    private boolean usesServed() {
        TrainerSettings trainer = configuration.monitor(monitor).settings().trainer();
        return trainer != null && trainer.recipe().usesServed();
    }

    private static Served served(Sample sample, MonitorSettings settings) {
        return sample.models()
                .getOrDefault(Objects.requireNonNullElse(settings.champion(), Models.CHAMPION), sample.served());
    }

    private Read readSamples(String file, Labels labels, DataSet into) {
        MonitorSettings settings = configuration.monitor(monitor).settings();
        boolean regression = settings.loss().unlimited() instanceof RegressionLoss;
        var rows = new Rows(configuration, monitor, err);
        var intake = new RowIntake(into);
        Rows.Receiver receiver = (name, reader, row) -> {
            if (files.namesMonitor() && !name.equals(monitor)) {
                return;
            }
            columns.addAll(into.examples().isEmpty() ? row.names() : List.of());
            String value = group == null ? null : group.of(row);
            if (value != null) {
                intake.hear(value);
            }
            Sample sample = reader.read(row, null);
            respellings.note(row, sample.features());
            String joinedBy = sample.label() == null ? sample.id() : null;
            String label = joinedBy == null ? sample.label() : labels.byId().get(joinedBy);
            if (label == null) {
                intake.unlabelled();
                return;
            }
            if (regression) {
                var unused = Values.finite("label", label);
            }
            intake.add(
                    name,
                    sample,
                    usesServed()
                            ? ServedInputs.added(sample.features(), served(sample, settings), settings.loss())
                            : sample.features(),
                    label,
                    joinedBy != null && labels.contradicted().contains(joinedBy),
                    value);
        };
        files.read(file, configuration, checkingGroup(file, rows.handler(file, receiver)), err);
        if (group != null && !intake.sawGroup() && rows.rejected() > 0) {
            throw new InputException("no row of " + FileSource.name(file) + " has a value for "
                    + UnusableRecord.quote(group.name()) + ", which --group names. The fields are "
                    + rows.fieldsText() + ".");
        }
        if (into.examples().isEmpty() && intake.sawUnlabelled()) {
            throw new InputException("no row of " + FileSource.name(file) + " has a label; name its column with"
                    + " --label, or give a file of labels with --labels. The columns are " + rows.fieldsText() + ".");
        }
        requireRows(file, into);
        Labelled labelled = intake.labelled(group == null ? null : group.name(), rows.rejectedByReason());
        if (!labelled.intake().text().isEmpty()) {
            err.println("Left out of " + FileSource.name(file) + ": "
                    + labelled.intake().text() + ".");
        }
        Oddities.of(into.examples(), !regression)
                .forEach(remark -> err.println("In " + FileSource.name(file) + ", " + remark + "."));
        return new Read(features(into), intake.groupNames(), labelled);
    }

    /** A table without the group's column is refused at its header, and not row by row. */
    private RowHandler checkingGroup(String file, RowHandler handler) {
        return new RowHandler() {
            private String name = FileSource.name(file);

            @Override
            public void part(String part) {
                name = part;
                handler.part(part);
            }

            @Override
            public void columns(List<String> names) {
                handler.columns(names);
                if (group != null && !group.isAmong(names)) {
                    throw new InputException(name + " has no column "
                            + UnusableRecord.quote(group.name()) + " for --group. Did you mean "
                            + UnusableRecord.quote(Names.nearest(group.name(), names)) + "?");
                }
            }

            @Override
            public void row(long line, Row row) {
                handler.row(line, row);
            }

            @Override
            public void unusable(long line, UnusableRecord why) {
                handler.unusable(line, why);
            }
        };
    }

    private Labels labels(@Nullable String file) {
        var labels = new Labels(new HashMap<>(), new HashSet<>());
        if (file == null) {
            return labels;
        }
        Rows.Receiver receiver = (name, reader, row) -> reader.feed(row, null, (kind, sample) -> {
            if (sample.id() != null && sample.label() != null) {
                String first = labels.byId().putIfAbsent(sample.id(), sample.label());
                if (first != null && !first.equals(sample.label())) {
                    labels.contradicted().add(sample.id());
                }
            }
        });
        files.read(file, configuration, new Rows(configuration, monitor, err).handler(file, true, receiver, null), err);
        return labels;
    }
}
