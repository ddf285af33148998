package dev.ville.bounds;

/** Splits one δ over an endless sequence of claims. */
public final class Shares {
    private Shares() {}

    /**
     * h / ((j + h)(j + h + 1)), which sums to 1 over j = 0, 1, ….
     *
     * @param claim j, the claim's place in the sequence
     * @param half h, how many claims share the first half
     */
    public static double share(long claim, double half) {
        if (claim < 0 || !(half > 0)) {
            throw new IllegalArgumentException("no share for claim " + claim + " with half " + half);
        }
        return half / ((claim + half) * (claim + half + 1));
    }
}
