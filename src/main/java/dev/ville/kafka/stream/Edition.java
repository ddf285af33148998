package dev.ville.kafka.stream;

import dev.ville.config.Configuration;
import dev.ville.kafka.client.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A revision of the configuration, with what the stream derives from it.
 *
 * @param inputs the topics to read
 * @param dropped the users' topics that earlier revisions read. Records of them may still be in a thread's buffer, and
 *     must not go by their keys to other monitors.
 */
record Edition(Configuration configuration, Payloads payloads, Set<String> inputs, Map<String, Dropped> dropped) {
    /** The last revision that read a topic, and for whom. */
    record Dropped(int revision, List<String> monitors) {}

    static Edition first(Configuration configuration) {
        return new Edition(configuration, new Payloads(configuration), inputs(configuration), Map.of());
    }

    Edition next(Configuration next) {
        Map<String, Dropped> gone = new HashMap<>(dropped);
        configuration.monitorsByTopic().forEach((topic, monitors) -> gone.put(topic, new Dropped(number(), monitors)));
        Map<String, List<String>> routes = next.monitorsByTopic();
        gone.keySet().removeAll(routes.keySet());
        gone.forEach((topic, last) -> routes.put(topic, last.monitors()));
        return new Edition(next, payloads.routing(routes), inputs(next), gone);
    }

    private static Set<String> inputs(Configuration configuration) {
        Set<String> topics = new TreeSet<>(configuration.monitorsByTopic().keySet());
        topics.addAll(new Topics(configuration.prefix()).ownInputs());
        return topics;
    }

    int number() {
        return configuration.revision().number();
    }

    /** The revision by which a record of the topic is routed. */
    int numberFor(String topic) {
        Dropped last = dropped.isEmpty() ? null : dropped.get(topic);
        return last == null ? number() : last.revision();
    }
}
