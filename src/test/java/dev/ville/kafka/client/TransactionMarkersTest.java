package dev.ville.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.apache.kafka.common.metadata.TopicRecord;
import org.apache.kafka.common.network.ListenerName;
import org.apache.kafka.image.MetadataDelta;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.image.MetadataProvenance;
import org.apache.kafka.metadata.KRaftMetadataCache;
import org.apache.kafka.metadata.MetadataCache;
import org.apache.kafka.server.common.KRaftVersion;
import org.junit.jupiter.api.Test;

class TransactionMarkersTest {
    private static final ListenerName LISTENER = new ListenerName("CLIENT");

    @Test
    void aPartitionWithoutALeaderIsToldApartFromOneThatIsGone() {
        var delta = new MetadataDelta.Builder().setImage(MetadataImage.EMPTY).build();
        Uuid id = Uuid.randomUuid();
        delta.replay(new TopicRecord().setName("bounds").setTopicId(id));
        delta.replay(new PartitionRecord()
                .setTopicId(id)
                .setPartitionId(0)
                .setReplicas(List.of(1))
                .setLeader(-1));
        var cache = new KRaftMetadataCache(1, () -> KRaftVersion.KRAFT_VERSION_0);
        cache.setImage(delta.apply(MetadataProvenance.EMPTY));
        assertThat(cache.getPartitionLeaderEndpoint("bounds", 0, LISTENER))
                .as("once Kafka itself answers, TransactionMarkers can go")
                .isEmpty();

        MetadataCache mended = TransactionMarkers.waitingForLeaders(cache);
        assertThat(mended.getPartitionLeaderEndpoint("bounds", 0, LISTENER)).hasValue(Node.noNode());
        assertThat(mended.getPartitionLeaderEndpoint("bounds", 1, LISTENER)).isEmpty();
        assertThat(mended.getPartitionLeaderEndpoint("gone", 0, LISTENER)).isEmpty();
    }
}
