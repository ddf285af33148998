package dev.ville.config;

import java.util.List;
import java.util.Locale;

/** What a field of a sample is for, and the names that it is found under without configuration. */
public enum Role {
    ID("--id", "the sample's id", "id", "request_id"),
    /** With the id, names one row of a request that had several. */
    ROW("--row", "the row's number within its request", "row"),
    TIME("--time", "the sample's time", "time", "timestamp"),
    LABEL("--label", "the right answer", "label", "y_true", "target", "actual"),
    PREDICTION("--prediction", "the model's answer", "prediction", "y_pred", "predicted"),
    PROBABILITY("--probability", "the model's probability", "probability", "y_pred_proba", "probabilities"),
    /** Several models' outputs, by name. */
    PREDICTIONS("--predictions", "several models' answers, or a list of columns", "predictions"),
    LOSS("--loss-field", "a loss that is already worked out", "loss"),
    FEATURES("--features", "the features", "features"),
    MODEL_VERSION("--model-version", "the release that made the prediction, to give each its own series"),
    PROXY("--proxy", "a guess at the loss, such as an automatic judge's, for the outlook");

    public static final String MONITOR = "monitor";

    private final String key = name().toLowerCase(Locale.ROOT).replace('_', '-');
    private final String flag;
    private final String holds;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> aliases;

    Role(String flag, String holds, String... aliases) {
        this.flag = flag;
        this.holds = holds;
        this.aliases = List.of(aliases);
    }

    /** Whether a record of labels can have it. */
    public boolean isOfLabels() {
        return this == ID || this == ROW || this == TIME || this == LABEL || this == LOSS;
    }

    /** The key under {@code fields}, which is also the field's standard name. */
    public String key() {
        return key;
    }

    public String flag() {
        return flag;
    }

    public List<String> aliases() {
        return aliases;
    }

    /** For a flag's help. */
    String holds() {
        return holds;
    }
}
