package dev.ville.reference;

import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.error.InputException;
import dev.ville.model.Values;
import dev.ville.model.loss.LossSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds a label that has no usual name. With the wrong column a bad model would pass, so one is taken only if it fits,
 * and every other is ruled out. That a column agrees badly with the model does not rule it out: so does a bad model's label.
 */
final class LabelSearch {
    /** The least κ, or R², that is plainly more than chance. */
    private static final double PLAIN = 0.3;

    private static final double CHANCE = 0.1;

    /** From this κ on, a column may be the prediction with a few overrides. */
    private static final double NEARLY_A_COPY = 0.95;

    private static final double NEARLY_A_LINE = 0.9995;
    private static final double MOST_MISCALIBRATION = 0.1;

    /** A model either ranks its label or has its base rate. A column that it does not rank, with odds off by this factor, is no label. */
    private static final double OTHER_BASE_RATE = 4;

    /** A column in other words than the predictions' is a rival if it agrees with them this well, for the best column's 1. */
    private static final double RIVAL = 0.6;

    /** A rare label agrees little with a model that was trained on balanced classes, but is still ranked this well. */
    private static final double PLAIN_RANKING = 0.75;

    /** A column with this many others on each side, before the model's outputs, stands among the features. */
    private static final int NEIGHBOURS = 4;

    private static final int LEAST_ROWS = 30;
    private static final int MOST_CLASSES = 20;

    /** With {@code fits} it can be taken. Without, it only keeps others from being taken. */
    private record Candidate(Column column, boolean fits, double strength, String why) {}

    private final Column predictions;
    private final Column probabilities;
    private final String positive;
    private final Set<String> classes;

    /** Either column may be empty. With only probabilities, the predictions are those at the cut-off. */
    LabelSearch(Column predictions, Column probabilities, LossSettings loss) {
        positive = Objects.requireNonNullElse(loss.positiveClass(), "1");
        this.probabilities = probabilities;
        this.predictions = predictions.isEmpty()
                ? probabilities.mapped(probability -> Values.number(probability) >= loss.cutoff() ? positive : "0")
                : predictions;
        classes = this.predictions.distinct();
    }

    /**
     * Throws {@link InputException}, with the candidates, unless exactly one column plainly fits.
     *
     * @param columns those that have no role, in the file's order
     * @param inputs how many of them come before the model's outputs
     */
    Finding among(List<Column> columns, int inputs) {
        List<Candidate> candidates = new ArrayList<>();
        List<Column> usable = columns.stream()
                .filter(column -> column.distinct().size() > 1 && !isAnOutput(column))
                .toList();
        usable.forEach(column -> judge(column).ifPresent(candidates::add));
        double best = candidates.stream().mapToDouble(Candidate::strength).max().orElse(0);
        usable.stream()
                .filter(column ->
                        candidates.stream().noneMatch(each -> each.column().equals(column)))
                .toList()
                .forEach(column -> inOtherWords(column, best).ifPresent(candidates::add));
        if (candidates.size() == 1 && candidates.get(0).fits()) {
            Candidate only = candidates.get(0);
            return Finding.guess(
                    Role.LABEL, only.column(), "It " + only.why() + ", and no other column could be the label.");
        }
        Optional<Finding> placed = byPlaceAndRanking(candidates, columns, inputs);
        if (placed.isPresent()) {
            return placed.get();
        }
        String start = "no column has a usual name of the label, and ";
        if (candidates.isEmpty()) {
            throw new InputException(
                    start + "none fits the predictions without being a copy of them. Name it with --label,"
                            + " or give a file of labels with --labels. The columns are "
                            + Names.listed(columns.stream().map(Column::name).toList()) + ".");
        }
        throw new InputException(start + (candidates.size() == 1 ? "none plainly fits" : "several could be it")
                + ". Name it with --label."
                + candidates.stream()
                        .sorted(Comparator.comparingDouble(Candidate::strength).reversed())
                        .limit(MOST_CLASSES)
                        .map(each -> "\n  " + each.column().quoted() + " " + each.why() + ".")
                        .collect(Collectors.joining()));
    }

    /**
     * Where no candidate agrees plainly, two other signs together settle it: one candidate alone was added after the
     * model's outputs while the others stand amid its inputs, and the probabilities rank that one well and best.
     */
    private Optional<Finding> byPlaceAndRanking(List<Candidate> candidates, List<Column> columns, int inputs) {
        if (inputs <= 2 * NEIGHBOURS
                || inputs == columns.size()
                || probabilities.isEmpty()
                || classes.size() != 2
                || candidates.stream()
                        .anyMatch(each -> each.strength() >= PLAIN
                                || each.column().isNamedLike(Role.LABEL)
                                || !each.column().distinct().equals(classes))) {
            return Optional.empty();
        }
        Column next = columns.get(inputs);
        List<Column> others = candidates.stream()
                .map(Candidate::column)
                .filter(column -> !column.equals(next))
                .toList();
        double ranking = new Scores(probabilities, next, positive).ranking();
        boolean settled = others.size() < candidates.size()
                && ranking >= PLAIN_RANKING
                && columns.subList(NEIGHBOURS, inputs - NEIGHBOURS).containsAll(others)
                && others.stream().allMatch(other -> new Scores(probabilities, other, positive).ranking() < ranking);
        return settled
                ? Optional.of(Finding.guess(
                        Role.LABEL,
                        next,
                        "It has the predictions' classes, stands right after the model's outputs, and the probabilities rank it well (AUC "
                                + Math.round(100 * ranking) / 100.0 + ")."
                                + (others.isEmpty()
                                        ? ""
                                        : " Any other column with those classes stands amid the features, and is ranked worse: "
                                                + Names.listed(others.stream()
                                                        .map(Column::name)
                                                        .toList()) + ".")))
                : Optional.empty();
    }

