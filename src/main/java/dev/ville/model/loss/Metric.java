package dev.ville.model.loss;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A figure in users' own units. Each is a monotone map of the risk of one loss, so its interval holds as the risk's does.
 */
public enum Metric {
    ACCURACY("zero-one", Scale.COMPLEMENT, "accuracy"),
    RECALL("miss-rate", Scale.COMPLEMENT, "recall"),
    PRECISION("false-discovery-rate", Scale.COMPLEMENT, "precision"),
    SPECIFICITY("false-positive-rate", Scale.COMPLEMENT, "specificity"),
    F1("mismatch-rate", Scale.HARMONIC, "F1"),
    AUC("misranking", Scale.COMPLEMENT, "AUC"),
    MAE("absolute", Scale.SAME, "MAE"),
    RMSE("squared", Scale.ROOT, "RMSE"),
    MAPE("relative", Scale.SAME, "MAPE"),
    WITHIN("out-of-tolerance-rate", Scale.COMPLEMENT, "share within the tolerance"),
    BRIER("brier", Scale.SAME, "Brier score"),
    LOG("log", Scale.SAME, "log loss"),
    COST("cost", Scale.SAME, "mean cost");

    private enum Scale {
        SAME,
        ROOT,
        COMPLEMENT,
        /** 2(1 − r)/(2 − r), which is its own inverse. */
        HARMONIC
    }

    private final String loss;
    private final Scale scale;
    private final String words;

    Metric(String loss, Scale scale, String words) {
        this.loss = loss;
        this.scale = scale;
        this.words = words;
    }

    public static List<String> labels() {
        return Stream.of(values()).map(Metric::label).toList();
    }

    /** Takes one of the {@link #labels}. */
    public static Metric labelled(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT));
    }

    /** The name in configurations and records. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The name within a sentence. */
    public String words() {
        return words;
    }

    /** The name of its series' loss. */
    public String loss() {
        return loss;
    }

    /** Such a metric lies between 0 and 1. */
    public boolean isBetterHigh() {
        return scale == Scale.COMPLEMENT || scale == Scale.HARMONIC;
    }

    /** Whether it moves by just as much as the risk does. */
    public boolean isLinear() {
        return scale == Scale.SAME || scale == Scale.COMPLEMENT;
    }

    /** The metric at this risk. */
    public double value(double risk) {
        return switch (scale) {
            case SAME -> risk;
            case ROOT -> Math.sqrt(risk);
            case COMPLEMENT -> 1 - risk;
            case HARMONIC -> 2 * (1 - risk) / (2 - risk);
        };
    }

    /** The risk at which the metric has this finite value. It is worked out in decimals, so that 0.9 gives just 0.1. */
    public double risk(double value) {
        BigDecimal exact = BigDecimal.valueOf(value);
        return switch (scale) {
            case SAME, HARMONIC -> value(value);
            case ROOT -> exact.pow(2).doubleValue();
            case COMPLEMENT -> BigDecimal.ONE.subtract(exact).doubleValue();
        };
    }

    /** The least that the metric can be, for a risk between these two. */
    public double lower(double riskLower, double riskUpper) {
        return value(isBetterHigh() ? riskUpper : riskLower);
    }

    /** The most that it can be. */
    public double upper(double riskLower, double riskUpper) {
        return value(isBetterHigh() ? riskLower : riskUpper);
    }
}
