package dev.ville.kafka.stream;

import dev.ville.codec.PosteriorFormat;
import dev.ville.codec.PosteriorParts;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.PosteriorStore;
import dev.ville.state.Store;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Optional;

/**
 * Posteriors in a changelogged store: the active ones, and the parts of one that is still arriving. A changelog's record
 * has Kafka's size limit too, so each is kept in pieces, which one transaction writes.
 */
record StoredPosteriors(Store store) implements PosteriorStore {
    /** Takes a record of the topic of posteriors, and returns the posterior that it is or completes. */
    Optional<Candidate> receive(String monitor, byte[] record) {
        return new PosteriorParts(store.of(monitor)).add(record).map(PosteriorFormat::read);
    }

    @Override
    public void put(Candidate candidate) {
        Store own = store.of(candidate.posterior().monitor());
        List<byte[]> pieces = PosteriorParts.pieces(PosteriorFormat.write(candidate));
        for (int piece = 0; piece < pieces.size(); piece++) {
            own.put(key(candidate.posterior().version(), piece), pieces.get(piece));
        }
    }

    @Override
    public Candidate get(String monitor, long version) {
        Store own = store.of(monitor);
        var whole = new ByteArrayOutputStream();
        int piece = 0;
        for (byte[] bytes = own.get(key(version, 0)); bytes != null; bytes = own.get(key(version, ++piece))) {
            whole.writeBytes(bytes);
        }
        if (piece == 0) {
            throw new IllegalArgumentException("the weights of posterior " + version + " are missing");
        }
        return PosteriorFormat.read(whole.toByteArray());
    }

    @Override
    public void delete(String monitor, long version) {
        Store own = store.of(monitor);
        for (int piece = 0; own.get(key(version, piece)) != null; piece++) {
            own.delete(key(version, piece));
        }
    }

    private static String key(long version, int piece) {
        return version + "#" + piece;
    }
}
