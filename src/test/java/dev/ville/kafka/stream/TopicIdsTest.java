package dev.ville.kafka.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.engine.Origin;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.internals.KafkaFutureImpl;
import org.junit.jupiter.api.Test;

class TopicIdsTest {
    private final Queue<KafkaFuture<TopicDescription>> answers = new ArrayDeque<>();
    private final TopicIds ids = new TopicIds(topics -> Map.of("a", answers.remove()));

    private KafkaFutureImpl<TopicDescription> answer() {
        var answer = new KafkaFutureImpl<TopicDescription>();
        answers.add(answer);
        return answer;
    }

    private static TopicDescription topic(long id) {
        return new TopicDescription("a", false, List.of(), Set.of(), new Uuid(0, id));
    }

    private Long id() {
        return ids.of(Set.of("a")).get("a");
    }

    @Test
    void itAsksOnceUntilTheAnswerExpiresAndThenNeverGivesTheOldId() {
        answer().complete(topic(7));
        answer().completeExceptionally(new UnknownTopicOrPartitionException());
        var slow = answer();

        assertThat(List.of(id(), id())).containsOnly(7L);
        ids.expire();
        assertThat(id()).as("while the topic is gone").isNull();
        assertThat(id()).as("while the broker is slow").isNull();
        slow.complete(topic(8));
        assertThat(id()).isEqualTo(8);
    }

    @Test
    void aBrokerThatRefusesOrHasNoIdsHoldsUpNothing() {
        answer().completeExceptionally(new TopicAuthorizationException("no"));
        answer().complete(topic(0));

        assertThat(id()).isEqualTo(Origin.NO_ID);
        ids.expire();
        assertThat(id()).isEqualTo(Origin.NO_ID);
    }
}
