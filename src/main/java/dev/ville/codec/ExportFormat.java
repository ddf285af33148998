package dev.ville.codec;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.engine.training.Candidate;
import dev.ville.report.Advice;
import dev.ville.report.PosteriorReport;
import org.jspecify.annotations.Nullable;

/** What {@code export} writes: a posterior as it was published, and its figures now. */
public final class ExportFormat {
    private ExportFormat() {}

    /** {@code live} is null for a posterior that is no longer active. */
    public static String write(Candidate candidate, @Nullable PosteriorReport live) {
        return tree(candidate, live).toPrettyString() + "\n";
    }

    public static ObjectNode tree(Candidate candidate, @Nullable PosteriorReport live) {
        ObjectNode export = PosteriorFormat.tree(candidate);
        export.set(
                "live",
                live == null
                        ? null
                        : RecordTrees.object(out -> PosteriorReportFormat.write(
                                out,
                                live,
                                Advice.of(live, candidate.posterior().loss().name()))));
        return export;
    }
}
