package dev.ville.kafka.revision;

import dev.ville.codec.RevisionFormat;
import dev.ville.config.Changes;
import dev.ville.config.Names;
import dev.ville.config.Revision;
import dev.ville.error.FormatException;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.KafkaFailure;
import dev.ville.kafka.client.Sender;
import dev.ville.kafka.client.TopicReader;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The revisions of the shared configuration, as the control topic holds them. Of two with one number the first counts, so
 * a writer reads back what it wrote, and starts again from the other's revision if it lost. Not safe for several threads.
 */
public final class RevisionLog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RevisionLog.class);
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration POLL = Duration.ofMillis(100);

    /** Retention must not take the only copy while no instance runs. */
    private static final Duration RENEWAL = Duration.ofDays(7);

    /** So many revisions wait unparsed, in case the later ones are a newer Ville's. */
    private static final int MOST_UNPARSED = 8;

    /** A revision's text, and where and when its first part was written. */
    private record Copy(
            RevisionFormat.Part first, StringBuilder text, TopicPartition partition, long offset, long timestamp) {}

    private final Cluster cluster;
    private final KafkaConsumer<String, byte[]> consumer;
    private final Map<String, Copy> partial = new HashMap<>();
    private final Map<String, Integer> partsRead = new HashMap<>();
    private final Deque<Copy> unparsed = new ArrayDeque<>();
    private final Map<Integer, String> winners = new HashMap<>();
    private final Map<Integer, Integer> adopted = new HashMap<>();
    private int partitions;
    private int highest;
    private @Nullable Revision latest;
    private @Nullable Copy kept;
    private @Nullable String unreadable;

    /** Gives the records of the latest revision again. */
    private volatile Supplier<List<byte[]>> again = List::of;

    private volatile boolean madeAgain;

    public RevisionLog(Cluster cluster) {
        this.cluster = cluster;
        consumer = cluster.consumer(Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, (int) POLL.toMillis()));
    }

    /** Reads to the topic's end, and returns the latest revision that this build can read, if there is any. */
    public @Nullable Revision catchUp() {
        if (madeAgain) {
            madeAgain = false;
            consumer.unsubscribe();
        }
        if (consumer.assignment().isEmpty()) {
            consumer.assign(TopicReader.partitions(consumer, cluster.topics().control()));
        }
        Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
        ends.forEach((partition, end) -> {
            if (consumer.position(partition) > end) {
                consumer.seekToBeginning(List.of(partition));
            }
        });
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!TopicReader.hasReached(consumer, ends)) {
            if (Instant.now().isAfter(deadline)) {
                throw new KafkaFailure(
                        "Kafka stopped answering while " + cluster.topics().control() + " was being read");
            }
            consumer.poll(POLL).forEach(this::take);
        }
        parse();
        return latest;
    }

    private void take(ConsumerRecord<String, byte[]> record) {
        if (!RevisionFormat.KEY.equals(record.key()) || record.value() == null) {
            return;
        }
        try {
            RevisionFormat.Item item = RevisionFormat.read(record.value());
            if (item instanceof RevisionFormat.Adopted word) {
                adopted.merge(word.partition(), word.revision(), Math::max);
                partitions = word.partitions();
            } else if (item instanceof RevisionFormat.Part part) {
                take(part, record);
            }
        } catch (FormatException e) {
            LOG.warn("Passing over {}-{}@{}: {}", record.topic(), record.partition(), record.offset(), e.getMessage());
        }
    }

    private void take(RevisionFormat.Part part, ConsumerRecord<String, byte[]> record) {
        if (part.part() == 0) {
            var partition = new TopicPartition(record.topic(), record.partition());
            partial.put(part.id(), new Copy(part, new StringBuilder(), partition, record.offset(), record.timestamp()));
            partsRead.put(part.id(), 0);
        }
        Copy copy = partial.get(part.id());
        if (copy == null || !partsRead.replace(part.id(), part.part(), part.part() + 1)) {
            return;
        }
        copy.text().append(part.text());
        if (part.part() + 1 == part.parts()) {
            partial.remove(part.id());
            partsRead.remove(part.id());
            if (winners.computeIfAbsent(part.revision(), unused -> part.id()).equals(part.id())
                    && part.revision() >= highest) {
                highest = part.revision();
                unparsed.addFirst(copy);
                if (unparsed.size() > MOST_UNPARSED) {
                    unparsed.removeLast();
                }
            }
        }
    }

    private void parse() {
        for (Copy copy : unparsed) {
            int number = copy.first().revision();
            try {
                latest = RevisionFormat.revision(number, copy.text().toString());
                kept = copy;
                Revision read = latest;
                again = () -> RevisionFormat.write(
                        read, copy.first().id(), copy.first().note());
                unreadable = number == highest ? null : unreadable;
                break;
            } catch (FormatException e) {
                if (number == highest) {
                    unreadable = "revision " + number + " of the configuration needs a newer Ville: " + e.getMessage();
                    LOG.warn("Not adopted: {}", unreadable);
                }
            }
        }
        unparsed.clear();
    }

    /** Why the very latest revision cannot be read; null if it can. */
    public @Nullable String unreadable() {
        return unreadable;
    }

    /** Who made the latest revision. */
    public RevisionFormat.Note note() {
        return Objects.requireNonNull(kept).first().note();
    }

    /** Works out a revision from the latest. */
    public interface Change {
        /** Null for no change. It may be called again, if someone else was quicker. */
        @Nullable
        Revision of(@Nullable Revision latest, int number);
    }

    /** Makes a change, and returns the revision that it gave, or the latest if there was none to make. */
    public Revision publish(String command, @Nullable String reason, Change change) {
        return publish(command, reason, 0, change);
    }

    /** The same, with a number above the given one. */
    Revision publish(String command, @Nullable String reason, int above, Change change) {
        while (true) {
            Revision before = catchUp();
            int number = Math.max(highest, above) + 1;
            Revision next = change.of(before, number);
            if (next == null) {
                return Objects.requireNonNull(before);
            }
            Revision numbered = next.numbered(number);
            String id = UUID.randomUUID().toString();
            var note = new RevisionFormat.Note(
                    command,
                    Names.tamed(System.getProperty("user.name", "")),
                    Instant.now(),
                    reason,
                    words(before, numbered));
            write(RevisionFormat.write(numbered, id, note));
            if (!await(() -> winners.containsKey(number), PATIENCE)) {
                throw new KafkaFailure(
                        "revision " + number + " of the configuration is written, but cannot be read back from "
                                + cluster.topics().control() + ". An open transaction may hold it up.");
            }
            if (id.equals(winners.get(number))) {
                return numbered;
            }
        }
    }

    private static List<String> words(@Nullable Revision before, Revision after) {
        if (before == null) {
            return List.of();
        }
        List<String> deleted = after.deleted().keySet().stream()
                .filter(name -> after.hasDeletedSince(name, before.number()))
                .toList();
        return deleted.isEmpty()
                ? Changes.between(before.running(), after.running()).stream()
                        .map(Changes.Change::text)
                        .toList()
                : deleted.stream().map(name -> name + ": deleted").toList();
    }

    private void write(List<byte[]> parts) {
        try (var sender = new Sender(cluster)) {
            parts.forEach(part -> sender.send(cluster.topics().control(), RevisionFormat.KEY, part));
        }
    }

    /** Writes the latest revision again if it is old, or if the topic no longer has it. */
    void renew() {
        Copy copy = kept;
        if (copy == null || latest == null || unreadable != null) {
            return;
        }
        List<TopicPartition> partition = List.of(copy.partition());
        if (Instant.ofEpochMilli(copy.timestamp()).plus(RENEWAL).isBefore(Instant.now())
                || consumer.beginningOffsets(partition).getOrDefault(copy.partition(), 0L) > copy.offset()
                || consumer.endOffsets(partition).getOrDefault(copy.partition(), 0L) <= copy.offset()) {
            write(again.get());
        }
    }

    /** The topic was made again: writes the latest revision to it, and reads it from its start. Any thread may call this. */
    void rewrite() {
        madeAgain = true;
        write(again.get());
    }

    /** Waits until every one of the monitors' partitions runs the revision or a later one, and returns whether they do. */
    public boolean awaitAdopted(int revision, Duration patience) {
        return await(
                () -> partitions > 0
                        && IntStream.range(0, partitions).allMatch(each -> adopted.getOrDefault(each, 0) >= revision),
                patience);
    }

    /** Reads on until the condition holds, and returns whether it does. */
    boolean await(BooleanSupplier condition, Duration patience) {
        Instant deadline = Instant.now().plus(patience);
        var unused = catchUp();
        while (!condition.getAsBoolean() && Instant.now().isBefore(deadline)) {
            consumer.poll(POLL).forEach(this::take);
            parse();
        }
        return condition.getAsBoolean();
    }

    int highest() {
        return highest;
    }

    @Override
    public void close() {
        Cluster.close(consumer);
    }
}
