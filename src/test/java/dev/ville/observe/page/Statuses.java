package dev.ville.observe.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.OutputFormat;
import dev.ville.engine.Rig;
import dev.ville.report.BoundRecord;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesName;
import java.util.concurrent.ExecutorService;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;

/** Status records as the engine writes them, to be changed by a test. */
final class Statuses {
    private static final ObjectNode CERTIFIED = certified();

    private Statuses() {}

    private static ObjectNode certified() {
        var rig = new Rig("threshold: 0.5, window: 100");
        for (int i = 0; i < 100; i++) {
            rig.send("{'loss': " + (i % 10 == 0 ? 1 : 0) + "}");
        }
        return (ObjectNode) OutputFormat.parse(OutputFormat.status(rig.monitor.status()));
    }

    /** It goes stale a day after {@link Rig#START}. */
    public static ObjectNode of(String monitor, String state) {
        return CERTIFIED.deepCopy().put("monitor", monitor).put("state", state).put("verdict", state);
    }

    /** Its state is certified, and its verdict is not. */
    static ObjectNode judged(String monitor, String verdict) {
        return of(monitor, "certified").put("verdict", verdict);
    }

    static ObjectNode segment(String monitor, String segment, String state) {
        ObjectNode record = of(monitor, state).put("segment", segment);
        record.remove("stale_at");
        if (state.equals("breached")) {
            record.putArray("firing").add("breach");
        }
        return record;
    }

    static ObjectNode version(String monitor, String version, int place, String state) {
        ObjectNode record = of(monitor, state).put("version", version).put("version_place", place);
        record.remove("stale_at");
        record.putArray("against");
        return record;
    }

    static byte[] bytes(ObjectNode record) {
        return record.toString().getBytes(UTF_8);
    }

    static String key(ObjectNode record) {
        return OutputFormat.statusKey(name(record));
    }

    static SeriesName name(JsonNode record) {
        return new SeriesName(
                record.get("monitor").textValue(),
                record.get("segment").textValue(),
                record.path("model").textValue(),
                record.path("version").textValue(),
                record.at("/metric/main").asBoolean(true)
                        ? null
                        : record.at("/metric/name").textValue());
    }

    /** Gives the page all that a monitor wrote. The thread reads its history until it is stopped. */
    static void follow(FleetPage page, Rig rig, ExecutorService thread) {
        MonitorStatus status = rig.monitor.status();
        page.take("m", OutputFormat.status(status));
        status.parts().forEach(part -> page.take(OutputFormat.statusKey(part.name()), OutputFormat.status(part)));
        page.completeAsOf(rig.now);
        var unused = thread.submit(() -> {
            page.keepHistories(new Archive() {
                @Override
                public void sampleStatuses(SeriesName series, Predicate<byte[]> reader) {}

                @Override
                public void sampleBounds(String monitor, Predicate<byte[]> reader) {
                    for (BoundRecord record : rig.bounds) {
                        var unusedTaken = reader.test(OutputFormat.bound(record));
                    }
                }

                @Override
                public long alerts(String monitor, long position, ObjLongConsumer<byte[]> reader) {
                    for (int i = (int) position; i < rig.alerts.size(); i++) {
                        reader.accept(OutputFormat.alert(rig.alerts.get(i)), i + 1L);
                    }
                    return rig.alerts.size();
                }
            });
            return null;
        });
    }
}
