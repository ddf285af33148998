package dev.ville.model.posterior;

import dev.ville.bounds.Claim;
import dev.ville.bounds.DeclaredInequality;
import dev.ville.bounds.DeclaredInequality.EmpiricalFlatMinima;
import dev.ville.bounds.DeclaredInequality.PoincareData;
import dev.ville.bounds.DeclaredInequality.Subgaussian;
import dev.ville.bounds.Inequality;
import dev.ville.bounds.LossRange;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * What to train and by which bound, alike for {@code certify} and the sidecar. Each method throws {@link
 * IllegalArgumentException} with a message for the user.
 *
 * @param given the choices that were made, as text
 */
public record Recipe(Map<RecipeKey, String> given) {
    public static final Recipe DEFAULTS = new Recipe(Map.of());

    /** The family of the posterior. */
    public enum Law {
        GAUSSIAN,
        DIRAC,
        STUDENT,
        GIBBS;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A choice that does not suit the others, or the loss. */
    public static final class Unsuitable extends IllegalArgumentException {
        private static final long serialVersionUID = 1;

        private final RecipeKey key;

        Unsuitable(RecipeKey key, String message) {
            super(message);
            this.key = key;
        }

        public RecipeKey key() {
            return key;
        }
    }

    public Recipe {
        Map<RecipeKey, String> checked = new EnumMap<>(RecipeKey.class);
        given.forEach((key, value) -> checked.put(key, key.checked(value)));
        given = Collections.unmodifiableMap(checked);
    }

    /** Reads what {@link #texts} gave. */
    public static Recipe parse(List<String> texts) {
        Map<RecipeKey, String> given = new EnumMap<>(RecipeKey.class);
        for (String text : texts) {
            int sign = text.indexOf('=');
            given.put(RecipeKey.labelled(text.substring(0, Math.max(0, sign))), text.substring(sign + 1));
        }
        return new Recipe(given);
    }

    /** Each choice as {@code key=value}. */
    public List<String> texts() {
        return given.entrySet().stream()
                .map(choice -> choice.getKey().label() + "=" + choice.getValue())
                .toList();
    }

    public boolean has(RecipeKey key) {
        return given.containsKey(key);
    }

    public String text(RecipeKey key) {
        return Objects.requireNonNull(given.getOrDefault(key, key.byDefault()), key.label());
    }

    public double number(RecipeKey key) {
        return Double.parseDouble(text(key));
    }

    /** A count whose default depends on the data. */
    public int count(RecipeKey key, int otherwise) {
        return has(key) ? (int) number(key) : otherwise;
    }

    /** This recipe, with the value unless the key has one. */
    public Recipe orElse(RecipeKey key, String value) {
        Map<RecipeKey, String> more = new EnumMap<>(RecipeKey.class);
        more.put(key, value);
        more.putAll(given);
        return new Recipe(more);
    }

    public boolean usesServed() {
        return Boolean.parseBoolean(text(RecipeKey.USE_SERVED));
    }

    public int depth() {
        return text(RecipeKey.MODEL).equals("mlp") ? (int) number(RecipeKey.DEPTH) : 0;
    }

    public int width() {
        return depth() == 0 ? 0 : (int) number(RecipeKey.WIDTH);
    }

    /** Known once the recipe is {@link #completed}. */
    public Law law() {
        return Law.valueOf(text(RecipeKey.POSTERIOR).toUpperCase(Locale.ROOT));
    }

    /** Known once the recipe is {@link #completed}. For a {@link DeclaredInequality}, it is that one's base. */
    public Inequality bound() {
        return DeclaredInequality.baseOf(text(RecipeKey.BOUND));
    }

    private boolean boundIs(String label) {
        return text(RecipeKey.BOUND).equals(label);
    }

    /** Whether all weights have one variance, as every bound that is not about KL alone needs. */
    public boolean sharesVariance() {
        return bound().form() != Inequality.Form.KL || text(RecipeKey.VARIANCE).equals("shared");
    }

    /** Whether the bound adds a distance to a divergence, and leaves open where η lies. */
    public boolean interpolates() {
        return switch (bound()) {
            case AMIT, STUDENT, HEAVY_TAIL -> false;
            default -> bound().form() == Inequality.Form.GAP || bound().form() == Inequality.Form.LOSS;
        };
    }

    /** Whether the gap's Lipschitz constant comes from Theorem 6.1. At η = ρ there is no distance to multiply. */
    public boolean searchesLipschitz() {
        return uses(RecipeKey.LIPSCHITZ) && !text(RecipeKey.LIPSCHITZ).equals("loss");
    }

    private boolean hasDistance() {
        return !text(RecipeKey.INTERMEDIATE).equals("posterior");
    }

    /** Whether the posterior is one of the prior's own models, so that nothing is learned without a learned prior. */
    public boolean needsLearnedPrior() {
        return law() == Law.DIRAC && (bound().form() == Inequality.Form.KL || bound() == Inequality.RADEMACHER);
    }

    /** Names the posterior and the bound where they are left open, and checks that all suits the loss. */
    public Recipe completed(LossSettings loss) {
        Law usual = has(RecipeKey.BOUND) ? laws().get(0) : Law.GAUSSIAN;
        Recipe recipe = orElse(RecipeKey.POSTERIOR, usual.label());
        recipe = recipe.orElse(RecipeKey.BOUND, recipe.usualBound(loss).label());
        recipe.check(loss);
        return recipe;
    }

