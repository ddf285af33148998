package dev.ville.model;

/** Takes what rows hold. */
public interface SampleSink {

    /** Takes a sample, or throws {@link UnusableRecord}. */
    void take(Sample.Kind kind, Sample sample);

    /**
     * Hears of a row that was refused before it could be taken.
     *
     * @param remains the fields that could be read
     */
    default void lose(Sample.Kind kind, Sample remains, UnusableRecord why) {}
}
