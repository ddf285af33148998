package dev.ville.report.result;

import dev.ville.report.SeriesName;
import java.util.List;
import java.util.Optional;

/**
 * A replay against its reference.
 *
 * @param contrasts one for each monitor and further metric that the reference has
 * @param guesses sentences about the fields and the loss that the reference's columns decided
 * @param warnings each starts with its series' name
 */
public record ReferenceReport(List<Contrast> contrasts, List<String> guesses, List<String> warnings) {

    public Optional<Contrast> of(SeriesName series) {
        return contrasts.stream()
                .filter(contrast -> contrast.name().equals(series))
                .findFirst();
    }
}