    private Inequality usualBound(LossSettings loss) {
        return switch (law()) {
            case GAUSSIAN -> Inequality.CERTIFICATE;
            case DIRAC ->
                Lipschitz.exists(loss) && isBounded(loss) ? Inequality.KL_WASSERSTEIN : Inequality.CERTIFICATE;
            case STUDENT -> Inequality.STUDENT;
            case GIBBS -> has(RecipeKey.TAIL_INDEX) ? Inequality.HEAVY_TAIL : Inequality.LOG_SOBOLEV;
        };
    }

    private List<Law> laws() {
        return switch (boundIs(Subgaussian.LABEL) ? Inequality.CERTIFICATE : bound()) {
            case CERTIFICATE -> List.of(Law.GAUSSIAN, Law.DIRAC);
            case VARIATION, SECOND_MOMENT, MCALLESTER, KL, CATONI, FLAT_MINIMA -> List.of(Law.GAUSSIAN);
            case STUDENT -> List.of(Law.STUDENT);
            case RADEMACHER -> List.of(Law.DIRAC);
            case HEAVY_TAIL, LOG_SOBOLEV -> List.of(Law.GIBBS);
            case GRADIENT_LIPSCHITZ -> List.of(Law.GAUSSIAN, Law.DIRAC);
            default -> List.of(Law.GAUSSIAN, Law.DIRAC, Law.STUDENT);
        };
    }

    private void check(LossSettings loss) {
        String bound = "the bound " + text(RecipeKey.BOUND);
        require(
                RecipeKey.BOUND,
                laws().contains(law()),
                bound + " is not for a " + law().label() + " posterior; it takes "
                        + String.join(" or ", laws().stream().map(Law::label).toList()));
        require(
                RecipeKey.BOUND,
                isBounded(loss) || Claim.allowsUnbounded(bound()),
                bound + " needs a bounded loss: set clip");
        Inequality.Form form = bound().form();
        require(
                RecipeKey.BOUND,
                form == Inequality.Form.KL || form == Inequality.Form.FINITE || Lipschitz.exists(loss),
                bound + " needs a loss with a slope, and " + loss.name() + " has none; use margin, brier or log");
        boolean provenSmooth = boundIs(EmpiricalFlatMinima.LABEL) && Lipschitz.hasSmoothGradient(loss, depth());
        for (RecipeKey key : RecipeKey.values()) {
            require(key, !has(key) || uses(key), key.label() + " has no effect here: it is only for " + key.purpose());
            require(
                    RecipeKey.BOUND,
                    has(key) || !uses(key) || !key.isRequired() || (key == RecipeKey.SMOOTHNESS && provenSmooth),
                    bound + " needs a value for " + key.label());
        }
        require(
                RecipeKey.INTERMEDIATE,
                hasDistance() || law() == Law.GAUSSIAN,
                "the intermediate is a Gaussian, so it cannot be a " + law().label() + " posterior");
        require(
                has(RecipeKey.WIDTH) ? RecipeKey.WIDTH : RecipeKey.DEPTH,
                Model.count(2, 1, width(), depth()) <= Model.MOST_WEIGHTS,
                "a network of this width and depth has more than " + Model.MOST_WEIGHTS + " weights");
    }

    private boolean uses(RecipeKey key) {
        return switch (key) {
            case MODEL, USE_SERVED, POSTERIOR, BOUND, OPTIMISER, STEPS, PRIOR_STEPS, DROPOUT -> true;
            case WIDTH, DEPTH -> depth() > 0;
            case DRAWS -> law() != Law.DIRAC;
            case VARIANCE -> law() == Law.GAUSSIAN && bound().form() == Inequality.Form.KL;
            case LIPSCHITZ -> bound().form() == Inequality.Form.GAP && hasDistance();
            case INTERMEDIATE -> interpolates();
            case DEGREES -> law() == Law.STUDENT;
            case INVERSE_TEMPERATURE -> law() == Law.GIBBS;
            case TAIL_INDEX, TAIL_CONSTANT -> bound() == Inequality.HEAVY_TAIL;
            case QSB -> bound().form() == Inequality.Form.FLAT;
            case GRADIENT_QSB -> boundIs(EmpiricalFlatMinima.LABEL);
            case GRADIENT_TERM -> bound() == Inequality.FLAT_MINIMA;
            case DATA_POINCARE -> boundIs(PoincareData.LABEL);
            case SUBGAUSSIAN -> boundIs(Subgaussian.LABEL);
            case SMOOTHNESS -> bound() == Inequality.GRADIENT_LIPSCHITZ || boundIs(EmpiricalFlatMinima.LABEL);
            case DIAMETER -> bound() == Inequality.GRADIENT_LIPSCHITZ;
        };
    }

    private static boolean isBounded(LossSettings loss) {
        return !(new LimitedLoss(loss).range() instanceof LossRange.Unbounded);
    }

    private static void require(RecipeKey key, boolean holds, String otherwise) {
        if (!holds) {
            throw new Unsuitable(key, otherwise);
        }
    }
}
