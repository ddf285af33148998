package dev.ville.engine.fit;

import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import org.jspecify.annotations.Nullable;

/** Judges whether the field {@code label} is the model's own answer, while another field holds the truth. */
final class RivalLabel implements Stored {
    private String field = "";

    /** How often that field has differed from the label; −1 once the model has. */
    private long differed;

    void note(Sample record, Reading reading) {
        String label = record.label();
        Served output = record.served();
        String predicted = output.predictedClass();
        Double probability = output.probability();
        if (differed < 0 || label == null || (predicted == null && probability == null)) {
            return;
        }
        String rival = record.clues().rivalLabel();
        boolean agrees = predicted != null
                ? predicted.equals(label)
                : probability != null
                        && (probability >= 0.5) == Values.asBit(label).equals(reading.scored());
        if (!agrees) {
            differed = -1;
        } else if (rival != null) {
            field = rival;
            differed++;
        }
    }

    @Nullable
    Suspicion suspicion() {
        return differed < 2
                ? null
                : new Suspicion(
                        true,
                        () -> "The field 'label' has always agreed with the model, and " + UnusableRecord.quote(field)
                                + " has not. If that one is the truth, name it with --label; if 'label' is, give --label label.");
    }

    @Override
    public void save(StateWriter out) {
        out.whole(differed).text(differed > 0 ? field : "");
    }

    @Override
    public void load(StateReader in) {
        differed = in.whole();
        field = in.text();
    }
}
