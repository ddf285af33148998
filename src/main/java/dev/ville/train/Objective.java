package dev.ville.train;

import dev.ville.bounds.Claim;
import dev.ville.bounds.Complexity;
import dev.ville.bounds.GaussianPair;
import dev.ville.bounds.Inequality;
import dev.ville.bounds.LossRange;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.RecipeKey;
import dev.ville.model.posterior.VarianceGrid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * The bound that a fit would get, as a function of its empirical risk and its {@link Shape}. Training minimises it, and
 * the same code gives the terms of the final claim.
 */
final class Objective {
    private static final int GRID_STRIDE = 5;

    private final Claim claim;
    private final Declared declared;
    private final Recipe.Law law;
    private final Inequality bound;
    private final VarianceGrid grid;
    private final boolean distanceAlone;
    private final boolean learnsBlend;
    private final int dimension;
    private final long n;
    private final double delta;
    private final double unit;

    /** W₁ from the posterior to the Gaussian of its centre, for each unit of scale. */
    private final double ownDistance;

    /** The claim's divergence and distance are left to the shape. */
    Objective(Task task, Claim claim, Declared declared) {
        Recipe recipe = task.recipe();
        this.declared = declared;
        this.claim = claim;
        this.law = recipe.law();
        this.bound = claim.inequality();
        grid = task.grid();
        String intermediate = recipe.text(RecipeKey.INTERMEDIATE);
        distanceAlone =
                bound == Inequality.AMIT || bound == Inequality.GRADIENT_LIPSCHITZ || intermediate.equals("prior");
        learnsBlend = recipe.interpolates() && intermediate.equals("learned");
        dimension = task.model().weights();
        n = task.covered().size();
        delta = task.delta();
        unit = Claim.unit(claim.range());
        ownDistance = switch (law) {
            case DIRAC -> GaussianPair.meanNorm(dimension);
            case STUDENT -> GaussianPair.studentDistance(recipe.number(RecipeKey.DEGREES), dimension);
            default -> 0;
        };
    }

    long n() {
        return n;
    }

    /** Whether η is the prior, so that the bound has no divergence. */
    boolean isDistanceAlone() {
        return distanceAlone;
    }

    /** Whether η lies anywhere between the posterior and the prior. */
    boolean learnsBlend() {
        return learnsBlend;
    }

    /** Theorem B.2 gives the posterior the prior's scale. */
    boolean learnsRatio() {
        return bound != Inequality.STUDENT;
    }

    Claim claim(Shape shape) {
        double share = claim.share() * grid.share(shape.gridPoint());
        double prior = shape.priorVariance();
        double own = shape.ratio() * prior;
        if (isDistanceAlone() && law == Recipe.Law.DIRAC) {
            // The nearest prior to a Dirac is a Dirac, which has no variance to pay for.
            return claim.with(claim.terms().at(0, Math.sqrt(shape.squaredShift())), claim.share());
        }
        double blend = learnsBlend() ? shape.blend() : isDistanceAlone() ? 0 : 1;
        double between = law == Recipe.Law.DIRAC ? own : blend * own + (1 - blend) * prior;
        var toPrior = new GaussianPair(dimension, blend * blend * shape.squaredShift(), between, prior);
        var toPosterior = new GaussianPair(dimension, (1 - blend) * (1 - blend) * shape.squaredShift(), own, between);
        double divergence = switch (bound) {
            case REVERSE_KL -> toPrior.reverseKl();
            case HELLINGER -> toPrior.squaredHellinger();
            case TOTAL_VARIATION -> toPrior.totalVariation();
            default -> toPrior.kl() + shape.spread() / 2;
        };
        Complexity terms = claim.terms().at(divergence, toPosterior.wasserstein() + ownDistance * Math.sqrt(own));
        return claim.with(bound.form() == Inequality.Form.FLAT ? terms.withFlatness(own, terms.qsb()) : terms, share);
    }

    /** The bound in units of the loss's limit, from a risk and a squared gradient in those units. */
    double value(double risk, double squaredGradient, Shape shape) {
        double held = claim.range() instanceof LossRange.Unbounded ? risk : Math.min(1, risk);
        return declared.of(claim(shape), shape).upper(n, unit * held, squaredGradient, delta) / unit;
    }

    /**
     * The best of some shapes that leave the posterior as it is. A bound holds for every η at once, and descent reaches
     * neither end exactly. A Dirac owes nothing to η's variance or to λ either, so those are searched too.
     */
    Shape polished(double risk, double squaredGradient, Shape learned) {
        boolean dirac = law == Recipe.Law.DIRAC;
        DoubleStream gridVariances = grid.points()
                .filter(i -> dirac && (grid != VarianceGrid.PAPER || i % GRID_STRIDE == 1))
                .mapToDouble(VarianceGrid::variance);
        List<Shape> shapes = new ArrayList<>();
        DoubleStream.concat(DoubleStream.of(learned.priorVariance()), gridVariances)
                .forEach(variance -> {
                    for (double ratio : new double[] {learned.ratio(), dirac ? 1 : learned.ratio()}) {
                        for (double blend : new double[] {1, learned.blend(), 0}) {
                            shapes.add(new Shape(learned.squaredShift(), learned.spread(), ratio, variance, blend));
                        }
                    }
                });
        return Collections.min(shapes, Comparator.comparingDouble(shape -> value(risk, squaredGradient, shape)));
    }

    /** Stands in where the bound is stuck at its ceiling: its slopes are of the right order to lead out. */
    double guide(double risk, Shape shape) {
        Claim here = claim(shape);
        return risk + (here.terms().divergence() - Math.log(here.share())) / (double) n;
    }
}
