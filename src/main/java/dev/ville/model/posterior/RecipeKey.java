package dev.ville.model.posterior;

import dev.ville.bounds.DeclaredInequality;
import dev.ville.bounds.Inequality;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.DoublePredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A choice in a {@link Recipe}. It has one name as a flag of {@code certify} and as a key under {@code trainer}. */
public enum RecipeKey {
    MODEL(oneOf("linear", "mlp"), "linear", "The model"),
    WIDTH(whole(1, 100_000), "600", "The units of each hidden layer"),
    DEPTH(whole(1, 100), "1", "The number of hidden layers"),
    USE_SERVED(
            oneOf("true", "false"), "false", "Whether the served model's prediction and probabilities are inputs too"),
    POSTERIOR(
            oneOf("gaussian", "dirac", "student", "gibbs"),
            null,
            "The posterior, gaussian unless the bound needs another"),
    BOUND(
            oneOf(DeclaredInequality.allLabels().toArray(String[]::new)),
            null,
            "The bound to minimise and report, certificate unless the posterior needs another"),
    OPTIMISER(oneOf("adam", "cocob"), "adam", "The optimiser"),
    STEPS(whole(1, 100_000_000), null, "The posterior's training steps, by default from the number of samples"),
    PRIOR_STEPS(whole(1, 100_000_000), null, "A learned prior's training steps, by default from the number of samples"),
    DROPOUT(
            number("at least 0 and under 1", x -> x >= 0 && x < 1),
            "0",
            "The share of inputs hidden from a prior's step"),
    DRAWS(
            whole(2, Posterior.MOST_DRAWS),
            null,
            "The draws of the posterior that score each sample, by default none where its mean loss is known exactly"),
    VARIANCE(oneOf("each", "shared"), "each", "A Gaussian's variance, for each weight or shared by all"),
    LIPSCHITZ(
            either(oneOf("search", "loss"), number("of at least 0 that an earlier search found", x -> x >= 0)),
            "search",
            "The gap's Lipschitz constant, estimated by a search or the loss's own"),
    INTERMEDIATE(
            oneOf("learned", "prior", "posterior"),
            "learned",
            "The Gaussian that a bound puts between the posterior and the prior"),
    DEGREES(number("above 1", x -> x > 1), "10", "A Student posterior's degrees of freedom"),
    INVERSE_TEMPERATURE(
            positive(), null, "A Gibbs posterior's gamma, by default the one that suits the bound flat-minima"),
    TAIL_INDEX(number("above 1 and at most 2", x -> x > 1 && x <= 2), null, "The alpha of heavy-tail's stable noise"),
    TAIL_CONSTANT(positive(), null, "The constant C of heavy-tail"),
    QSB(
            number("above 0 and at most 1", x -> x > 0 && x <= 1),
            "1",
            "The self-bounding constant C that you claim; for poincare-data, a limit on each class's risk"),
    GRADIENT_QSB(
            positive(),
            null,
            "For empirical-flat-minima, the squared gradient's self-bounding constant that you claim"),
    GRADIENT_TERM(
            oneOf("descend", "measure"), "descend", "Whether training lowers a flat-minima bound's gradient term"),
    DATA_POINCARE(positive(), null, "For poincare-data, the Poincare constant of the scaled inputs that you claim"),
    SUBGAUSSIAN(positive(), null, "For the bound subgaussian, the sigma that you claim, in the loss's units"),
    SMOOTHNESS(
            positive(),
            null,
            "The Lipschitz constant of a gradient, the gap's for gradient-lipschitz and the loss's for empirical-flat-minima"),
    DIAMETER(positive(), null, "For gradient-lipschitz, the diameter D of the set of weights");

    private record Rule(String wanted, Predicate<String> admits) {}

    @SuppressWarnings("ImmutableEnumChecker") // The predicates hold no state.
    private final Rule rule;

    private final @Nullable String byDefault;
    private final String meaning;

    RecipeKey(Rule rule, @Nullable String byDefault, String meaning) {
        this.rule = rule;
        this.byDefault = byDefault;
        this.meaning = meaning;
    }

    public static List<String> labels() {
        return Arrays.stream(values()).map(RecipeKey::label).toList();
    }

    public static RecipeKey labelled(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String help() {
        return meaning + ": " + rule.wanted() + (byDefault == null ? "." : " (default: " + byDefault + ").");
    }

    /** The value in its one spelling. */
    public String checked(String value) {
        String plain = value.strip().toLowerCase(Locale.ROOT);
        plain = this == BOUND && plain.equals("maurer") ? Inequality.MCALLESTER.label() : plain;
        if (!rule.admits().test(plain)) {
            throw new IllegalArgumentException(
                    label() + " must be " + rule.wanted() + ", not " + UnusableRecord.quote(value));
        }
        return plain;
    }

    @Nullable
    String byDefault() {
        return byDefault;
    }

    /** The papers give these no value, so the user must. */
    boolean isRequired() {
        return this == TAIL_INDEX
                || this == TAIL_CONSTANT
                || this == SMOOTHNESS
                || this == DIAMETER
                || this == DATA_POINCARE
                || this == SUBGAUSSIAN;
    }

    String purpose() {
        return switch (this) {
            case WIDTH, DEPTH -> "the model mlp";
            case DRAWS -> "a randomised posterior";
            case VARIANCE -> "a gaussian posterior under a bound that uses KL alone";
            case LIPSCHITZ ->
                "bounds that use the gap's Lipschitz constant, such as kl-wasserstein, unless intermediate is posterior";
            case INTERMEDIATE -> "bounds that add a distance to a divergence, such as kl-wasserstein";
            case DEGREES -> "a student posterior";
            case INVERSE_TEMPERATURE -> "a gibbs posterior";
            case TAIL_INDEX, TAIL_CONSTANT -> "the bound heavy-tail";
            case QSB -> "the bounds flat-minima, empirical-flat-minima, poincare-data and log-sobolev";
            case GRADIENT_QSB -> "the bound empirical-flat-minima";
            case GRADIENT_TERM -> "the bounds flat-minima, empirical-flat-minima and poincare-data";
            case DATA_POINCARE -> "the bound poincare-data";
            case SUBGAUSSIAN -> "the bound subgaussian";
            case SMOOTHNESS -> "the bounds gradient-lipschitz and empirical-flat-minima";
            case DIAMETER -> "the bound gradient-lipschitz";
            default -> "training";
        };
    }

    private static Rule oneOf(String... names) {
        String last = names[names.length - 1];
        return new Rule(
                String.join(", ", List.of(names).subList(0, names.length - 1)) + " or " + last,
                List.of(names)::contains);
    }

    private static Rule either(Rule first, Rule second) {
        return new Rule(
                first.wanted() + ", or " + second.wanted(), first.admits().or(second.admits()));
    }

    private static Rule whole(int least, int most) {
        return new Rule("a whole number from " + least + " to " + most, text -> {
            double value = Values.number(text);
            return value >= least && value <= most && value == Math.rint(value);
        });
    }

    private static Rule positive() {
        return number("above 0", x -> x > 0);
    }

    private static Rule number(String wanted, DoublePredicate admits) {
        return new Rule(
                "a number " + wanted,
                text -> Values.number(text) < Weights.LARGEST && admits.test(Values.number(text)));
    }
}
