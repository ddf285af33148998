package dev.ville.report;

/** Why a series lacks the loss of a sample that its monitor heard of, or has a wrong one. */
public enum Hole {
    REJECTED("rejected record", ""),
    REJECTED_LABEL("prediction", " whose label may have been among the rejected"),
    UNUSABLE("sample", " whose prediction was missing or unusable"),
    ORPHAN("labelled record", " whose prediction has not come"),
    ABOVE_MAX_LOSS("sample", " with a loss above max-loss"),
    LATE("label", " that came after the wait"),
    CONTRADICTED("late label", " that contradicted the default label"),
    CORRECTED("label", " that corrected an earlier one"),
    REUSED_ID("other prediction", " under an id that had been counted"),
    SHARED_ID("prediction", " that another source gave under an id already taken"),
    UNPLACED("unusable record", " that may be of this version"),
    /** No hole itself: where ids are reused, those that repeat the first prediction are as typical as those that do not. */
    REPEAT("repeat", "");

    private final String noun;
    private final String rest;

    Hole(String noun, String rest) {
        this.noun = noun;
        this.rest = rest;
    }

    /** Such as {@code 3 rejected records}. */
    String text(long count) {
        return Figures.count(count, noun) + rest;
    }
}
