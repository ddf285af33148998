package dev.ville.explain;

import dev.ville.config.Fields;
import dev.ville.config.Names;
import dev.ville.error.InputException;
import dev.ville.input.row.FeatureReader;
import dev.ville.input.row.Times;
import dev.ville.model.UnusableRecord;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/** A place among a series' samples, as a user gives it: the number of a sample, or a time. */
public record Point(String flag, String text, long value, boolean isTime) {
    /** Epoch seconds have ten digits. */
    private static final Pattern NUMBER = Pattern.compile("-?(\\d{1,9}|\\d{1,3}([,_]\\d{3}){1,4})");

    public static boolean isNumber(String text) {
        return NUMBER.matcher(Names.strip(text)).matches();
    }

    public static Point parse(String flag, String text, Fields.DateOrder order) {
        String bare = Names.strip(text);
        if (isNumber(bare)) {
            long number = Long.parseLong(bare.replaceAll("[,_]", ""));
            if (number < 1) {
                throw new InputException(flag + " is " + number + ", but samples are numbered from 1");
            }
            return new Point(flag, bare, number, false);
        }
        try {
            return new Point(flag, bare, Times.ofFlag(flag, bare, order).toEpochMilli(), true);
        } catch (InputException e) {
            throw FeatureReader.isTime(bare)
                    ? e
                    : new InputException(
                            flag + " is " + UnusableRecord.quote(bare)
                                    + ", but must be a sample's number, or a time such as 2026-03-01T12:00:00Z",
                            e);
        }
    }

    /** The samples on those sides of it that {@code sides} accepts, as −1, 0 or 1. No time places a sample without one. */
    Stretch select(Stretch samples, IntPredicate sides) {
        return samples.where(sample -> (!isTime || sample.isTimed())
                && sides.test(Long.compare(isTime ? sample.time() : sample.number(), value)));
    }

    @Override
    public String toString() {
        return flag + " " + text;
    }
}
