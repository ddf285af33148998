package dev.ville.engine.join;

import dev.ville.engine.holes.Carried;
import dev.ville.model.Sample;
import dev.ville.report.Hole;

/** Hears what the join finds that may hide a loss. */
public interface Witness {

    /** A prediction has come. Returns the holes that it is to carry if it has to wait. */
    Carried predicted(Sample prediction);

    /**
     * A prediction has come that is no repeat.
     *
     * @param pendingUpTo it has counted or given up once {@link WaitQueue#hasSettled} says so of this number
     */
    void arrived(Sample prediction, long pendingUpTo);

    /** Whether the sample has outputs, and the champion's is not among them. */
    boolean isOfOthersOnly(Sample prediction);

    /** It is the turn of the prediction that carried these. */
    void renew(Carried holes, Sample prediction);

    /**
     * A label or a prediction has come that changes no sum. Returns the holes that this made.
     *
     * @param sample as it would have counted; it has no outputs if those are not known
     * @param pending whether the prediction has yet to count, and so will carry the holes
     */
    Carried passedOver(Hole kind, Sample sample, boolean pending);

    /** The waits have ended up to a sample that counted when its label came. */
    void countedBefore(Sample sample);

    /** Several models' outputs have come apart, and too late to be compared. The sample holds them all. */
    void unpaired(Sample sample);

    /** A label has come that looks like a sample whose prediction is missing. Returns whether that is a hole. */
    boolean orphaned(Sample answer);

    /** The prediction of such a label has come. */
    void adopted(Sample answer);
}
