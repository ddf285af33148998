package dev.ville.kafka;

import dev.ville.codec.PosteriorFormat;
import dev.ville.engine.Candidate;
import dev.ville.engine.PosteriorStore;
import org.apache.kafka.streams.state.KeyValueStore;

/** Active posteriors in a changelogged store, under {@code monitor#version}. */
final class StoredPosteriors implements PosteriorStore {
    private final KeyValueStore<String, byte[]> store;

    StoredPosteriors(KeyValueStore<String, byte[]> store) {
        this.store = store;
    }

    @Override
    public void put(Candidate candidate) {
        store.put(
                key(candidate.posterior().monitor(), candidate.posterior().version()),
                PosteriorFormat.write(candidate));
    }

    @Override
    public Candidate get(String monitor, long version) {
        byte[] bytes = store.get(key(monitor, version));
        if (bytes == null) {
            throw new IllegalArgumentException("the weights of posterior " + version + " are missing");
        }
        return PosteriorFormat.read(bytes);
    }

    @Override
    public void delete(String monitor, long version) {
        store.delete(key(monitor, version));
    }

    private static String key(String monitor, long version) {
        return monitor + "#" + version;
    }
}
