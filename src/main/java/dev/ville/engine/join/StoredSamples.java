package dev.ville.engine.join;

import dev.ville.model.Clues;
import dev.ville.model.Feature;
import dev.ville.model.Forecast;
import dev.ville.model.Marks;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.state.Section;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Samples that wait in the store. The id is left out, since whatever holds a sample knows it. */
final class StoredSamples {
    /** A waiting prediction may grow by a label and by its request, and must still fit a changelog's record. */
    private static final int LARGEST = 480_000;

    /** An id is kept for weeks, so its outputs stay with it only if they have at most this many values. */
    private static final int MOST_VALUES_KEPT = 32;

    private StoredSamples() {}

    /** What the models said; null if that is too much to keep. */
    static @Nullable Sample smallOutputs(Sample prediction) {
        int values = prediction.served().probabilities().size();
        for (Served model : prediction.models().values()) {
            values += 1 + model.probabilities().size();
        }
        return values > MOST_VALUES_KEPT ? null : prediction.outputs();
    }

    /** Refuses a sample that is too large to wait. */
    static void requireStorable(Sample sample, StateWriter writer) {
        if (writer.entry(out -> save(out, Section.SAMPLE, sample)).length > LARGEST) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.TOO_LARGE,
                    "the sample takes more than " + LARGEST + " bytes, too many to wait for its label");
        }
    }

    /** Writes nothing for null, and no section for what the sample does not have. */
    static void save(StateWriter writer, Section section, @Nullable Sample sample) {
        if (sample == null) {
            return;
        }
        writer.section(section, out -> {
            out.time(sample.time()).flag(sample.timed()).text(sample.label());
            if (!sample.features().isEmpty() || sample.width() > 0) {
                out.section(
                        Section.FEATURES,
                        to -> to.map(sample.features(), each -> save(to, each)).whole(sample.width()));
            }
            if (sample.segment() != null) {
                out.section(Section.SEGMENT, to -> to.text(sample.segment()));
            }
            if (!sample.served().isNothing()) {
                out.section(Section.SERVED, to -> save(to, sample.served()));
            }
            if (!sample.models().isEmpty()) {
                out.section(Section.MODEL_OUTPUTS, to -> to.map(sample.models(), each -> save(to, each)));
            }
            if (!sample.marks().equals(Marks.NONE)) {
                out.section(Section.MARKS, to -> save(to, sample.marks()));
            }
        });
    }

    private record Features(Map<String, Feature> values, int width) {}

    static Sample load(StateReader in) {
        Instant time = in.time();
        boolean timed = in.flag();
        String label = in.optionalText();
        Features features =
                in.optional(Section.FEATURES, from -> new Features(from.map(() -> feature(from)), from.smallWhole()));
        String segment = in.optional(Section.SEGMENT, StateReader::text);
        Served served = in.optional(Section.SERVED, StoredSamples::served);
        Map<String, Served> models = in.optional(Section.MODEL_OUTPUTS, from -> from.map(() -> served(from)));
        return new Sample(
                null,
                time,
                timed,
                features == null ? Map.of() : features.values(),
                features == null ? 0 : features.width(),
                segment,
                served == null ? Served.NOTHING : served,
                models == null ? Map.of() : models,
                label,
                Objects.requireNonNullElse(in.optional(Section.MARKS, StoredSamples::marks), Marks.NONE),
                Clues.NONE);
    }

    private static void save(StateWriter out, Marks marks) {
        out.text(marks.version())
                .optionalNumber(marks.proxy())
                .map(marks.forecasts(), each -> out.number(each.loss()).number(each.condition()))
                .whole(marks.row());
    }

    private static Marks marks(StateReader in) {
        return new Marks(
                in.optionalText(),
                in.optionalNumber(),
                in.map(() -> new Forecast(in.number(), in.number())),
                in.whole());
    }

    private static void save(StateWriter out, Feature feature) {
        if (feature instanceof Feature.Numeric number) {
            out.flag(true).number(number.value());
        } else if (feature instanceof Feature.Category category) {
            out.flag(false).text(category.name());
        }
    }

    private static Feature feature(StateReader in) {
        return in.flag() ? new Feature.Numeric(in.number()) : new Feature.Category(in.text());
    }

    private static void save(StateWriter out, Served served) {
        out.text(served.prediction())
                .optionalNumber(served.probability())
                .map(served.probabilities(), out::number)
                .optionalNumber(served.loss());
        Served.Fault fault = served.fault();
        out.flag(fault != null);
        if (fault != null) {
            out.text(fault.reason().name()).text(fault.detail());
        }
    }

    private static Served served(StateReader in) {
        return new Served(
                in.optionalText(),
                in.optionalNumber(),
                in.map(in::number),
                in.optionalNumber(),
                in.flag() ? new Served.Fault(in.constant(UnusableRecord.Reason.class), in.text()) : null);
    }
}
