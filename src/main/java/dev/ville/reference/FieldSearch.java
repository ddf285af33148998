package dev.ville.reference;

import dev.ville.config.Fields;
import dev.ville.config.Keys;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.error.InputException;
import dev.ville.model.loss.Loss;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the fields and the loss of one monitor, as far as the user did not give them. */
final class FieldSearch {
    private static final List<Role> WRITTEN_OUT =
            List.of(Role.ID, Role.TIME, Role.PREDICTION, Role.PROBABILITY, Role.LABEL, Role.LOSS);
    private static final Pattern ID = Pattern.compile("(.*_)?(id|uuid|guid)|index|idx|key");
    private static final int FEW_CLASSES = 20;
    private static final Set<String> BITS = Set.of("0", "1");

    private final MonitorConfiguration monitor;
    private final Excerpt rows;
    private final List<Finding> found = new ArrayList<>();

    /** The columns that have no role yet. */
    private final List<Column> spare;

    private final Set<Role> placed = EnumSet.noneOf(Role.class);
    private Column predictions;
    private Column probabilities;
    private Column labels;

    /** With {@code guessing}, the error rate of always answering the commonest label; not finite if there is none. */
    record Result(List<Finding> findings, double guessing) {}

    private FieldSearch(MonitorConfiguration monitor, Excerpt rows) {
        this.monitor = monitor;
        this.rows = rows;
        spare = unnamed(rows, monitor.fields());
        placed.addAll(monitor.fields().named().keySet());
        predictions = rows.read(Role.PREDICTION);
        probabilities = rows.read(Role.PROBABILITY);
        labels = rows.read(Role.LABEL);
    }

    /** {@code labelRows} are those of the files of labels, if there are any. Throws {@link InputException} where it is open. */
    static Result of(MonitorConfiguration monitor, Excerpt rows, @Nullable Excerpt labelRows) {
        if (!rows.isReadable()) {
            return new Result(List.of(), Double.NaN);
        }
        var search = new FieldSearch(monitor, rows);
        if (rows.isPlain()) {
            search.findFields(labelRows);
        } else if (labelRows != null) {
            search.labels = labelRows.read(Role.LABEL);
        }
        if (!monitor.given().has(Keys.LOSS)
                && monitor.settings().goal() == null
                && !monitor.given().has(Keys.COSTS)) {
            Task.loss(search.predictions, search.probabilities, search.labels, rows.read(Role.LOSS), labelRows == null)
                    .ifPresent(loss -> search.found.add(0, loss));
        }
        Map<String, Long> classes =
                search.labels.present().collect(Collectors.groupingBy(label -> label, Collectors.counting()));
        LongSummaryStatistics counts =
                classes.values().stream().mapToLong(Long::longValue).summaryStatistics();
        return new Result(search.found, 1 - (double) counts.getMax() / (double) counts.getSum());
    }

    private static List<Column> unnamed(Excerpt rows, Fields fields) {
        List<Column> columns = new ArrayList<>(rows.columns());
        columns.removeIf(column -> fields.named().values().stream().anyMatch(column::isCalled));
        return columns;
    }

    private void findFields(@Nullable Excerpt labelRows) {
        List<Column> all = List.copyOf(spare);
        WRITTEN_OUT.forEach(this::findUsual);
        findOutputs();
        if (labelRows != null) {
            findJoin(labelRows, all);
        } else {
            findId();
            findLabel();
        }
        if (predictions.holdsProbabilities() && probabilities.isEmpty() && !placed.contains(Role.PROBABILITY)) {
            takeScoresForWhatTheyAre();
        }
        found.sort(Comparator.comparing(finding -> WRITTEN_OUT.indexOf(finding.role())));
    }

    /** Between two usual names the monitor decides, and keeps watching for a wrong choice. */
    private void findUsual(Role role) {
        List<Column> usual = spare(column -> column.hasUsualName(role));
        if (usual.size() == 1 && !placed.contains(role)) {
            found.add(Finding.usual(role, usual.get(0)));
        }
        if (!usual.isEmpty()) {
            placed.add(role);
            spare.removeAll(usual);
        }
    }

