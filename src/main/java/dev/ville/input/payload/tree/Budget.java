package dev.ville.input.payload.tree;

/** What one record may cost. All its envelopes draw on the same budget, so that nesting them gains nothing. */
public final class Budget {
    public static final int MOST_BYTES = 8 << 20;
    public static final int MOST_ROWS = 10_000;
    public static final int MOST_VALUES = 1_000_000;
    public static final int DEEPEST_VALUE = 64;
    public static final int MOST_ENVELOPES = 8;

    private long inflated;
    private long parsed;
    private long values;

    public int bytesLeft() {
        return (int) (MOST_BYTES - inflated);
    }

    public void spendBytes(int count) {
        inflated += count;
        if (inflated > MOST_BYTES) {
            throw Refusals.tooLarge("the record inflates to more than 8 MB; send fewer rows in each record");
        }
    }

    /** Whether so much JSON has now been seen that its values must be counted before a tree is built of them. */
    public boolean mustCountValues(int length) {
        parsed += length;
        return parsed > MOST_VALUES;
    }

    public void spendValue() {
        if (++values > MOST_VALUES) {
            throw Refusals.tooLarge(
                    "the record holds more than " + MOST_VALUES + " values; send fewer rows in each record");
        }
    }

    public static int rows(long count) {
        if (count > MOST_ROWS) {
            throw Refusals.tooLarge("the record holds more than " + MOST_ROWS + " rows; send smaller batches");
        }
        return (int) count;
    }

    /** The depth inside one more envelope. */
    public static int inside(int envelopes) {
        if (envelopes >= MOST_ENVELOPES) {
            throw Refusals.tooLarge(
                    "the record has more than " + MOST_ENVELOPES + " envelopes, one inside another; wrap it once");
        }
        return envelopes + 1;
    }
}
