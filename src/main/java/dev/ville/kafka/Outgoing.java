package dev.ville.kafka;

/** A value and the topic that it is for. */
@SuppressWarnings("ArrayRecordComponent") // It is passed along once, and never compared.
record Outgoing(String topic, byte[] value) {}
