package dev.ville.train;

/** Hears how far a long piece of work has come. */
public interface Progress {
    Progress NONE = (stage, done, total) -> {};

    void at(String stage, long done, long total);
}
