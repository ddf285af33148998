package dev.ville.kafka.client;

import java.util.Collection;
import java.util.List;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** The stream's consumer group. */
public final class Group {
    private Group() {}

    /** One for each stream thread of each instance. None has an assignment while the group rebalances. */
    public static Collection<MemberDescription> members(Cluster cluster) {
        var described =
                cluster.admin().describeConsumerGroups(List.of(cluster.topics().prefix()));
        try {
            return Cluster.await(InputOffsets.ACTION, described.all())
                    .values()
                    .iterator()
                    .next()
                    .members();
        } catch (KafkaFailure e) {
            if (e.getCause() instanceof GroupIdNotFoundException) {
                return List.of();
            }
            throw e;
        }
    }
}