    private boolean isAnOutput(Column column) {
        Agreement agreement = Agreement.of(column, predictions);
        return column.isNamedLike(Role.PREDICTION)
                || column.isNamedLike(Role.PROBABILITY)
                || (!column.isNamedLike(Role.LABEL) && agreement.equal() == 1);
    }

    private Optional<Candidate> judge(Column column) {
        Agreement agreement = Agreement.of(column, predictions);
        if (predictions.hasFractions()
                || (predictions.isNumeric() && classes.size() > MOST_CLASSES && agreement.kappa() < PLAIN)) {
            return asNumbers(column, agreement);
        }
        Set<String> values = column.distinct();
        // A model may never predict a rare class, and an excerpt may lack one.
        boolean sameClasses = values.equals(classes)
                || (classes.size() == 1 && values.size() == 2 && values.containsAll(classes))
                || (classes.size() > 2
                        && column.share(classes::contains) >= 0.9
                        && predictions.share(values::contains) >= 0.9);
        return sameClasses ? asClasses(column, agreement) : Optional.empty();
    }

    private Optional<Candidate> asClasses(Column column, Agreement agreement) {
        double kappa = agreement.kappa();
        boolean named = column.isNamedLike(Role.LABEL);
        String why =
                "has the predictions' classes and agrees with them in " + percent(agreement.equal()) + " of the rows";
        Scores scores = probabilities.isEmpty()
                        || column.distinct().size() > 2
                        || column.share(value -> Values.standsFor(value, positive)) == 0
                ? null
                : new Scores(probabilities, column, positive);
        if (kappa >= NEARLY_A_COPY || (scores != null && scores.decideIt())) {
            return rival(column, kappa, why + ", and may be a copy of the model's output");
        }
        if (named) {
            return Optional.of(new Candidate(column, true, kappa, "is named like a label, " + why));
        }
        if (!(kappa >= PLAIN) || agreement.rows() < LEAST_ROWS) {
            return kappa < CHANCE
                            && scores != null
                            && scores.oddsApart() > OTHER_BASE_RATE
                            && Math.abs(scores.ranking() - 0.5) < CHANCE
                    ? Optional.empty()
                    : rival(column, kappa, why + ", which is not plainly more than chance");
        }
        if (scores != null && scores.miscalibration() > MOST_MISCALIBRATION) {
            return rival(column, kappa, why + ", but the model's probabilities do not forecast it");
        }
        return Optional.of(new Candidate(column, true, kappa, why + ", far more than chance"));
    }

    private Optional<Candidate> asNumbers(Column column, Agreement agreement) {
        if (!column.isNumeric() || !(agreement.offset() <= 1 || agreement.explained() > 0)) {
            return Optional.empty();
        }
        String why = "has numbers of the predictions' size, and they explain "
                + percent(Math.max(0, agreement.explained())) + " of its variance";
        if (agreement.correlation() >= NEARLY_A_LINE) {
            return rival(column, 1, why + ", so it may be a copy of them");
        }
        boolean fits =
                column.isNamedLike(Role.LABEL) || (agreement.explained() >= PLAIN && agreement.rows() >= LEAST_ROWS);
        return Optional.of(new Candidate(column, fits, agreement.explained(), why));
    }

    /** Such as {@code yes} and {@code no}, where the model says 1 and 0. */
    private Optional<Candidate> inOtherWords(Column column, double best) {
        String why = "has other values than the predictions, such as "
                + Names.listed(column.distinct().stream().limit(2).toList());
        if (column.isNamedLike(Role.LABEL)) {
            return rival(column, 0, "is named like a label, but " + why);
        }
        double asWritten = Agreement.of(column, predictions).kappa();
        if (asWritten >= PLAIN) {
            return rival(column, asWritten, "goes with the predictions, but has other classes than they have");
        }
        if (classes.size() != 2
                || column.distinct().size() != 2
                || column.distinct().equals(classes)) {
            return Optional.empty();
        }
        String first = column.distinct().iterator().next();
        List<String> both = List.copyOf(classes);
        double kappa = IntStream.of(0, 1)
                .mapToDouble(side -> Agreement.of(
                                column.mapped(value -> both.get(value.equals(first) ? side : 1 - side)), predictions)
                        .kappa())
                .max()
                .orElseThrow();
        return kappa < 1 && kappa >= Math.max(PLAIN, RIVAL * best)
                ? rival(column, kappa, "goes with the predictions, but " + why + " (see --predicted-as)")
                : Optional.empty();
    }

    private static Optional<Candidate> rival(Column column, double strength, String why) {
        return Optional.of(new Candidate(column, false, Double.isNaN(strength) ? 0 : strength, why));
    }

    private static String percent(double share) {
        return Math.round(100 * share) + "%";
    }
}
