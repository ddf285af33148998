package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Seeded traffic that never pauses, from a producer that outlasts any outage. It keeps what it sent. */
final class FaultLoad implements AutoCloseable {
    static final List<String> BYSTANDERS =
            IntStream.range(0, 12).mapToObj(i -> "m" + i).toList();

    private static final int STEPS_A_SECOND = 200;
    private static final int MOST_STEPS_LATE = 400;

    private record Due(long step, String label) {}

    /** Whole samples, in one order for each monitor. */
    final List<String> samples = new ArrayList<>();

    final List<String> predictions = new ArrayList<>();
    final List<String> labels = new ArrayList<>();

    private final Queue<Due> due = new PriorityQueue<>(Comparator.comparingLong(Due::step));
    private final SplittableRandom random;
    private final String prefix;
    private final KafkaProducer<String, String> producer;
    private final CompletableFuture<Void> running;
    private final AtomicReference<Exception> failure = new AtomicReference<>();
    private final AtomicLong done = new AtomicLong();
    private long steps;
    private volatile boolean stopped;
    private long repeats;

    FaultLoad(String servers, String prefix, long seed) {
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
                        "linger.ms",
                        20),
                new StringSerializer(),
                new StringSerializer());
        running = CompletableFuture.runAsync(this::run, task -> new Thread(task).start());
    }

    /** Each step has sent one sample to each of the monitors {@code ordered} and {@code tuned}. */
    long steps() {
        return done.get();
    }

    /** How many labels were sent twice. */
    long repeats() {
        return repeats;
    }

    private void run() {
        while (!stopped) {
            step();
            LockSupport.parkNanos(1_000_000_000 / STEPS_A_SECOND);
        }
        due.forEach(label -> send("truth", "any", label.label(), labels));
    }

    private void step() {
        for (String monitor : List.of("ordered", "tuned", BYSTANDERS.get((int) (steps % BYSTANDERS.size())))) {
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
        send(
                "scored",
                "one key",
                "{\"id\":" + steps + ",\"time\":" + System.currentTimeMillis() + ",\"prediction\":" + (errs() ? 0 : 1)
                        + "}",
                predictions);
        done.set(++steps);
    }

    /** The risk swings, so that every fault falls near an incident. */
    private boolean errs() {
        return random.nextDouble() < (steps % 1500 < 1100 ? 0.03 : 0.6);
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
        stopped = true;
        running.join();
        producer.close();
        assertThat(failure.get()).isNull();
    }
}
