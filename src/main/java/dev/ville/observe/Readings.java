package dev.ville.observe;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A set of gauges that is stated anew on each update. One that is not stated, or has no finite value, is removed. */
final class Readings {
    private record Key(String name, Tags tags) {}

    private static final class Reading {
        volatile double value;
        boolean stated;

        @Nullable
        Meter meter;
    }

    private final MeterRegistry registry;
    private final Map<Key, Reading> readings = new HashMap<>();

    Readings(MeterRegistry registry) {
        this.registry = registry;
    }

    void update(Consumer<Readings> statement) {
        readings.values().forEach(reading -> reading.stated = false);
        statement.accept(this);
        readings.values().removeIf(reading -> {
            if (!reading.stated && reading.meter != null) {
                registry.remove(reading.meter);
            }
            return !reading.stated;
        });
    }

    void clear() {
        update(nothing -> {});
    }

    void flag(String name, String help, Tags tags, boolean value) {
        gauge(name, help, tags, value ? 1 : 0);
    }

    /** The name is Micrometer's, without the prefix. */
    void gauge(String name, String help, Tags tags, double value) {
        if (Double.isFinite(value)) {
            Reading reading = readings.computeIfAbsent(new Key(name, tags), unused -> new Reading());
            reading.value = value;
            reading.stated = true;
            if (reading.meter == null) {
                reading.meter = Gauge.builder("ville." + name, reading, each -> each.value)
                        .description(help)
                        .tags(tags)
                        .register(registry);
            }
        }
    }
}
