package dev.ville.engine;

import dev.ville.config.MonitorSettings;
import dev.ville.engine.series.Measured;
import dev.ville.engine.series.Models;
import dev.ville.engine.series.Score;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.Loss;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Works out a sample's losses, each once, under one monitor's settings. It keeps no state. Where a method takes a {@code
 * champion}, that is the epoch's, or null while there is none.
 */
final class Measurer {
    private static final Served ANY_LOSS = Served.ofLoss(0);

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

    /** Whether the record holds any model's output. Throws if it does not, and has a value there that cannot be used. */
    boolean isServed(Sample record) {
        if (!record.models().isEmpty()
                && record.models().values().stream().anyMatch(model -> holds(model) || model.fault() != null)) {
            return true;
        }
        if (!loss.reads(record.served())) {
            check(record);
        }
        return holds(record.served());
    }

    private boolean holds(Served output) {
        return loss.reads(output) || loss.isGivenBy(output);
    }

    /** For a record that is not itself measured: throws if its label cannot be used, or its only output. */
    void check(Sample record) {
        limited.measure(record.models().isEmpty() ? record.served() : Served.NOTHING, record.label());
    }

    /** Whether a sample may lack the served model's output: the trainer needs none, and a given loss comes as a label, as does a person's verdict on what a judge has scored. */
    boolean mayLackOutput(Sample sample) {
        return settings.trainer() != null
                || ((loss.input() == Loss.Input.LOSS || isJudged(sample))
                        && sample.label() == null
                        && sample.served().fault() == null);
    }

    /** Whether the sample has a proxy, and a loss that is given later would do. */
    boolean isJudged(Sample sample) {
        return sample.marks().proxy() != null && loss.isGivenBy(ANY_LOSS);
    }

    /** Takes a prediction, with its label or still without. Throws if it is of no use to any model. */
    Measured measure(Sample sample, @Nullable String champion) {
        if (!sample.models().isEmpty()) {
            return measureAll(sample, champion);
        }
        Served output = sample.served();
        double value = limited.measure(output, sample.label());
        if (!holds(output) && !mayLackOutput(sample)) {
            throw lack(output);
        }
        return new Measured(
                sample,
                new Score(output, holds(output), loss.applies(output, sample.label()), value, null),
                null,
                Map.of(),
                false);
    }

    /** One model's unusable output touches no other's loss. */
    private Measured measureAll(Sample sample, @Nullable String fixed) {
        check(sample);
        String champion = champion(sample, fixed);
        Served own = sample.served();
        Map<String, Score> models = new LinkedHashMap<>();
        // A sample's own output is the champion's, unless the champion is among its models.
        models.put(champion, score(sample.models().getOrDefault(champion, own), sample.label()));
        sample.models()
                .forEach((model, output) -> models.computeIfAbsent(model, unused -> score(output, sample.label())));
        Score first = Objects.requireNonNull(models.get(champion));
        boolean besideChampion =
                sample.models().containsKey(champion) && (loss.reads(own) || own.fault() != null || !first.asked());
        Score ofOwn = besideChampion ? score(own, sample.label()) : first;

        boolean anyUsable = ofOwn.served() || models.values().stream().anyMatch(Score::served);
        boolean anyAsked = ofOwn.asked() || models.values().stream().anyMatch(Score::asked);
        if (!anyUsable && ofOwn.fault() != null && settings.trainer() == null) {
            throw ofOwn.fault();
        }
        if (!anyAsked && !mayLackOutput(sample)) {
            throw lack(own);
        }
        models.values().removeIf(score -> !score.asked() || !score.applies());
        boolean lossToCome = loss.input() == Loss.Input.LOSS
                && sample.label() == null
                && !sample.models().containsKey(champion);
        return new Measured(
                sample, ofOwn, anyAsked ? champion : null, models, anyAsked && !ofOwn.asked() && !lossToCome);
    }

    private Score score(Served output, @Nullable String label) {
        try {
            double value = limited.measure(output, label);
            // A given loss may come as a label, so a model that has none has not failed.
            if (holds(output) || output.isNothing() || (loss.input() == Loss.Input.LOSS && output.fault() == null)) {
                return new Score(output, holds(output), applies(output, label), value, null);
            }
            return failed(output, label, lack(output));
        } catch (UnusableRecord e) {
            return failed(output, label, e);
        }
    }

    private Score failed(Served output, @Nullable String label, UnusableRecord why) {
        return new Score(output, false, applies(output, label), why.loss(), why);
    }

    /** A value that cannot be used rules nothing out. */
    boolean applies(Served output, @Nullable String label) {
        try {
            loss.check(output);
        } catch (UnusableRecord e) {
            return applies(Served.NOTHING, label);
        }
        try {
            return loss.applies(output, label);
        } catch (UnusableRecord e) {
            return true;
        }
    }

    /** What can be said of a record that was refused. */
    Measured remains(Sample sample, UnusableRecord why) {
        Served output = sample.models().isEmpty() ? sample.served() : Served.NOTHING;
        return new Measured(sample, failed(output, sample.label(), why), null, Map.of(), false);
    }

    private UnusableRecord lack(Served output) {
        return output.fault() != null
                ? output.fault().refusal()
                : new UnusableRecord(
                        UnusableRecord.Reason.MISSING_FIELD,
                        "the loss " + settings.loss().name() + " needs "
                                + loss.input().description());
    }

    private String champion(Sample sample, @Nullable String fixed) {
        if (fixed != null) {
            return fixed;
        }
        return namesChampion(sample)
                ? Models.CHAMPION
                : sample.models().keySet().iterator().next();
    }

    /** Whether the sample leaves no doubt which output is the served model's. */
    boolean namesChampion(Sample sample) {
        return sample.models().containsKey(Models.CHAMPION)
                || loss.reads(sample.served())
                || sample.served().fault() != null;
    }
}
