package dev.ville.replay;

import dev.ville.model.Sample;
import dev.ville.model.SampleSink;
import dev.ville.model.UnusableRecord;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Rejected rows whose monitor cannot be told. Each may be any monitor's, so every monitor hears of it, with its next row. */
final class Unowned {
    private final Sample.Kind kind;
    private final Map<String, Long> told = new HashMap<>();
    private long count;
    private @Nullable UnusableRecord last;

    Unowned(Sample.Kind kind) {
        this.kind = kind;
    }

    void add(int rows, UnusableRecord why) {
        count += rows;
        last = why;
    }

    void tell(String monitor, SampleSink sink) {
        UnusableRecord why = last;
        long known = why == null ? count : told.getOrDefault(monitor, 0L);
        if (why != null && known < count) {
            LongStream.range(known, count).forEach(unused -> sink.lose(kind, Sample.unreadable(null), why));
            told.put(monitor, count);
        }
    }
}
