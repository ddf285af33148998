package dev.ville.explain;

import dev.ville.bounds.RiskSeries;
import dev.ville.config.Configuration;
import dev.ville.config.MonitorConfiguration;
import dev.ville.input.row.FeatureReader;
import dev.ville.input.row.Row;
import dev.ville.input.row.SampleReader;
import dev.ville.model.Feature;
import dev.ville.model.Marks;
import dev.ville.model.Sample;
import dev.ville.model.SampleSink;
import dev.ville.model.UnusableRecord;
import dev.ville.replay.Replay;
import dev.ville.replay.RowObserver;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Notes which samples the series of one {@link Replay} count, and with what loss. Their features go to the spool, and the
 * engine sees only the number of the row, so a recording changes no verdict.
 */
final class Recording implements RowObserver {
    /** The name of the feature that holds the release which made a prediction. */
    static final String VERSION = "model-version";

    private static final int ENTRY = Integer.BYTES + 3 * Long.BYTES;

    private final Replay replay;
    private final Configuration configuration;
    private final FeatureSpool spool;
    private final Tape ledger;
    private final String name;
    private final Map<SeriesName, Series> byName = new HashMap<>();
    private final ByteBuffer entry = ByteBuffer.allocate(ENTRY);

    private static final class Series {
        final int number;
        long taken;

        Series(int number) {
            this.number = number;
        }
    }

    /** The name keeps the ids of this replay's requests apart from another's. */
    Recording(String name, Replay replay, FeatureSpool spool, Tape ledger) {
        this.name = name;
        this.replay = replay;
        configuration = replay.configuration();
        this.spool = spool;
        this.ledger = ledger;
        replay.observe(this);
        replay.onLoss(this::noteMissing);
    }

    @Override
    public SampleSink tap(String monitor, SampleReader reader, Row row, SampleSink sink) {
        List<String> segmentBy = configuration.monitor(monitor).settings().segmentBy();
        return new SampleSink() {
            @Override
            public void take(Sample.Kind kind, Sample sample) {
                Consumer<FeatureReader.Receiver> features = to -> {
                    String version = sample.marks().namedVersion();
                    if (version != null) {
                        to.take(VERSION, new Feature.Category(version));
                    }
                    FeatureReader.read(reader, row, segmentBy, to);
                };
                sink.take(kind, kind == Sample.Kind.LABEL ? sample : spooled(monitor, kind, sample, features));
            }

            @Override
            public void lose(Sample.Kind kind, Sample remains, UnusableRecord why) {
                sink.lose(kind, remains, why);
            }
        };
    }

    /** The engine joins a request to its response only for a trainer or for segments, so the spool joins their features. */
    private Sample spooled(String monitor, Sample.Kind kind, Sample sample, Consumer<FeatureReader.Receiver> features) {
        String id = sample.id() == null ? "" : String.join("\0", name, monitor, sample.id());
        if (kind != Sample.Kind.REQUEST) {
            return sample.marked(sample.marks().withRow(spool.write(id, features)));
        }
        if (!id.isEmpty()) {
            spool.writeRequest(id, features);
        }
        return sample;
    }

    @Override
    public void counted(SeriesName series, Sample sample, double loss) {
        long time = sample.time() == null ? RiskSeries.NO_TIME : sample.time().toEpochMilli();
        note(series, time, loss, sample.marks().row());
    }

    /** A worst case has no loss to explain, but it has a number, which the onsets count with. */
    private void noteMissing(SeriesName series, double loss) {
        if (Double.isNaN(loss)) {
            note(series, RiskSeries.NO_TIME, loss, Marks.NO_ROW);
        }
    }

    private void note(SeriesName of, long time, double loss, long row) {
        if (of.isOfAllSamples()) {
            Series series = byName.computeIfAbsent(of, unused -> new Series(byName.size()));
            series.taken++;
            long unused = ledger.append(entry.clear()
                    .putInt(series.number)
                    .putLong(time)
                    .putDouble(loss)
                    .putLong(row)
                    .flip());
        }
    }

    /** The monitors that have counted a sample, the worst verdict first. */
    List<MonitorStatus> monitors() {
        return replay.statuses().stream()
                .filter(status -> !measured(status).isEmpty())
                .sorted(Comparator.comparing(MonitorStatus::verdict))
                .toList();
    }

    /** The monitor's own series and its further metrics', those that have counted a sample, the worst verdict first. */
    static List<SeriesStatus> measured(MonitorStatus monitor) {
        return monitor.ofAllSamples().stream()
                .filter(each -> each.bound().series().n() > 0)
                .sorted(Comparator.comparing((SeriesStatus each) -> each.ownVerdict() == Verdict.NO_THRESHOLD)
                        .thenComparing(SeriesStatus::ownVerdict))
                .toList();
    }

    MonitorConfiguration configuration(MonitorStatus monitor) {
        return configuration.monitor(monitor.bound().monitor());
    }

    /** The alerts of the monitor's last epoch. */
    List<Alert> alerts(MonitorStatus monitor) {
        BoundRecord last = monitor.bound();
        return replay.alerts().stream()
                .filter(alert -> alert.figures().monitor().equals(last.monitor())
                        && alert.figures().epoch().number() == last.epoch().number())
                .toList();
    }

    /** The samples of the series' last epoch. */
    Stretch samples(SeriesStatus of) {
        Series series = byName.getOrDefault(of.name(), new Series(-1));
        long ofEarlierEpochs = series.taken - of.bound().series().n();
        return visitor -> {
            long number = -ofEarlierEpochs;
            for (long position = 0; position < ledger.length(); position += ENTRY) {
                ByteBuffer in = ledger.read(position, ENTRY);
                if (in.getInt() == series.number && ++number > 0) {
                    visitor.accept(new Counted(number, in.getLong(), in.getDouble(), in.getLong()));
                }
            }
        };
    }
}
