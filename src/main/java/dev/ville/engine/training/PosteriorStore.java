package dev.ville.engine.training;

/** Holds the weights of active posteriors, so that the state written after every sample stays small. */
public interface PosteriorStore {
    /** For a monitor that is never saved. */
    PosteriorStore NONE = new PosteriorStore() {
        @Override
        public void put(Candidate candidate) {}

        @Override
        public Candidate get(String monitor, long version) {
            throw new IllegalStateException("posterior " + version + " of " + monitor + " was not stored");
        }

        @Override
        public void delete(String monitor, long version) {}
    };

    void put(Candidate candidate);

    Candidate get(String monitor, long version);

    void delete(String monitor, long version);
}
