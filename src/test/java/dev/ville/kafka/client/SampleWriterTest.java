package dev.ville.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.ingest.Destination;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class SampleWriterTest {
    private static final List<Destination.Entry> TWO = Collections.nCopies(2, new Destination.Entry("m", new byte[1]));

    private final MockProducer<String, byte[]> producer =
            new MockProducer<>(false, null, new StringSerializer(), new ByteArraySerializer());
    private final SampleWriter writer = new SampleWriter(producer, "samples");

    @Test
    void recordsAreStoredOnlyWhenTheLastIsConfirmed() {
        var stored = writer.store(TWO, Map.of());
        producer.completeNext();
        assertThat(stored).isNotDone();
        producer.completeNext();
        assertThat(stored).isCompleted();
    }

    @Test
    void oneThatFailsFailsAllAndSoDoesAClosedProducer() {
        var stored = writer.store(TWO, Map.of());
        producer.errorNext(new TimeoutException());
        producer.completeNext();
        assertThat(stored).isCompletedExceptionally();
        writer.close();
        assertThat(writer.store(TWO, Map.of())).isCompletedExceptionally();
    }
}
