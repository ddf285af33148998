package dev.ville.engine.training;

import dev.ville.bounds.Certificate;
import dev.ville.model.posterior.Evidence;
import dev.ville.model.posterior.Posterior;
import dev.ville.model.posterior.Provenance;
import java.nio.ByteBuffer;

/** A job's result: a posterior, and the sums of the trainer's scores on the samples s + 1 … e. */
public final class Candidate {
    private static final int BYTES = Certificate.BYTES + Evidence.BYTES;

    private final Posterior posterior;
    private final byte[] sums;
    private final Provenance provenance;

    /**
     * Checks that the sums cover what the posterior says.
     *
     * @param sums what {@link Certificate#save} and then {@link Evidence#save} wrote
     */
    public Candidate(Posterior posterior, byte[] sums, Provenance provenance) {
        this.posterior = posterior;
        this.sums = sums.clone();
        this.provenance = provenance;
        long covered = posterior.split().covered();
        if (sums.length != BYTES
                || evidence().n() != covered
                || certificate().n() != (posterior.certifiesTrainingSamples() ? covered : 0)) {
            throw new IllegalArgumentException("the certificate's sums do not cover the samples after the split");
        }
    }

    public static Candidate of(Posterior posterior, Certificate certificate, Evidence evidence, Provenance provenance) {
        var sums = ByteBuffer.allocate(BYTES);
        certificate.save(sums);
        evidence.save(sums);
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

    /** A fresh copy of the evidence as the trainer left it. */
    public Evidence evidence() {
        Evidence evidence = posterior.newEvidence();
        evidence.load(ByteBuffer.wrap(sums).position(Certificate.BYTES));
        return evidence;
    }

    public byte[] sums() {
        return sums.clone();
    }

    public Provenance provenance() {
        return provenance;
    }
}
