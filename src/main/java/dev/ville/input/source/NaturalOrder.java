package dev.ville.input.source;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A path, ordered as people count: {@code day=2} before {@code day=10}, and a folder's files all together. */
final class NaturalOrder implements Comparable<NaturalOrder> {
    private static final Pattern PIECE = Pattern.compile("\\d+|/|[^\\d/]+");

    private final String path;
    private final String[] pieces;

    NaturalOrder(String path) {
        this.path = path;
        pieces = PIECE.matcher(path).results().map(MatchResult::group).toArray(String[]::new);
    }

    @Override
    public int compareTo(NaturalOrder other) {
        int order = Arrays.compare(pieces, other.pieces, NaturalOrder::compare);
        return order == 0 ? path.compareTo(other.path) : order;
    }

    private static int compare(String one, String other) {
        if (isNumber(one) && isNumber(other)) {
            return one.length() == other.length()
                    ? one.compareTo(other)
                    : new BigInteger(one).compareTo(new BigInteger(other));
        }
        return one.compareTo(other);
    }

    private static boolean isNumber(String piece) {
        return piece.charAt(0) >= '0' && piece.charAt(0) <= '9';
    }
}
