package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Seeded traffic that never pauses, from a producer that outlasts any outage. It keeps what it sent. */
final class FaultLoad implements AutoCloseable {
    static final List<String> BYSTANDERS =
            IntStream.range(0, 12).mapToObj(i -> "m" + i).toList();

    private static final int STEPS_A_SECOND = 30;
    private static final int MOST_STEPS_LATE = 100;
    private static final int STEPS_A_RELEASE = 1000;

    private record Due(long step, String label) {}

    /** Whole samples, in one order for each monitor. */
    final List<String> samples = new ArrayList<>();

    final List<String> predictions = new ArrayList<>();
    final List<String> labels = new ArrayList<>();

    private final Queue<Due> due = new PriorityQueue<>(Comparator.comparingLong(Due::step));
    private final SplittableRandom random;
    private final String prefix;
    private final Consumer<String> poster;
    private final KafkaProducer<String, String> producer;
    private final CompletableFuture<Void> running;
    private final AtomicReference<Exception> failure = new AtomicReference<>();
    private final AtomicLong done = new AtomicLong();
    private long steps;
    private volatile boolean stopped;
    private long repeats;

    /** @param poster takes the rows that go over HTTP */
    FaultLoad(String servers, String prefix, long seed, Consumer<String> poster) {
        this.poster = poster;
        this.prefix = prefix;
        random = new SplittableRandom(seed);
        producer = new KafkaProducer<>(
                Map.of(
                        "bootstrap.servers",
                        servers,
                        "delivery.timeout.ms",
                        600_000,
                        "max.block.ms",
                        600_000,
                        "request.timeout.ms",
                        4000,
                        "linger.ms",
                        100),
                new StringSerializer(),
                new StringSerializer());
        running = CompletableFuture.runAsync(this::run, task -> new Thread(task).start());
    }

    /** Each step has sent one sample to every monitor but {@code remade} and the bystanders. */
    long steps() {
        return done.get();
    }

    /** Once it is closed, every record must be in the counts just once. */
    void requireCounted(Deployment ville, FaultAudit audit, Service monitor, boolean offsetsLost) {
        for (String name : List.of("ordered", "tuned", "late")) {
            audit.awaitCount(name, steps, monitor::requireAlive);
        }
        JsonNode late =
                ville.awaitStatus("late", status -> status.get("records").asLong() >= 2 * steps + repeats);
        assertThat(Stream.of("samples", "duplicates", "waiting", "unmatched")
                        .map(field -> late.get(field).asLong()))
                .containsExactly(steps, repeats, 0L, 0L);
        // Ids and positions would hide a record that was processed twice.
        for (String name : List.of("ordered", "tuned")) {
            JsonNode status = ville.awaitSamples(name, steps);
            assertThat(status.get("duplicates").asLong()).isZero();
            assertThat(status.get("reread").asLong() > 0).isEqualTo(offsetsLost);
            assertThat(audit.count(name)).isEqualTo(steps);
        }
    }

    private void run() {
        while (!stopped) {
            step();
            LockSupport.parkNanos(1_000_000_000 / STEPS_A_SECOND);
        }
        due.forEach(label -> send("truth", "any", label.label(), labels));
    }

    private void step() {
        for (String monitor :
                List.of("ordered", "tuned", "changed", BYSTANDERS.get((int) (steps % BYSTANDERS.size())))) {
            double x = random.nextGaussian();
            send(
                    "samples",
                    monitor,
                    String.format(
                            Locale.ROOT,
                            "{\"monitor\":\"%s\",\"id\":%d,\"time\":%d,\"features\":{\"x\":%.3f,\"country\":\"c%d\"},\"prediction\":%d,\"label\":%d}",
                            monitor,
                            steps,
                            System.currentTimeMillis(),
                            x,
                            random.nextInt(2),
                            (x > 0) != errs() ? 1 : 0,
                            x > 0 ? 1 : 0),
                    samples);
        }
        for (int copies = random.nextInt(10) == 0 ? 2 : 1; copies > 0; copies--) {
            repeats += copies - 1;
            due.add(new Due(
                    steps + random.nextInt(-MOST_STEPS_LATE / 10, MOST_STEPS_LATE),
                    "{\"id\":" + steps + ",\"label\":1}"));
        }
        while (!due.isEmpty() && due.peek().step() <= steps) {
            send("truth", "user" + random.nextInt(), due.remove().label(), labels);
        }
        send("scored", "one key", scored(!errs()) + "}", predictions);
        boolean positive = random.nextBoolean();
        String row = scored(positive != errs()) + ",\"monitor\":\"posted\",\"label\":" + (positive ? 1 : 0) + "}";
        samples.add(row);
        poster.accept(row);
        done.set(++steps);
    }

    /** The start of a record. Two releases serve at any time, and the older gives way now and then. */
    private String scored(boolean positive) {
        return String.format(
                Locale.ROOT,
                "{\"id\":%d,\"time\":%d,\"release\":\"v%d\",\"prediction\":%d,\"probability\":%.2f",
                steps,
                System.currentTimeMillis(),
                steps / STEPS_A_RELEASE + random.nextInt(2),
                positive ? 1 : 0,
                random.nextDouble(0.45) + (positive ? 0.55 : 0));
    }

    /** The risk swings, so that every fault falls near an incident. */
    private boolean errs() {
        return random.nextDouble() < (steps % 500 < 350 ? 0.03 : 0.7);
    }

    private void send(String topic, String key, String value, List<String> kept) {
        kept.add(value);
        var unused = producer.send(
                new ProducerRecord<>(prefix + "." + topic, key, value),
                (stored, cause) -> failure.compareAndSet(null, cause));
    }

    /** Sends the labels that are still due, and waits until all is stored. */
    @Override
    public void close() {
        if (stopped) {
            return;
        }
        stopped = true;
        running.join();
        producer.close(Service.PATIENCE);

        assertThat(failure.get()).isNull();
    }
}
