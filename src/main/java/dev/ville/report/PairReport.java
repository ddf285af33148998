package dev.ville.report;

/**
 * One model's risk minus another's, over the n samples that both had: observed, and its bounds.
 *
 * @param recentDifference as observed over the pair's recent range
 */
public record PairReport(
        ComparisonReport.Verdict verdict,
        long n,
        double difference,
        double lower,
        double upper,
        double recentDifference) {}
