package dev.ville.report;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Several models on the same samples. */
public record ComparisonReport(
        String champion,
        List<Challenger> challengers,
        @Nullable Choice choice) {
    public Optional<Challenger> challenger(String model) {
        return challengers.stream().filter(each -> each.model().equals(model)).findFirst();
    }

    public enum Verdict {
        BETTER,
        WORSE,
        UNDECIDED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * The challenger's risk minus the champion's, over the n samples that had both: observed, and its bounds.
     *
     * @param recentDifference as observed over the pair's recent range
     * @param spike whether the challenger was proven worse for a while, and has not been seen to recover
     * @param holes the recent samples that the pair lacks
     * @param promotable whether it is better, and neither the recent samples, its own series, the holes nor another metric speak against that
     * @param misses a metric whose target it misses, and on which it does worse than the champion; else null
     */
    public record Challenger(
            String model,
            long n,
            double difference,
            double lower,
            double upper,
            Verdict verdict,
            double recentDifference,
            boolean spike,
            long holes,
            boolean promotable,
            @Nullable String misses) {}

    /** Certificates that allow for choosing among the models on the same n samples. */
    public record Choice(
            long n, String best, double bestCertificate, Map<String, Double> weights, double kl, double certificate) {}
}
