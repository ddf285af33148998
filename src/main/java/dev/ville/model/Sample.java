package dev.ville.model;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One request to a model and its right answer, or as much of that as one record holds.
 *
 * @param timed whether the time is the record's own, and not just when it was sent
 * @param features empty unless the monitor is trained
 * @param width the length of the features, if they came as an array; else 0
 * @param segment null unless the monitor has segments
 * @param models the outputs of several models, by name; usually empty
 * @param clues only a record has any, and no sample that is made from it
 */
public record Sample(
        @Nullable String id,
        @Nullable Instant time,
        boolean timed,
        Map<String, Feature> features,
        int width,
        @Nullable String segment,
        Served served,
        Map<String, Served> models,
        @Nullable String label,
        Marks marks,
        Clues clues) {
    public Sample(
            @Nullable String id,
            @Nullable Instant time,
            boolean timed,
            Map<String, Feature> features,
            int width,
            @Nullable String segment,
            Served served,
            Map<String, Served> models,
            @Nullable String label) {
        this(id, time, timed, features, width, segment, served, models, label, Marks.NONE, Clues.NONE);
    }

    /** What a record is, as far as its topic or its envelope tells. */
    public enum Kind {
        /** A prediction, a label or both. */
        PLAIN,
        /** From a source of labels: nothing else in it counts. */
        LABEL,
        /** A model server's request, whose prediction comes in a record of its own. */
        REQUEST,
        /** A model server's response, which holds no label. */
        RESPONSE,
        /** A database row that changed, and so may have been seen before. */
        UPDATE,
        /** A database row that a snapshot read, perhaps not for the first time. */
        SNAPSHOT
    }

    /** What is left of a record of which nothing can be read. */
    public static Sample unreadable(@Nullable Instant time) {
        return new Sample(null, time, false, Map.of(), 0, null, Served.NOTHING, Map.of(), null);
    }

    public Sample withoutId() {
        return withId(null, Clues.NONE);
    }

    public Sample withId(@Nullable String newId, Clues newClues) {
        return new Sample(newId, time, timed, features, width, segment, served, models, label, marks, newClues);
    }

    public Sample marked(Marks newMarks) {
        return new Sample(id, time, timed, features, width, segment, served, models, label, newMarks, clues);
    }

    private Sample with(Served output, Map<String, Served> outputs, @Nullable String answer) {
        return new Sample(id, time, timed, features, width, segment, output, outputs, answer, marks, Clues.NONE);
    }

    /** With each model's output changed alike. */
    public Sample withOutputs(UnaryOperator<Served> change) {
        Map<String, Served> changed = new LinkedHashMap<>(models);
        changed.replaceAll((name, output) -> change.apply(output));
        return with(change.apply(served), changed, label);
    }

    public Sample at(@Nullable Instant newTime) {
        return new Sample(id, newTime, timed, features, width, segment, served, models, label, marks, Clues.NONE);
    }

    /** Whether any model, or the sample itself, has an output in both. */
    public boolean sharesAModelWith(Sample other) {
        return (!served.isNothing() && !other.served.isNothing())
                || models.entrySet().stream()
                        .anyMatch(model -> !model.getValue().isNothing()
                                && !other.models
                                        .getOrDefault(model.getKey(), Served.NOTHING)
                                        .isNothing());
    }

    /** This prediction, with the outputs of further models. */
    public Sample withOutputsOf(Sample other) {
        Map<String, Served> all = new LinkedHashMap<>(models);
        other.models.forEach((name, output) -> all.merge(name, output, (own, added) -> own.isNothing() ? added : own));
        return with(served.isNothing() ? other.served : served, all, label);
    }

    /** Only what the models said, the segment and the version. */
    public Sample outputs() {
        return new Sample(
                null,
                null,
                false,
                Map.of(),
                0,
                segment,
                served,
                models,
                null,
                Marks.NONE.withVersion(marks.version()),
                Clues.NONE);
    }

    /** Whether it has no field of any model's, not even an unusable one. A loss that is given may be a label's. */
    public boolean lacksOutputs() {
        return models.isEmpty() && served.prediction() == null && !served.hasProbability() && served.fault() == null;
    }

    /** Null if there is no telling. A record that has no output and names no version may be a label of any. */
    public @Nullable String knownVersion() {
        return lacksOutputs() ? marks.namedVersion() : marks.version();
    }

    /** This prediction, with the label or the loss that came for it. */
    public Sample answered(@Nullable String newLabel, @Nullable Double loss) {
        Served output = loss == null
                ? served
                : new Served(served.prediction(), served.probability(), served.probabilities(), loss, served.fault());
        return with(output, models, newLabel);
    }

    /** This response, with the features and the segment of its request, and its version if only that names one. */
    public Sample requestedBy(Sample request) {
        Marks both = marks.namedVersion() == null ? marks.withVersion(request.marks.version()) : marks;
        return new Sample(
                id,
                time,
                timed,
                request.features,
                request.width,
                request.segment,
                served,
                models,
                label,
                both,
                Clues.NONE);
    }

    /** Only what a label says. */
    public Sample answer() {
        Served output = served.loss() == null ? Served.NOTHING : Served.ofLoss(served.loss());
        return new Sample(id, time, timed, Map.of(), 0, null, output, Map.of(), label);
    }
}
