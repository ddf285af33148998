package dev.ville.kafka.stream;

import dev.ville.codec.Envelope;
import dev.ville.codec.TrainingFormat;
import dev.ville.config.Configuration;
import dev.ville.kafka.client.Topics;
import dev.ville.kafka.patch.BatchingStore;
import dev.ville.kafka.patch.BeforeCommit;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/**
 * inputs → route → by monitor → monitors → outputs.
 *
 * <p>All that changes a monitor, its posteriors included, passes through one partition in order. The inputs are read by
 * a pattern through one stateless source, so a new monitor changes no store and a missing topic stops no other monitor.
 * The pattern admits any topic but the outputs; the {@link InputConsumer} subscribes to those of the latest revision.
 */
final class MonitorTopology {
    private MonitorTopology() {}

    static Topology build(Instance instance, Properties settings) {
        Configuration configuration = instance.edition().configuration();
        var topics = new Topics(configuration.prefix());
        String inputs = topics.reserved().stream()
                .filter(topic -> !topics.ownInputs().contains(topic))
                .map(Pattern::quote)
                .collect(Collectors.joining("|", "(?!(?:", ")$).+"));
        Serde<Outgoing> outgoing = Serdes.serdeFrom((topic, data) -> data.value(), Outgoing::new);

        var builder = new StreamsBuilder(new TopologyConfig(new StreamsConfig(settings)));
        long room = HeapShare.UNWRITTEN / configuration.partitions();
        builder.addStateStore(store(Topics.STATE_STORE, room * 3 / 4));
        builder.addStateStore(store(Topics.ENTRY_STORE, room / 4));
        builder.addStateStore(store(Topics.POSTERIOR_STORE, 0));
        builder.addStateStore(BeforeCommit.builder());
        KStream<String, Outgoing> outputs = builder.stream(
                        Pattern.compile(inputs),
                        Consumed.with(Serdes.ByteArray(), Serdes.ByteArray())
                                .withTimestampExtractor((record, previous) -> Math.max(0, record.timestamp()))
                                .withName("inputs"))
                .process(() -> new Router(instance, topics.control()), Named.as("route"))
                .repartition(Repartitioned.with(Serdes.String(), Serdes.ByteArray())
                        .withName(Topics.REPARTITION)
                        .withNumberOfPartitions(configuration.partitions()))
                .process(
                        () -> new Monitors(context -> new PartitionMonitors(context, instance)),
                        Named.as("monitor"),
                        Topics.STATE_STORE,
                        Topics.ENTRY_STORE,
                        Topics.POSTERIOR_STORE,
                        BeforeCommit.NAME);
        outputs.to(
                (key, value, context) -> value.topic(),
                Produced.with(Serdes.String(), outgoing).withName(TopicOutput.BY_KEY));
        outputs.to(
                topics.training(),
                Produced.with(Serdes.String(), outgoing, byMonitor()).withName(TopicOutput.BY_MONITOR));
        return builder.build();
    }

    private static StoreBuilder<KeyValueStore<String, byte[]>> store(String name, long unwrittenBytes) {
        return Stores.keyValueStoreBuilder(
                BatchingStore.supplier(name, unwrittenBytes), Serdes.String(), Serdes.ByteArray());
    }

    /** The training topic's keys say more than the monitor, and must still land in the monitor's partition. */
    @SuppressWarnings("removal") // The interface's one abstract method is the deprecated one.
    private static StreamPartitioner<String, Outgoing> byMonitor() {
        return (topic, key, value, partitions) ->
                Optional.of(Set.of(Topics.partitionOf(TrainingFormat.monitorOf(key), partitions)));
    }

    /** Streams reuses a processor after an aborted transaction, so all that it holds is built anew from the stores. */
    private static final class Monitors implements Processor<String, byte[], String, Outgoing> {
        private final Function<ProcessorContext<String, Outgoing>, PartitionMonitors> opener;
        private @Nullable PartitionMonitors partition;

        Monitors(Function<ProcessorContext<String, Outgoing>, PartitionMonitors> opener) {
            this.opener = opener;
        }

        @Override
        public void init(ProcessorContext<String, Outgoing> context) {
            partition = opener.apply(context);
        }

        @Override
        public void process(Record<String, byte[]> record) {
            Objects.requireNonNull(partition).process(record.key(), Envelope.read(record.value()), record.timestamp());
        }

        @Override
        public void close() {
            if (partition != null) {
                partition.close();
                partition = null;
            }
        }
    }
}
