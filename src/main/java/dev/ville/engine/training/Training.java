package dev.ville.engine.training;

import dev.ville.config.MonitorSettings;
import dev.ville.config.TrainerSettings;
import dev.ville.model.Example;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.model.posterior.Posterior;
import dev.ville.model.posterior.ServedInputs;
import dev.ville.report.PosteriorReport;
import dev.ville.state.Section;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The monitor's side of training: it numbers the labelled samples, issues jobs, and activates and scores their results.
 *
 * <p>Indexes and versions never restart, so no share of δ is spent twice. A result is taken only if its version was
 * issued and is newer than every result so far, which admits one per job.
 */
public final class Training implements Stored {
    private static final int ACTIVE = 3;

    private final String monitor;
    private final PosteriorStore store;
    private final TrainingOutput output;
    private final List<ActivePosterior> newestFirst = new ArrayList<>();
    private long index;
    private long sinceJob;
    private long firstUseful = 1;
    private long nextVersion;
    private long firstOpenVersion;

    public Training(String monitor, PosteriorStore store, TrainingOutput output) {
        this.monitor = monitor;
        this.store = store;
        this.output = output;
    }

    /** Takes a labelled sample, and returns the newest posterior's unclipped loss at its mean weights, or NaN. */
    public double take(Sample sample, String label, Served served, MonitorSettings settings) {
        index++;
        if (settings.trainer() == null) {
            return Double.NaN;
        }
        var plain = new Example(index, sample.features(), label, sample.width());
        boolean usesServed = settings.trainer().recipe().usesServed();
        Example example = usesServed || newestFirst.stream().anyMatch(ActivePosterior::usesServed)
                ? plain.with(ServedInputs.added(plain.features(), served, settings.loss()))
                : plain;
        sinceJob++;
        output.example(monitor, usesServed ? example : plain, settings.trainer().history());
        double newest = Double.NaN;
        for (int age = newestFirst.size() - 1; age >= 0; age--) {
            ActivePosterior posterior = newestFirst.get(age);
            newest = posterior.score(posterior.usesServed() ? example : plain);
        }
        return newest;
    }

    public void issueJobIfDue(MonitorSettings settings) {
        if (settings.trainer() != null && sinceJob >= settings.trainer().every()) {
            issue(settings, settings.trainer(), "schedule");
        }
    }

    /** Asks for a posterior that leaves out what came before the last {@code sinceOnset} samples. */
    public void issueJobForBreach(MonitorSettings settings, long sinceOnset) {
        if (settings.trainer() != null && sinceJob > 0) {
            firstUseful = Math.max(1, index - sinceOnset + 1);
            issue(settings, settings.trainer(), "breach");
        }
    }

    private void issue(MonitorSettings settings, TrainerSettings trainer, String cause) {
        sinceJob = 0;
        double delta = settings.series().delta();
        output.job(new Job(
                monitor,
                nextVersion++,
                firstUseful,
                index,
                trainer.history(),
                settings.loss(),
                delta,
                trainer.recipe(),
                settings.series().block(),
                cause));
    }

    public void activate(Candidate candidate, MonitorSettings settings) {
        Posterior posterior = candidate.posterior();
        long version = posterior.version();
        if (!posterior.monitor().equals(monitor)
                || version >= nextVersion
                || posterior.split().lastIndex() > index) {
            throw unexpected(version, "answers no job that this monitor issued");
        }
        if (version < firstOpenVersion) {
            throw unexpected(version, "answers a job that was already answered, overtaken or withdrawn");
        }
        if (!posterior.loss().equals(settings.loss())
                || posterior.delta() != settings.series().delta()) {
            throw unexpected(version, "was trained for another loss or delta than the monitor's");
        }
        firstOpenVersion = version + 1;
        store.put(candidate);
        newestFirst.add(0, new ActivePosterior(candidate));
        retireBeyond(ACTIVE);
    }

    /** Drops the posteriors, and refuses results of the jobs issued so far. */
    public void withdraw() {
        firstOpenVersion = nextVersion;
        retireBeyond(0);
    }

    private void retireBeyond(int keep) {
        while (newestFirst.size() > keep) {
            store.delete(monitor, newestFirst.remove(keep).version());
        }
    }

    /** NaN if no posterior is active. */
    public double newestCertificate() {
        return newestFirst.isEmpty() ? Double.NaN : newestFirst.get(0).certificate();
    }

    public List<PosteriorReport> reports() {
        if (newestFirst.isEmpty()) {
            return List.of();
        }
        var reports = new PosteriorReport[newestFirst.size()];
        Arrays.setAll(reports, age -> newestFirst.get(age).report());
        return List.of(reports);
    }

    private static UnusableRecord unexpected(long version, String why) {
        return new UnusableRecord(UnusableRecord.Reason.UNEXPECTED_POSTERIOR, "posterior " + version + " " + why);
    }

    @Override
    public void save(StateWriter out) {
        out.whole(index).whole(sinceJob).whole(firstUseful).whole(nextVersion).whole(firstOpenVersion);
        for (ActivePosterior posterior : newestFirst) {
            out.section(Section.POSTERIOR, to -> posterior.save(to.whole(posterior.version())));
        }
    }

    @Override
    public void load(StateReader in) {
        index = in.whole();
        sinceJob = in.whole();
        firstUseful = in.whole();
        nextVersion = in.whole();
        firstOpenVersion = in.whole();
        while (in.has(Section.POSTERIOR)) {
            newestFirst.add(in.section(
                    Section.POSTERIOR, from -> from.into(new ActivePosterior(store.get(monitor, from.whole())))));
        }
    }
}
