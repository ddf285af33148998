package dev.ville.kafka.patch;

import java.lang.reflect.Field;
import java.util.Objects;
import org.apache.commons.lang3.reflect.FieldUtils;

/** A private field of one of Kafka's classes. */
final class Hidden {
    private final Field field;

    Hidden(Class<?> owner, String name) {
        field = Objects.requireNonNull(
                FieldUtils.getDeclaredField(owner, name, true),
                () -> "this version of Kafka has no " + owner.getSimpleName() + "." + name);
    }

    Object of(Object instance) {
        try {
            return field.get(instance);
        } catch (IllegalAccessException e) {
            throw new LinkageError(field.toString(), e);
        }
    }

    void set(Object instance, long value) {
        try {
            field.setLong(instance, value);
        } catch (IllegalAccessException e) {
            throw new LinkageError(field.toString(), e);
        }
    }
}
