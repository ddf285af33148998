package dev.ville.engine;

/** Where in Kafka an input record lies. */
public interface Origin {
    /** The id of a topic for which Kafka gave none. */
    long NO_ID = 0;

    String topic();

    /** Differs between topics that had the same name one after another. */
    long topicId();

    /** Whether the topic is known to have been made after all that was read under its name without an id. */
    boolean topicIsNew();

    int partition();

    long offset();

    long timestamp();
}