    private void findOutputs() {
        if (!rows.read(Role.LOSS).isEmpty()) {
            return;
        }
        if (!placed.contains(Role.PREDICTION)
                && (predictions.isEmpty() || spare.stream().anyMatch(this::holdsPredictedClasses))) {
            // What was served counts, even where a probability is at hand: its cut-off may be another, or it may be
            // broken.
            boolean scored = !predictions.isEmpty() || !probabilities.isEmpty();
            List<Column> named = spare(column ->
                    scored ? holdsPredictedClasses(column) : column.isNamedLike(Role.PREDICTION) && !column.isEmpty());
            if (named.size() > 1) {
                throw several("prediction", named, "--prediction");
            }
            named.forEach(column ->
                    predictions = take(Role.PREDICTION, column, "The only column that is named like a prediction."));
        }
        if (probabilities.isEmpty() && !placed.contains(Role.PROBABILITY)) {
            List<Column> named = spare(column ->
                    column.isNamedLike(Role.PROBABILITY) && column.holdsProbabilities() && explainsPredictions(column));
            if (named.size() == 1) {
                probabilities = take(
                        Role.PROBABILITY,
                        named.get(0),
                        predictions.isEmpty()
                                ? "The only column that is named like a probability, and lies between 0 and 1."
                                : "It is named like a probability, and the predictions follow from it by a cut-off.");
            } else if (named.size() > 1 && predictions.isEmpty()) {
                throw several("probability", named, "--probability");
            }
        }
    }

    private boolean holdsPredictedClasses(Column column) {
        return column.isNamedLike(Role.PREDICTION)
                && !column.isEmpty()
                && (labels.isEmpty()
                        ? !column.hasFractions() && column.distinct().size() <= FEW_CLASSES
                        : column.share(labels.distinct()::contains) >= 0.5);
    }

    private boolean explainsPredictions(Column column) {
        String positive = Objects.requireNonNullElse(monitor.settings().loss().positiveClass(), "1");
        return predictions.isEmpty()
                || (predictions.distinct().size() == 2 && new Scores(column, predictions, positive).decideIt());
    }

    private void findId() {
        List<Column> ids = spare(column -> isNamedLikeAnId(column) && column.neverRepeats());
        if (ids.size() == 1 && !placed.contains(Role.ID)) {
            take(Role.ID, ids.get(0), "The only column that is named like an id, and was not seen to repeat.");
        }
        spare.removeAll(ids);
    }

    private static boolean isNamedLikeAnId(Column column) {
        return ID.matcher(Names.fold(column.word().replaceAll("(?<=[a-z])(?=[A-Z])", "_")))
                .matches();
    }

    private void findLabel() {
        boolean hasOutput = !predictions.isEmpty() || !probabilities.isEmpty();
        if (hasOutput && !placed.contains(Role.LABEL) && !placed.contains(Role.LOSS) && labels.isEmpty()) {
            boolean scores = predictions.holdsProbabilities()
                    && probabilities.isEmpty()
                    && spare.stream().anyMatch(column -> column.distinct().equals(BITS));
            Finding label = (scores
                            ? new LabelSearch(
                                    probabilities,
                                    predictions,
                                    monitor.settings().loss())
                            : new LabelSearch(
                                    predictions,
                                    probabilities,
                                    monitor.settings().loss()))
                    .among(spare, inputs());
            found.add(label);
            labels = spare(column -> column.name().equals(label.value())).get(0);
        }
    }

