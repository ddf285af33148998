package dev.ville.codec;

import dev.ville.bounds.SeriesSettings;
import dev.ville.config.LabelSettings;
import dev.ville.config.MonitorSettings;
import dev.ville.config.TrainerSettings;
import dev.ville.engine.Monitor;
import dev.ville.engine.Surroundings;
import dev.ville.error.FormatException;
import dev.ville.model.LimitedLoss;
import dev.ville.model.LossSettings;
import dev.ville.model.UnusableRecord;
import dev.ville.model.posterior.Recipe;
import dev.ville.state.StateBytes;
import dev.ville.state.Tally;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A monitor's state in the store and its changelog: the format (1 byte), the settings under which the state was built,
 * then what {@link Monitor#save} writes. A change to any {@code save} method needs a new format and a reader for the
 * old one; the tests hold bytes of each format.
 *
 * <p>Not safe for use by several threads.
 */
public final class StateFormat {
    private static final int FORMAT = 1;

    /** A state usually takes under 2 KiB. Its texts and its models are limited. */
    private final ByteBuffer out = ByteBuffer.allocate(256 * 1024);

    /** The settings whose bytes are still at the buffer's start. */
    private @Nullable MonitorSettings lastSettings;

    private int settingsEnd;

    public byte[] write(Monitor monitor) {
        out.clear().put((byte) FORMAT);
        if (monitor.settings().equals(lastSettings)) {
            out.position(settingsEnd);
        } else {
            writeSettings(monitor.settings());
            lastSettings = monitor.settings();
            settingsEnd = out.position();
        }
        monitor.save(out);
        return written();
    }

    public static Monitor read(String name, byte[] bytes, Surroundings around) {
        String what = "stored state of the monitor " + name;
        try {
            ByteBuffer in = open(what, bytes);
            Monitor monitor = Monitor.load(name, readSettings(in), in, around);
            if (in.hasRemaining()) {
                throw new IllegalArgumentException("it has " + in.remaining() + " bytes too many");
            }
            return monitor;
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            throw new FormatException(what, e);
        }
    }

    public byte[] write(Tally<UnusableRecord.Reason> tally) {
        out.clear().put((byte) FORMAT);
        lastSettings = null;
        tally.save(out);
        return written();
    }

    public static Tally<UnusableRecord.Reason> readTally(byte[] bytes) {
        var tally = new Tally<>(UnusableRecord.Reason.class);
        tally.load(open("stored count of rejected records", bytes));
        return tally;
    }

    private byte[] written() {
        return Arrays.copyOf(out.array(), out.position());
    }

    private static ByteBuffer open(String what, byte[] bytes) {
        var in = ByteBuffer.wrap(bytes);
        FormatException.requireKnown(what, in.get(), FORMAT);
        return in;
    }

    private void writeSettings(MonitorSettings settings) {
        LossSettings loss = settings.loss();
        StateBytes.putText(out, loss.name());
        StateBytes.putNumber(out, loss.maxLoss());
        StateBytes.putNumber(out, loss.clip());
        StateBytes.putNumber(out, loss.rmsLimit());
        out.putDouble(loss.alpha()).putDouble(loss.cutoff());
        StateBytes.putText(out, loss.positiveClass());
        SeriesSettings series = settings.series();
        StateBytes.putNumber(out, series.threshold());
        out.putDouble(series.delta()).putInt(series.window());
        StateBytes.putFlag(out, series.fastAlarm());
        out.putLong(settings.staleAfter().toMillis());
        TrainerSettings trainer = settings.trainer();
        StateBytes.putFlag(out, trainer != null);
        if (trainer != null) {
            out.putInt(trainer.every()).putInt(trainer.history());
            StateBytes.putTexts(out, trainer.recipe().texts());
        }
        LabelSettings labels = settings.labels();
        StateBytes.putFlag(out, labels != null);
        if (labels != null) {
            out.putLong(labels.patience().toMillis());
            StateBytes.putFlag(out, labels.inPredictionOrder());
            StateBytes.putFlag(out, labels.worstCase());
            StateBytes.putText(out, labels.defaultLabel());
        }
        out.putLong(settings.idHorizon().toMillis());
        StateBytes.putTexts(out, settings.segmentBy());
        out.putInt(settings.maxSegments());
        StateBytes.putText(out, settings.champion());
    }

    private static MonitorSettings readSettings(ByteBuffer in) {
        var loss = new LossSettings(
                StateBytes.requiredText(in),
                StateBytes.number(in),
                StateBytes.number(in),
                StateBytes.number(in),
                in.getDouble(),
                in.getDouble(),
                StateBytes.text(in));
        var series = new SeriesSettings(
                new LimitedLoss(loss).range(), StateBytes.number(in), in.getDouble(), in.getInt(), StateBytes.flag(in));
        return new MonitorSettings(
                loss,
                series,
                Duration.ofMillis(in.getLong()),
                StateBytes.flag(in)
                        ? new TrainerSettings(in.getInt(), in.getInt(), Recipe.parse(StateBytes.texts(in)))
                        : null,
                StateBytes.flag(in) ? readLabels(in) : null,
                Duration.ofMillis(in.getLong()),
                StateBytes.texts(in),
                in.getInt(),
                StateBytes.text(in));
    }

    private static LabelSettings readLabels(ByteBuffer in) {
        return new LabelSettings(
                Duration.ofMillis(in.getLong()), StateBytes.flag(in), StateBytes.flag(in), StateBytes.text(in));
    }
}
