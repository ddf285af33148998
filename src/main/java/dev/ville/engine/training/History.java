package dev.ville.engine.training;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The latest run of consecutive samples of one monitor. A certificate may skip none, so a gap drops all before it. */
public final class History<T> {
    private final Deque<T> samples = new ArrayDeque<>();
    private long lastIndex;

    public void add(long index, T sample, int capacity) {
        if (index != lastIndex + 1) {
            samples.clear();
        }
        lastIndex = index;
        samples.addLast(sample);
        while (samples.size() > capacity) {
            samples.removeFirst();
        }
    }

    /** The samples of a job that was issued just now; none if its last one is not the last here. */
    public List<T> forJob(Job job) {
        return job.lastIndex() == lastIndex ? List.copyOf(samples) : List.of();
    }

    public int size() {
        return samples.size();
    }
}