    /** How many spare columns come before the last of the model's outputs; all, if that is no single column. */
    private int inputs() {
        List<String> outputs = Stream.of(Role.PREDICTION, Role.PROBABILITY)
                .flatMap(role -> Stream.concat(
                        Stream.ofNullable(monitor.fields().named().get(role)),
                        found.stream().filter(finding -> finding.role() == role).map(Finding::value)))
                .toList();
        int before = 0;
        int inputs = spare.size();
        for (Column column : rows.columns()) {
            before += spare.contains(column) ? 1 : 0;
            inputs = outputs.stream().anyMatch(column::isCalled) ? before : inputs;
        }
        return inputs;
    }

    /** The id is what both kinds of file have, and the label what only those of labels have. */
    private void findJoin(Excerpt labelRows, List<Column> ofPredictions) {
        List<Column> theirs = unnamed(labelRows, monitor.labelFields());
        Predicate<Column> shared =
                column -> ofPredictions.stream().anyMatch(own -> own.isCalled(column.name()) && !own.isEmpty());
        if (!placed.contains(Role.ID)) {
            List<Column> ids =
                    spare(own -> own.neverRepeats() && theirs.stream().anyMatch(column -> column.isCalled(own.name())));
            if (ids.size() != 1) {
                return;
            }
            take(
                    Role.ID,
                    ids.get(0),
                    "The only column that the predictions and the labels share, and that was not seen to repeat.");
        }
        String given = monitor.labelFields().named().get(Role.LABEL);
        List<Column> usual = theirs.stream()
                .filter(column -> column.hasUsualName(Role.LABEL))
                .toList();
        if (given != null || !usual.isEmpty() || theirs.stream().anyMatch(column -> column.hasUsualName(Role.LOSS))) {
            labels = labelRows.columns().stream()
                    .filter(column -> given == null ? usual.contains(column) : column.isCalled(given))
                    .findFirst()
                    .orElse(labels);
            if (given == null && usual.size() == 1) {
                addLabelOfFile(Finding.usual(Role.LABEL, usual.get(0)));
            }
            return;
        }
        List<Column> rest = theirs.stream()
                .filter(shared.or(column -> column.hasUsualName(Role.ID)
                                || column.hasUsualName(Role.TIME)
                                || column.hasUsualName(Role.ROW)
                                || column.isNamedLike(Role.PREDICTION)
                                || column.isNamedLike(Role.PROBABILITY))
                        .negate())
                .toList();
        if (rest.size() > 1) {
            throw several("label", rest, "--label");
        }
        for (Column column : rest) {
            labels = column;
            addLabelOfFile(Finding.guess(
                    Role.LABEL, column, "The only column that the labels have, and the predictions lack."));
        }
    }

    private void addLabelOfFile(Finding label) {
        found.add(placed.contains(Role.LABEL) ? label.amongLabels() : label);
    }

    /** Numbers between 0 and 1 beside labels of 0 and 1 are probabilities, whatever their column is called. */
    private void takeScoresForWhatTheyAre() {
        Optional<Finding> named = found.stream()
                .filter(finding -> finding.role() == Role.PREDICTION)
                .findFirst();
        boolean asNumbers = monitor.settings().input() == Loss.Input.NUMBER;
        if (named.isPresent() && !asNumbers && labels.distinct().equals(BITS)) {
            found.remove(named.get());
            probabilities = new Column(named.get().value(), predictions.values());
            predictions = new Column(Fields.NONE, List.of());
            found.add(Finding.guess(Role.PREDICTION, predictions, "No column holds the predicted class."));
            found.add(Finding.guess(
                    Role.PROBABILITY, probabilities, "It lies between 0 and 1, and the labels are 0 and 1."));
        }
    }

    private List<Column> spare(Predicate<Column> wanted) {
        return spare.stream().filter(wanted).toList();
    }

    private Column take(Role role, Column column, String why) {
        found.add(Finding.guess(role, column, why));
        placed.add(role);
        spare.remove(column);
        return column;
    }

    private static InputException several(String what, List<Column> columns, String flag) {
        return new InputException("no column has a usual name of the " + what + ", and several could be it: "
                + Names.listed(columns.stream().map(Column::name).toList()) + ". Name one with " + flag + ".");
    }
}
