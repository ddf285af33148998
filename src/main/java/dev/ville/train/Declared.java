package dev.ville.train;

import dev.ville.bounds.Claim;
import dev.ville.bounds.DeclaredClaim;
import dev.ville.bounds.DeclaredInequality.EmpiricalFlatMinima;
import dev.ville.bounds.DeclaredInequality.PoincareData;
import dev.ville.bounds.DeclaredInequality.Subgaussian;
import dev.ville.bounds.RiskClaim;
import dev.ville.model.posterior.FeatureEncoder;
import dev.ville.model.posterior.Lipschitz;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.RecipeKey;
import dev.ville.model.posterior.Target;
import dev.ville.model.posterior.Weights;
import dev.ville.report.Figures;
import dev.ville.train.net.Rows;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/** Gives a claim the constants of its own that the recipe's bound rests on, if it has any, and says what they assume. */
final class Declared {
    private final Task task;
    private final Recipe recipe;
    private final double inputNorm;
    private final double priorNorm;

    Declared(Task task, Rows covered, float[][] prior) {
        this.task = task;
        recipe = task.recipe();
        inputNorm = Claims.inputNorm(task, covered);
        priorNorm = firstLayerNorm(j -> prior[0][j]);
    }

    /** While training, when only the distance from the prior's centre is known. */
    RiskClaim of(Claim claim, Shape shape) {
        return of(claim, priorNorm + Math.sqrt(shape.squaredShift()));
    }

    RiskClaim of(Claim claim, Weights weights) {
        return of(claim, firstLayerNorm(weights::mean));
    }

    private RiskClaim of(Claim claim, double firstLayerNorm) {
        return switch (recipe.text(RecipeKey.BOUND)) {
            case Subgaussian.LABEL ->
                new DeclaredClaim(
                        claim, new Subgaussian(recipe.number(RecipeKey.SUBGAUSSIAN) / Claim.unit(claim.range())));
            case PoincareData.LABEL ->
                new DeclaredClaim(
                        claim,
                        new PoincareData(
                                recipe.number(RecipeKey.DATA_POINCARE),
                                inputGain(firstLayerNorm, claim.terms().poincare())));
            case EmpiricalFlatMinima.LABEL -> {
                double smoothness = recipe.has(RecipeKey.SMOOTHNESS)
                        ? recipe.number(RecipeKey.SMOOTHNESS)
                        : Lipschitz.ofGradient(task.model().target(), inputNorm);
                double gradientQsb = recipe.has(RecipeKey.GRADIENT_QSB)
                        ? recipe.number(RecipeKey.GRADIENT_QSB)
                        : EmpiricalFlatMinima.steepest(smoothness, claim.terms().lipschitz());
                yield new DeclaredClaim(claim, new EmpiricalFlatMinima(smoothness, gradientQsb));
            }
            default -> claim;
        };
    }

    /**
     * Bounds ‖∇_z Err‖² / E‖∇ℓ‖² for every sample. With δ the gradient in the first layer's k outputs, ∇_x Err = E[W δ].
     * Only the noise of W along x bears on δ, so its length is at most (‖E W‖ + σ√k) √(E‖δ‖²), and the constant input
     * makes ‖∇ℓ‖ ≥ ‖δ‖. A number's label is part of z too, and moves the loss as the last bias does.
     */
    private double inputGain(double firstLayerNorm, double variance) {
        double gain = firstLayerNorm + Math.sqrt(variance * task.model().outputs(0));
        return gain * gain + (task.model().target() instanceof Target.Quantity ? 1 : 0);
    }

    /** √‖WᵀW‖_F for the first layer without its bias. It bounds the operator norm, and is that norm for one output. */
    private double firstLayerNorm(IntToDoubleFunction weight) {
        if (!recipe.has(RecipeKey.DATA_POINCARE)) {
            return 0;
        }
        Model model = task.model();
        int inputs = model.inputs(0) - 1;
        int outputs = model.outputs(0);
        double[][] lines = new double[Math.min(inputs, outputs)][Math.max(inputs, outputs)];
        for (int i = 0; i < inputs; i++) {
            for (int k = 0; k < outputs; k++) {
                lines[inputs < outputs ? i : k][inputs < outputs ? k : i] = weight.applyAsDouble((i + 1) * outputs + k);
            }
        }
        double squares = 0;
        for (double[] left : lines) {
            for (double[] right : lines) {
                double product = 0;
                for (int j = 0; j < left.length; j++) {
                    product += left[j] * right[j];
                }
                squares += product * product;
            }
        }
        return Math.sqrt(Math.sqrt(squares));
    }

    /** What the user claims by the constants. */
    static List<String> assumptions(Task task) {
        Recipe recipe = task.recipe();
        if (recipe.has(RecipeKey.SUBGAUSSIAN)) {
            return List.of("a model's loss is subgaussian, with a deviation whose root mean square over the posterior"
                    + " is at most " + figure(recipe, RecipeKey.SUBGAUSSIAN));
        }
        if (recipe.has(RecipeKey.DATA_POINCARE)) {
            boolean classes = task.model().target() instanceof Target.Classes;
            return List.of(
                    "the samples are independent, and "
                            + (classes
                                    ? "each class's scaled inputs have"
                                    : "the scaled inputs and label together have")
                            + " the Poincaré constant " + figure(recipe, RecipeKey.DATA_POINCARE),
                    (classes ? "each class's risk" : "the risk") + " is at most " + figure(recipe, RecipeKey.QSB)
                            + " of the top loss");
        }
        return recipe.has(RecipeKey.GRADIENT_QSB)
                ? List.of("the squared gradient is quadratically self-bounded with C = "
                        + figure(recipe, RecipeKey.GRADIENT_QSB))
                : List.of();
    }

    /** Those assumptions that cannot be true to the letter, or that nothing vouches for. */
    static List<String> guesses(Task task) {
        Recipe recipe = task.recipe();
        if (recipe.has(RecipeKey.DATA_POINCARE)
                && task.model().encoder().columns().stream()
                        .anyMatch(column -> !column.categories().isEmpty() || hasTwoValues(column, task))) {
            return List.of("categories and flags, which have no Poincaré constant, behave like numbers that have one");
        }
        return recipe.text(RecipeKey.BOUND).equals(EmpiricalFlatMinima.LABEL) && recipe.has(RecipeKey.SMOOTHNESS)
                ? List.of("the loss behaves as if its gradient were " + figure(recipe, RecipeKey.SMOOTHNESS)
                        + "-Lipschitz, also at a kink or a clip")
                : List.of();
    }

    private static boolean hasTwoValues(FeatureEncoder.Column column, Task task) {
        return task.covered().stream()
                        .map(example -> example.features().get(column.name()))
                        .distinct()
                        .limit(3)
                        .count()
                == 2;
    }

    private static String figure(Recipe recipe, RecipeKey key) {
        return Figures.exact(recipe.number(key));
    }
}
