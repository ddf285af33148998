package dev.ville.replay;

import dev.ville.config.Configuration;
import dev.ville.model.Sample;
import dev.ville.model.SampleSink;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Count;
import dev.ville.report.Figures;
import dev.ville.report.MonitorStatus;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells how single rows are read, and what a fresh monitor makes of each. */
public final class Rehearsal {
    private final Configuration configuration;
    private final PrintWriter out;
    private int usable;
    private int unusable;

    public Rehearsal(Configuration configuration, PrintWriter out) {
        this.configuration = configuration;
        this.out = out;
    }

    /** Shows what {@code reading} hands to its sink. */
    public void show(String place, String monitor, Consumer<SampleSink> reading) {
        try {
            reading.accept((kind, sample) -> {
                out.println("  " + place + " → " + monitor + ": " + fields(sample));
                out.println("      " + outcome(monitor, kind, sample));
            });
            usable++;
        } catch (UnusableRecord e) {
            refuse(place, e);
        }
    }

    public void refuse(String place, UnusableRecord why) {
        unusable++;
        out.println("  " + place + " is rejected (" + why.reason().label() + "): " + why.detail());
    }

    public int shown() {
        return usable + unusable;
    }

    public boolean isHopeless() {
        return usable == 0 && unusable > 0;
    }

    private String outcome(String name, Sample.Kind kind, Sample sample) {
        try (var replay = new Replay(configuration, null, (series, bound) -> {}, out)) {
            replay.sink(name, false).take(kind, sample);
            MonitorStatus status = replay.statuses().get(0);
            if (status.bound().series().n() > 0) {
                return status.bound().lossName() + " loss "
                        + Figures.plain(status.bound().loss());
            }
            return Stream.of(
                            Map.entry(Count.UNUSABLE, "the champion's output is unusable"),
                            Map.entry(Count.UNASKED, "only other models than the champion answered"),
                            Map.entry(Count.WAITING, "a prediction that waits for its label"),
                            Map.entry(Count.UNMATCHED, "a label, to be joined to its prediction"),
                            Map.entry(Count.UNLABELLED, "unlabelled: counted, and not measured"),
                            Map.entry(Count.EXCLUDED, "outside the loss's condition"),
                            Map.entry(Count.UNSCORED, "no prediction: for the trainer only"),
                            Map.entry(Count.IGNORED, "no sample"))
                    .filter(entry -> status.count(entry.getKey()) > 0)
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse("a request, to be joined to its response");
        }
    }

    private static String fields(Sample sample) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("id", sample.id());
        fields.put(sample.timed() ? "time" : "sent", sample.time());
        fields.put("segment", sample.segment());
        fields.put("version", sample.marks().version());
        fields.put("proxy", sample.marks().proxy());
        fields.put("prediction", sample.served().prediction());
        fields.put(
                "probability",
                sample.served().probabilities().isEmpty()
                        ? sample.served().probability()
                        : sample.served().probabilities());
        fields.put(
                "models",
                sample.models().isEmpty()
                        ? null
                        : String.join(", ", sample.models().keySet()));
        fields.put("loss", sample.served().loss());
        fields.put("label", sample.label());
        var text = new StringJoiner(", ").setEmptyValue("no known field");
        fields.forEach((name, value) -> {
            if (value != null) {
                text.add(name + " " + UnusableRecord.quote(value));
            }
        });
        if (!sample.features().isEmpty()) {
            text.add(Figures.count(sample.features().size(), "feature"));
        }
        return text.toString();
    }
}
