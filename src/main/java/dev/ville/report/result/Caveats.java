package dev.ville.report.result;

import dev.ville.bounds.LossRange;
import dev.ville.model.UnusableRecord;
import dev.ville.model.posterior.Target;
import dev.ville.report.Figures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Says where a certificate could mislead. A warning is evidence that new rows may cost more than the bound says. A remark
 * helps to read a bound that nothing speaks against.
 */
public final class Caveats {
    /** Holes and clipping are worth a warning once they could hide this share of the figure. */
    private static final double NEGLIGIBLE_RISE = 0.1;

    /** Where the loss has no top, a hole is charged this many times the bound, as a monitor's is its threshold. */
    private static final int UNBOUNDED_CHARGE = 20;

    private final Certified result;
    private final Audit audit;
    private final double bound;
    private final Map<String, Audit.Losses> parts = new LinkedHashMap<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<String> remarks = new ArrayList<>();

    Caveats(Certified result) {
        this.result = result;
        audit = result.audit();
        bound = result.bound();
        parts.put("covered", audit.covered());
        parts.put("test", audit.test());
        parts.put("prior's", audit.prior());
        refutation();
        maxLoss();
        clip();
        rmsLimit();
        warnings.addAll(Contradictions.of(result.claim(), result.evidence()));
        repeats();
        holes(audit.training(), bound, "training", "the bound");
        holes(audit.testFile(), audit.test().risk(), "test", "the test loss");
        groups();
        spellings();
        unknownClasses();
        trivial();
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    public List<String> remarks() {
        return List.copyOf(remarks);
    }

    private void refutation() {
        if (result.isRefuted()) {
            warnings.add("The test rows refute this bound for new data. Their loss is "
                    + Figures.plain(audit.test().risk()) + ", and the risk behind it is at least "
                    + Figures.lower(audit.test().lower()) + ", above the bound of " + Figures.upper(bound)
                    + ". The data probably changes along the file or between the files, or rows belong together (see"
                    + " --group). Do not rely on the bound for new rows.");
        }
    }

    private void maxLoss() {
        Double promised = result.loss().maxLoss();
        List<String> broken = new ArrayList<>();
        parts.forEach((name, losses) -> {
            if (losses.aboveMaxLoss() > 0) {
                broken.add(Figures.count(losses.aboveMaxLoss()) + " of the " + name + " rows");
            }
        });
        if (promised != null && !broken.isEmpty()) {
            warnings.add("The promise of max-loss is broken: at the mean weights the loss is above "
                    + Figures.exact(promised) + " on " + String.join(" and ", broken)
                    + ". The bound is about the clipped loss, and says nothing of the loss itself.");
        }
    }

    private void clip() {
        parts.entrySet().stream()
                .filter(part -> result.clip() != null
                        && part.getValue().unclippedRisk()
                                > Math.max(
                                        bound,
                                        (1 + NEGLIGIBLE_RISE) * part.getValue().deployedRisk()))
                .findFirst()
                .ifPresent(part -> {
                    double mean = part.getValue().unclippedRisk();
                    warnings.add("Clipping hides much of the loss. Without it, the mean weights' loss on the "
                            + part.getKey() + " rows averages "
                            + (Double.isFinite(mean) ? Figures.plain(mean) : "infinity")
                            + ", above the bound of " + Figures.upper(bound) + ".");
                });
    }

    private void rmsLimit() {
        Double limit = result.loss().rmsLimit();
        String broken = parts.entrySet().stream()
                .filter(part -> limit != null && part.getValue().rms() > limit)
                .map(part -> Figures.plain(part.getValue().rms()) + " on the " + part.getKey() + " rows")
                .collect(Collectors.joining(" and "));
        if (limit != null && !broken.isEmpty()) {
            warnings.add("The promise of rms-limit is broken: the loss's root mean square is " + broken + ", above "
                    + Figures.exact(limit) + ". The bound rests on that limit; raise it, or set clip instead.");
        }
    }

    private void repeats() {
        Audit.Repeats repeats = audit.repeats();
        if (!Audit.Repeats.matter(repeats.samples(), repeats.repeated())) {
            return;
        }
        String sample = audit.sample();
        String apart = repeats.ignored().stream().map(UnusableRecord::quote).collect(Collectors.joining(", "));
        String found = "Of the " + Figures.count(repeats.samples(), "training " + sample) + ", "
                + Figures.count(repeats.repeated()) + " repeat an earlier one" + (audit.group() == null ? "" : "'s row")
                + " in the label and every feature" + (apart.isEmpty() ? "" : " but " + apart) + ". ";
        String meaning = " If each " + sample + " was drawn on its own, so that new ones will repeat these as well, the"
                + " bound stands. If they are copies, it is too low for rows that the model has not seen: remove the"
                + " copies, or name the field that they share with --group.";
        if (repeats.byChance()) {
            remarks.add(found + "The columns have so few values that chance can explain this." + meaning);
        } else {
            warnings.add(found + "That is far more than unrelated columns would give by chance." + meaning);
        }
    }

    private void holes(Audit.Intake intake, double figure, String which, String name) {
        LossRange range = result.claim().range();
        double charge = range instanceof LossRange.Unbounded ? UNBOUNDED_CHARGE * bound : range.max();
        double worst = figure + intake.holes() * (charge - figure);
        if (intake.holes() > 0 && worst > (1 + NEGLIGIBLE_RISE) * bound) {
            warnings.add("The result says nothing of " + Figures.plain(100 * intake.holes()) + "% of the " + which
                    + " data (" + intake.text() + "). Rows that go missing are often the hard ones. If each cost "
                    + Figures.plain(charge) + ", " + name + " would be about " + Figures.upper(worst) + ".");
        }
    }

    private void groups() {
        if (audit.group() == null) {
            return;
        }
        parts.entrySet().stream()
                .filter(part ->
                        part.getValue().rowRisk() > bound && part.getValue().risk() <= bound)
                .findFirst()
                .ifPresent(part -> warnings.add("Large groups fare worse than small ones. The bound gives each group"
                        + " the same weight; with the same weight for each row, the " + part.getKey()
                        + " rows' loss is " + Figures.plain(part.getValue().rowRisk()) + ", above the bound of "
                        + Figures.upper(bound) + "."));
        if (audit.unordered()) {
            remarks.add("The groups' rows are mixed in the file, so --keep-order placed each group by its first row."
                    + " Large groups tend to start early, and the covered groups may then be unlike new ones.");
        }
    }

    /** Under any other loss a second spelling adds errors, and hides none. */
    private void spellings() {
        String positive = result.loss().focus();
        if (positive != null
                && result.loss().isOneAgainstRest()
                && result.model().target() instanceof Target.Classes classes) {
            classes.names().stream()
                    .filter(name -> name.equalsIgnoreCase(positive) && !name.equals(positive))
                    .forEach(name -> warnings.add("The label " + UnusableRecord.quote(name)
                            + " is not the positive class, " + UnusableRecord.quote(positive)
                            + ", so missing it costs nothing. If they are one class, spell them alike."));
        }
    }

    private void unknownClasses() {
        parts.forEach((name, losses) -> {
            if (losses.unknownRows() > 0) {
                remarks.add(
                        "Of the " + name + " rows, " + Figures.count(losses.unknownRows())
                                + " have a class that the model does not have. Each costs the top loss, for the trivial predictor too.");
            }
        });
    }

    private void trivial() {
        if (bound >= audit.trivial().risk() && !result.isVacuous()) {
            remarks.add("The trivial predictor, which gives every row the same answer, has a loss of "
                    + Figures.plain(audit.trivial().risk()) + " on the covered " + audit.sample()
                    + "s, so the bound does not show that the model does better.");
        }
    }
}
