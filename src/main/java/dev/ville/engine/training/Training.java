package dev.ville.engine.training;

import dev.ville.config.MonitorSettings;
import dev.ville.config.TrainerSettings;
import dev.ville.engine.series.Measured;
import dev.ville.engine.trial.Incumbent;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.Sample;
import dev.ville.model.UnusableRecord;
import dev.ville.model.posterior.Posterior;
import dev.ville.model.posterior.ServedInputs;
import dev.ville.report.PosteriorReport;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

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
    private final Incumbent incumbent;
    private final Entries entries;
    private final List<ActivePosterior> newestFirst = new ArrayList<>();
    private long index;
    private long sinceJob;
    private long firstUseful = 1;
    private long nextVersion;
    private long firstOpenVersion;

    public Training(String monitor, PosteriorStore store, TrainingOutput output, Incumbent incumbent, Entries entries) {
        this.incumbent = incumbent;
        this.entries = entries;
        this.monitor = monitor;
        this.store = store;
        this.output = output;
    }

    /**
     * Takes a sample that has its label or its loss, and returns the newest posterior's unclipped loss at its mean weights, or NaN.
     *
     * @param ofThisEpoch whether its served output is that of the model which the posteriors are compared with
     */
    public double take(Measured measured, boolean ofThisEpoch) {
        Sample sample = measured.sample();
        String label = sample.label();
        TrainerSettings trainer = incumbent.settings().trainer();
        if (label == null) {
            if (ofThisEpoch && measured.own().hasLoss()) {
                newestFirst.forEach(posterior ->
                        posterior.trial().addUnlabelled(measured.own().loss()));
            }
            return Double.NaN;
        }
        index++;
        if (trainer == null) {
            return Double.NaN;
        }
        sinceJob++;
        output.example(monitor, example(measured, label, trainer.recipe().usesServed()), trainer.history());
        double newest = Double.NaN;
        for (int age = newestFirst.size() - 1; age >= 0; age--) {
            ActivePosterior posterior = newestFirst.get(age);
            Example example = example(measured, label, posterior.usesServed());
            newest = posterior.score(example);
            if (ofThisEpoch) {
                posterior.trial().add(measured, label, newest, () -> posterior.output(example.features()));
            }
        }
        return newest;
    }

    /** Takes a prediction that counts as its worst case. */
    public void takeMissing(Measured measured) {
        for (ActivePosterior posterior : newestFirst) {
            posterior.trial().addMissing(() -> posterior.output(features(measured, posterior.usesServed())));
        }
    }

    private Example example(Measured measured, String label, boolean withServed) {
        return new Example(
                index, features(measured, withServed), label, measured.sample().width());
    }

    private Map<String, Feature> features(Measured measured, boolean withServed) {
        Map<String, Feature> plain = measured.sample().features();
        return withServed
                ? ServedInputs.added(
                        plain, measured.own().output(), incumbent.settings().loss())
                : plain;
    }

    /** The monitor's metrics may have changed. */
    public void follow() {
        newestFirst.forEach(posterior -> posterior.trial().follow());
    }

    /** An epoch has begun, perhaps with another served model. */
    public void restartTrials() {
        newestFirst.forEach(ActivePosterior::dropTrial);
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
        newestFirst.add(0, new ActivePosterior(candidate, incumbent, entries));
        retireBeyond(ACTIVE);
    }

    /** Drops the posteriors, and refuses results of the jobs issued so far. */
    public void withdraw() {
        firstOpenVersion = nextVersion;
        retireBeyond(0);
    }

    /** How many samples and jobs have been numbered under the monitor's name. */
    public record Numbering(long index, long jobs) {}

    public Numbering numbering() {
        return new Numbering(index, nextVersion);
    }

    /** Goes on after a deleted monitor of the same name. The gap in the indexes keeps its samples out of every job. */
    public void succeed(Numbering last) {
        index = last.index() + 1;
        firstUseful = index + 1;
        nextVersion = last.jobs();
        firstOpenVersion = nextVersion;
    }

    private void retireBeyond(int keep) {
        while (newestFirst.size() > keep) {
            ActivePosterior retired = newestFirst.remove(keep);
            retired.dropTrial();
            store.delete(monitor, retired.version());
        }
    }

    /** NaN if no posterior is active. */
    public double newestCertificate() {
        return newestFirst.isEmpty() ? Double.NaN : newestFirst.get(0).certificate();
    }

    public boolean hasPosteriors() {
        return !newestFirst.isEmpty();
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
                    Section.POSTERIOR,
                    from -> from.into(new ActivePosterior(store.get(monitor, from.whole()), incumbent, entries))));
        }
    }
}
