package dev.ville.model;

/** A hypothesis class: output k is Σ weights[input · outputs + k] · input. */
public record LinearModel(FeatureEncoder encoder, Target target) {
    public int weights() {
        return encoder.width() * target.outputs();
    }
}
