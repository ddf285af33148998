package dev.ville.kafka.stream;

import org.jspecify.annotations.Nullable;

/** A value and the topic that it is for. A null value is a tombstone. */
@SuppressWarnings("ArrayRecordComponent") // It is passed along once, and never compared.
record Outgoing(String topic, byte @Nullable [] value) {}
