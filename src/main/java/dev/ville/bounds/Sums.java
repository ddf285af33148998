package dev.ville.bounds;

/** What the bounds need to know of a range of samples. */
abstract class Sums {
    /** What the last bounds from these sums left for the next. A {@code bernstein} interval needs only one. */
    final Tangent above = new Tangent();

    final Tangent below = new Tangent();

    abstract long n();

    /** S, in the family's unit. */
    abstract double total();

    /** S₂, in the family's unit. */
    abstract double squares();

    /** S of the losses brought into [0, 1]; for a bounded loss, S itself. */
    abstract double cappedTotal();

    /** V of the losses brought into [0, 1]. */
    abstract double cappedVariation();
}
