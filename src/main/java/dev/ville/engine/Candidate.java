package dev.ville.engine;

import dev.ville.bounds.Certificate;
import dev.ville.model.Posterior;
import java.nio.ByteBuffer;
import java.util.Map;

/** A job's result: a posterior, and the sums of the trainer's scores on the samples s + 1 … e. */
public final class Candidate {
    private final Posterior posterior;
    private final byte[] sums;
    private final Map<String, String> provenance;

    /**
     * Checks that the sums cover what the posterior says.
     *
     * @param sums what {@link Certificate#save} wrote
     * @param provenance notes on what made the posterior, for people
     */
    public Candidate(Posterior posterior, byte[] sums, Map<String, String> provenance) {
        this.posterior = posterior;
        this.sums = sums.clone();
        this.provenance = Map.copyOf(provenance);
        if (sums.length != Certificate.BYTES
                || certificate().n() != posterior.split().covered()) {
            throw new IllegalArgumentException("the certificate's sums do not cover the samples after the split");
        }
    }

    public static Candidate of(Posterior posterior, Certificate certificate, Map<String, String> provenance) {
        var sums = ByteBuffer.allocate(Certificate.BYTES);
        certificate.save(sums);
        return new Candidate(posterior, sums.array(), provenance);
    }

    public Posterior posterior() {
        return posterior;
    }

    /** A fresh copy of the certificate as the trainer left it. */
    public Certificate certificate() {
        Certificate certificate = posterior.newCertificate();
        certificate.load(ByteBuffer.wrap(sums));
        return certificate;
    }

    public byte[] sums() {
        return sums.clone();
    }

    public Map<String, String> provenance() {
        return provenance;
    }
}
