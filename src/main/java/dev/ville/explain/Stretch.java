package dev.ville.explain;

import java.util.DoubleSummaryStatistics;
import java.util.LongSummaryStatistics;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Some of a series' samples, in the order in which they counted. They stay on disk, and can be gone through again. */
interface Stretch {
    void forEach(Consumer<Counted> visitor);

    default Stretch where(Predicate<Counted> condition) {
        return visitor -> forEach(sample -> {
            if (condition.test(sample)) {
                visitor.accept(sample);
            }
        });
    }

    /** From one number to another, both included. */
    default Stretch between(long first, long last) {
        return where(sample -> sample.number() >= first && sample.number() <= last);
    }

    default Stretch labelled() {
        return where(sample -> !Double.isNaN(sample.loss()));
    }

    /** The count, the first and the last of the samples' numbers. */
    default LongSummaryStatistics numbers() {
        var numbers = new LongSummaryStatistics();
        forEach(sample -> numbers.accept(sample.number()));
        return numbers;
    }

    default LongSummaryStatistics times() {
        var times = new LongSummaryStatistics();
        where(Counted::isTimed).forEach(sample -> times.accept(sample.time()));
        return times;
    }

    default DoubleSummaryStatistics losses() {
        var losses = new DoubleSummaryStatistics();
        labelled().forEach(sample -> losses.accept(sample.loss()));
        return losses;
    }
}
