package dev.ville.kafka.client;

/** Kafka cannot do what was asked. The message names the cause and the mend, and is all that the user needs. */
public final class KafkaFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public KafkaFailure(String message) {
        super(message);
    }

    public KafkaFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
