package dev.ville.report;

import java.util.List;

/**
 * A version against the others. One is proven better than another, each on its own traffic, when their lifetime intervals do
 * not overlap, and its holes could not make them.
 *
 * @param place how many versions the epoch had seen before it
 * @param against in the order in which they were first seen
 */
public record VersionReport(long place, List<Rival> against) {
    /** With {@code better}, the version that holds this entry is proven better than the one that it names. */
    public record Rival(String version, ComparisonReport.Verdict verdict) {}
}
