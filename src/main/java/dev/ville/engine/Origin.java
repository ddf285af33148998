package dev.ville.engine;

/** Where in Kafka an input record lies. */
public interface Origin {
    String topic();

    int partition();

    long offset();

    long timestamp();
}
