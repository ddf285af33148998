package dev.ville.history;

import dev.ville.codec.TrainingFormat;
import dev.ville.engine.training.Job;
import dev.ville.engine.training.Trainer;
import dev.ville.model.Example;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * The latest run of consecutive samples of one monitor. A certificate may skip none, so a gap drops all before it.
 *
 * <p>The samples lie in temporary files, so that the heap need hold no monitor's history, however many there are. They
 * are numbered here in the order of their coming. Not safe for use by several threads.
 */
public final class History implements AutoCloseable {
    /** On the heap, a sample takes up to this many times its size as JSON. */
    private static final int SWELLING = 16;

    /** A job's samples are decoded once if one of this many parts of the heap holds them, and else at each reading. */
    private static final int HEAP_PARTS = 8;

    private final Shelf shelf;
    private final List<Spool> oldestFirst = new ArrayList<>();
    private long lastIndex;
    private long first;
    private long end;

    /** The samples of the open job, which stay while newer ones come. */
    private long jobFirst;

    private long jobEnd;

    /** The samples before this one are lost, for want of room. */
    private long lostBefore;

    private String whyLost = "";

    History(Shelf shelf) {
        this.shelf = shelf;
    }

    /** Takes a sample as {@link TrainingFormat} writes it, and keeps the last {@code capacity}. */
    public void add(long index, byte[] sample, int capacity) {
        if (index != lastIndex + 1) {
            first = end;
        }
        lastIndex = index;
        long number = end++;
        first = Math.max(first, end - capacity);
        try {
            Spool spool = spoolFor(number, capacity);
            long before = spool.bytes();
            spool.add(sample);
            shelf.grow(spool.bytes() - before);
        } catch (IOException e) {
            lose("a sample could not be written to " + shelf.folder() + " (" + ExceptionUtils.getMessage(e) + ")");
        }
        trim();
        shelf.makeRoom();
    }

    /** Gives up all samples so far. A job that should have had any of them is skipped, never trained on the rest. */
    void lose(String why) {
        lostBefore = end;
        whyLost = why;
        closeJob();
    }

    /** A file is freed whole, so each takes half a history. */
    private Spool spoolFor(long number, int capacity) throws IOException {
        Spool last = oldestFirst.isEmpty() ? null : oldestFirst.get(oldestFirst.size() - 1);
        if (last == null || last.size() > capacity / 2 || last.first() + last.size() != number) {
            last = new Spool(shelf.folder(), number);
            oldestFirst.add(last);
        }
        return last;
    }

    private void trim() {
        oldestFirst.removeIf(spool -> {
            boolean needed = spool.holdsAny(Math.max(first, lostBefore), end) || spool.holdsAny(jobFirst, jobEnd);
            if (!needed) {
                shelf.grow(-spool.bytes());
                spool.close();
            }
            return !needed;
        });
    }

    /** The samples of one job. They can be read until the job is closed, or the next one opened. */
    public interface Samples {
        /** Empty if the job's last sample was not the last here. */
        List<Example> read() throws Trainer.Unfit;
    }

    /** Sets aside the samples of a job that was issued just now, in place of any earlier job's. */
    public Samples openJob(Job job) {
        closeJob();
        if (job.lastIndex() != lastIndex) {
            return List::of;
        }
        long from = first;
        long to = end;
        jobFirst = from;
        jobEnd = from < lostBefore ? from : to;
        return () -> {
            if (from < lostBefore) {
                throw new Trainer.Unfit(
                        Trainer.Limit.DISK,
                        whyLost
                                + ". Lower the trainer's history; or make room, or name another folder (--history-dir for"
                                + " the sidecar, else java.io.tmpdir), and start again");
            }
            var samples = new Stretch(List.copyOf(oldestFirst), from, (int) (to - from));
            return bytes() * SWELLING < Runtime.getRuntime().maxMemory() / HEAP_PARTS ? List.copyOf(samples) : samples;
        };
    }

    public void closeJob() {
        jobEnd = jobFirst;
        trim();
    }

    /** The samples that a job would get now. */
    long size() {
        return end - Math.max(first, lostBefore);
    }

    /** What its files take. */
    long bytes() {
        return oldestFirst.stream().mapToLong(Spool::bytes).sum();
    }

    @Override
    public void close() {
        lose("its history is closed");
        shelf.remove(this);
    }

    private static final class Stretch extends AbstractList<Example> implements RandomAccess {
        private final List<Spool> spools;
        private final long first;
        private final int size;

        Stretch(List<Spool> spools, long first, int size) {
            this.spools = spools;
            this.first = first;
            this.size = size;
        }

        @Override
        public Example get(int place) {
            long number = first + Objects.checkIndex(place, size);
            Spool spool = spools.stream()
                    .filter(each -> each.holdsAny(number, number + 1))
                    .findFirst()
                    .orElseThrow();
            try {
                return ((TrainingFormat.SampleItem) TrainingFormat.read(spool.get(number))).example();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public int size() {
            return size;
        }
    }
}
