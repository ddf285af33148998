package dev.ville.bounds;

/** What the bounds need to know of a range of samples. */
interface Sums {
    long n();

    /** S, in the family's unit. */
    double total();

    /** S₂, in the family's unit. */
    double squares();

    /** S of the losses brought into [0, 1]; for a bounded loss, S itself. */
    double cappedTotal();

    /** V of the losses brought into [0, 1]. */
    double cappedVariation();
}
