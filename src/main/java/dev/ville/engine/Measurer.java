package dev.ville.engine;

import dev.ville.config.Keys;
import dev.ville.config.MonitorSettings;
import dev.ville.model.LimitedLoss;
import dev.ville.model.Loss;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Works out a sample's losses, each once, under one monitor's settings. It keeps no state. Where a method takes a
 * {@code champion}, that is the epoch's, or null while there is none.
 */
final class Measurer {
    private static final String CHAMPION = "champion";

    private final MonitorSettings settings;
    private final LimitedLoss limited;
    private final Loss loss;

    Measurer(MonitorSettings settings) {
        this.settings = settings;
        limited = settings.limitedLoss();
        loss = limited.unlimited();
    }

    /** Whether the record brings a label or a loss. */
    boolean isAnswered(Sample record) {
        return record.label() != null || loss.isGivenBy(record.served());
    }

    /** Whether the record holds the served model's output. Throws if it does not, and has a value there that cannot be used. */
    boolean isServed(Sample record, @Nullable String champion) {
        Served output = output(record, champion);
        if (!loss.reads(output)) {
            limited.measure(output, record.label());
        }
        return holds(output);
    }

    private boolean holds(Served output) {
        return loss.reads(output) || loss.isGivenBy(output);
    }

    /** For a record that is not itself measured: throws if one of its own values cannot be used. */
    void check(Sample record) {
        limited.measure(record.served(), record.label());
    }

    /** Takes a prediction, with its label or still without. Throws if it cannot be used. */
    Measured measure(Sample sample, @Nullable String champion) {
        double value = limited.measure(sample.served(), sample.label());
        Served output = output(sample, champion);
        String first = sample.models().isEmpty() ? null : champion(sample, champion);
        Map<String, Double> models = Map.of();
        if (first != null) {
            models = new LinkedHashMap<>();
            models.put(first, value);
            for (Map.Entry<String, Served> model : sample.models().entrySet()) {
                models.put(model.getKey(), limited.measure(model.getValue(), sample.label()));
            }
            value = loss.reads(sample.served()) ? value : models.getOrDefault(first, value);
            // A sample's own output is the champion's, unless the champion is among its models.
            models.keySet().removeIf(model -> !counts(sample.models().getOrDefault(model, sample.served()), sample));
        }
        boolean lossToCome = loss.input() == Loss.Input.LOSS && sample.label() == null;
        if (!holds(output) && settings.trainer() == null && !lossToCome) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.MISSING_FIELD,
                    "the loss " + settings.loss().name() + " needs "
                            + loss.input().description());
        }
        return new Measured(sample, output, holds(output), loss.applies(output, sample.label()), value, first, models);
    }

    private boolean counts(Served output, Sample sample) {
        return loss.reads(output) && loss.applies(output, sample.label());
    }

    private Served output(Sample sample, @Nullable String champion) {
        return sample.models().isEmpty() || loss.reads(sample.served())
                ? sample.served()
                : sample.models().getOrDefault(champion(sample, champion), sample.served());
    }

    private String champion(Sample sample, @Nullable String fixed) {
        String named = fixed == null ? settings.find(Keys.CHAMPION) : fixed;
        if (named != null) {
            return named;
        }
        return sample.models().containsKey(CHAMPION) || loss.reads(sample.served())
                ? CHAMPION
                : sample.models().keySet().iterator().next();
    }
}
