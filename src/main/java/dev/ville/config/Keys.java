package dev.ville.config;

import static dev.ville.config.Key.Change.APPLICATION;
import static dev.ville.config.Key.Change.IN_PLACE;
import static dev.ville.config.Key.Change.NEW_EPOCH;
import static dev.ville.config.Key.Change.NEW_POSTERIORS;
import static dev.ville.config.Key.Change.NEW_SEGMENTS;
import static dev.ville.config.Key.Change.READING;

import dev.ville.bounds.SeriesSettings;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.Metric;
import dev.ville.model.posterior.RecipeKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The one table of keys. The file, the flags and their help, {@code check}, the settings in a monitor's state, and the
 * decision to start an epoch all come from it. A stored key's name never changes.
 */
public final class Keys {
    private static final List<Key<?>> ALL = new ArrayList<>();

    static final Key<Integer> VERSION = add(Key.of("version", APPLICATION, Parsers::version));
    static final Key<Map<String, String>> KAFKA = add(Key.of("kafka", APPLICATION, Parsers::kafka)
            .entryFlag("bootstrap.servers", "--bootstrap-servers", "HOST:PORT", "Kafka's brokers")
            .orElse(Map.of()));
    static final Key<String> TOPIC_PREFIX = add(Key.of("topic-prefix", APPLICATION, Parsers::topic)
            .orElse("ville")
            .flag("NAME", "Starts the topics' names"));
    public static final Key<Integer> PARTITIONS =
            add(Key.of("partitions", APPLICATION, Parsers::count).orElse(4));
    static final Key<Integer> REPLICATION_FACTOR = add(Key.of("replication-factor", APPLICATION, Parsers::count));
    static final Key<Registry> SCHEMA_REGISTRY = add(Key.of("schema-registry", APPLICATION, Parsers::registry)
            .entryFlag("url", "--schema-registry", "URL", "For records in the registry's framing"));
    static final Key<Integer> MAX_MONITORS =
            add(Key.of("max-monitors", APPLICATION, Parsers::atLeastZero).orElse(50_000));
    static final Key<IngestSettings> INGEST =
            add(Key.of("ingest", APPLICATION, IngestSettings::parse).orElse(IngestSettings.OFF));
    static final Key<Setting> DEFAULTS = add(Key.of("defaults", APPLICATION, section -> section));
    static final Key<Setting> MONITORS = add(Key.of("monitors", APPLICATION, section -> section));

    public static final Key<String> LOSS =
            add(Key.of("loss", NEW_POSTERIORS, loss -> loss.asOneOf(LossSettings.names()))
                    .orElse("zero-one")
                    .flag("NAME", "One of " + String.join(", ", LossSettings.names())));
    public static final Key<Double> MAX_LOSS = add(Key.of("max-loss", NEW_POSTERIORS, Parsers::positive)
            .flag("LOSS", "No loss is larger; a larger one is rejected"));
    public static final Key<Double> CLIP =
            add(Key.of("clip", NEW_POSTERIORS, Parsers::positive).flag("LOSS", "A larger loss counts as this much"));
    public static final Key<Double> RMS_LIMIT = add(Key.of("rms-limit", NEW_POSTERIORS, Parsers::positive)
            .flag("LOSS", "The root mean square of an unbounded loss is at most this"));
    public static final Key<Double> CLIP_EXCESS = add(Key.of("clip-excess", IN_PLACE, Parsers::notNegative));
    public static final Key<Double> ALPHA =
            add(Key.of("alpha", NEW_POSTERIORS, slope -> LossSettings.checkedAlpha(slope.asNumber()))
                    .orElse(LossSettings.DEFAULT_ALPHA)
                    .flag("SLOPE", "The slope of the margin loss"));
    static final Key<Double> CUTOFF =
            add(Key.of("cutoff", NEW_POSTERIORS, cutoff -> LossSettings.checkedCutoff(cutoff.asNumber()))
                    .orElse(LossSettings.DEFAULT_CUTOFF)
                    .flag("P", "The least probability that predicts the positive class"));
    public static final Key<String> POSITIVE_CLASS = add(Key.of("positive-class", NEW_POSTERIORS, Parsers::className)
            .flag("CLASS", "The class that a single probability or a miss rate is about (default: 1)"));
    public static final Key<List<String>> COSTS = add(Key.of("costs", NEW_POSTERIORS, Parsers::costs)
            .flag("FN,FP", "The prices of a false negative and of a false positive, for the loss cost"));
    public static final Key<List<MetricChoice>> METRICS = add(Key.of("metrics", IN_PLACE, MetricKeys::read)
            .repeatedFlag(
                    "--metric",
                    "NAME[=TARGET]",
                    "A metric to bound, such as recall=0.65; may be repeated. One of "
                            + String.join(", ", Metric.labels())));
    public static final Key<Double> THRESHOLD =
            add(Key.of("threshold", Key.Change.EPOCH_IF_UNBOUNDED, Parsers::threshold)
                    .flag("RISK", "The largest acceptable risk, such as an error rate of 0.1"));
    static final Key<Double> DELTA = add(Key.of("delta", NEW_POSTERIORS, Parsers::delta)
            .orElse(SeriesSettings.DEFAULT_DELTA)
            .flag("CHANCE", "The chance that a bound is ever wrong"));
    public static final Key<Integer> WINDOW = add(Key.of("window", NEW_EPOCH, Parsers::window)
            .orElse(SeriesSettings.DEFAULT_WINDOW)
            .flag("N", "How many samples count as recent"));
    static final Key<String> ALARM = add(Key.of("alarm", IN_PLACE, Parsers.oneOf("window", "fast"))
            .orElse("window")
            .flag("KIND", "window, or fast: a spike is a breach too"));
    public static final Key<Double> ALLOWANCE = add(Key.of("allowance", IN_PLACE, Parsers::notNegative)
            .flag("LOSS", "A burn is this much loss beyond the threshold's budget (default: 100 thresholds)"));
    public static final Key<Duration> STALE_AFTER = add(Key.of("stale-after", IN_PLACE, Setting::asDuration)
            .orElse(Duration.ofDays(1))
            .flag("TIME", "Alert after this long without a labelled sample"));
    public static final Key<List<String>> SEGMENT_BY = add(Key.of("segment-by", NEW_SEGMENTS, Parsers::segmentFields)
            .flag("FIELDS", "Also bound each value of these fields, such as country,device")
            .orElse(List.of()));
    public static final Key<Integer> MAX_SEGMENTS =
            add(Key.of("max-segments", IN_PLACE, Parsers.whole("max-segments", 1, 10_000))
                    .orElse(100)
                    .flag("N", "The most segments of a monitor"));
    public static final Key<Integer> MAX_VERSIONS =
            add(Key.of("max-versions", IN_PLACE, Parsers.whole("max-versions", 1, 10_000))
                    .orElse(1000));
    static final Key<Duration> RETIRE_AFTER = add(Key.of("retire-after", IN_PLACE, Setting::asDuration));
    public static final Key<Boolean> OUTLOOK =
            add(Key.of("outlook", IN_PLACE, Parsers::onOrOff).switchFlag("Estimate the risk before the labels come"));
    public static final Key<List<String>> OUTLOOK_CELLS = add(Key.of("outlook-cells", IN_PLACE, Parsers::cells));
    public static final Key<String> CHAMPION = add(
            Key.of("champion", NEW_EPOCH, Parsers::name).flag("MODEL", "The model that the others are compared with"));

    public static final Key<Boolean> LABELS =
            add(Key.of("labels", IN_PLACE, Parsers::section).orElse(false));
    public static final Key<Duration> WAIT = add(Key.of("labels.wait", IN_PLACE, Setting::asDuration)
            .orElse(Duration.ofDays(7))
            .flag("TIME", "How long a prediction waits for its label"));
    public static final Key<String> MISSING = add(Key.of("labels.missing", NEW_EPOCH, Parsers::missing)
            .orElse(LabelSettings.IGNORE)
            .flag("POLICY", "For a label that never comes: ignore or worst-case")
            .entryFlag("label", "--missing-label", "CLASS", "A prediction whose label never comes gets this one"));
    public static final Key<String> ORDER =
            add(Key.of("labels.order", NEW_EPOCH, Parsers.oneOf("arrival", "prediction"))
                    .flag(
                            "ORDER",
                            "Take samples in order of the label's arrival (the default), or of prediction (the default under worst-case)")
                    .orElse("arrival"));
    static final Key<Duration> ID_HORIZON = add(Key.of("id-horizon", IN_PLACE, Setting::asDuration));

    public static final Key<Boolean> TRAINER =
            add(Key.of("trainer", IN_PLACE, Parsers::sectionOrSwitch).orElse(false));
    public static final Key<Integer> TRAIN_EVERY =
            add(Key.of("trainer.every", IN_PLACE, Parsers.whole("every", 100, Integer.MAX_VALUE))
                    .orElse(5000)
                    .flag("--train-every", "N", "Retrain every N labelled samples"));
    public static final Key<Integer> TRAIN_HISTORY =
            add(Key.of("trainer.history", IN_PLACE, Parsers.whole("history", 400, 10_000_000))
                    .orElse(50_000)
                    .flag("--train-history", "N", "Train on the last N at most"));

    /** Only {@code certify} has flags for these. */
    public static final Map<RecipeKey, Key<String>> RECIPE = addEach(
            List.of(RecipeKey.values()),
            key -> Key.of("trainer." + key.label(), IN_PLACE, value -> key.checked(value.asText())));

    public static final Key<String> TOPIC = add(Key.of("topic", READING, Parsers::topic));
    public static final Key<String> LABEL_TOPIC = add(Key.of("labels.topic", READING, Parsers::topic));
    static final Key<String> DATE_ORDER = add(Key.of("date-order", READING, Parsers.oneOf("dmy", "mdy"))
            .flag("ORDER", "dmy or mdy, for dates such as 01/02/2026"));
    static final Key<List<String>> CLASSES = add(Key.of("classes", READING, Parsers::classNames)
            .flag("CLASSES", "The classes that the places of an array stand for, such as 1,2,3 (default: 0,1,...)")
            .orElse(List.of()));
    static final Key<List<String>> PREDICTED_AS = add(Key.of("predicted-as", READING, Parsers::renamings)
            .flag("PAIRS", "What the labels call each of the model's classes, such as 0=no,1=yes")
            .orElse(List.of()));
    static final Key<List<String>> LABELLED_AS = add(Key.of("labelled-as", READING, Parsers::renamings)
            .flag("PAIRS", "The class that another spelling of a label stands for, such as Yes=yes,1=yes")
            .orElse(List.of()));
    static final Key<String> PROBABILITY_IS =
            add(Key.of("probability-is", READING, Parsers.oneOf("probability", "percent", "logit", "confidence"))
                    .orElse("probability")
                    .flag("KIND", "probability, percent, logit, or confidence in the predicted class"));
    static final Key<String> LISTS = add(Key.of("lists", READING, Parsers.oneOf("rows", "one-hot", "set"))
            .flag("KIND", "What a list in a label means: rows of a request, one-hot, or a set of classes"));
    static final Key<List<String>> NULL_VALUES = add(Key.of("null-values", READING, Parsers::classNames)
            .flag("WORDS", "Further labels and predictions that stand for no value, such as None,-1")
            .orElse(List.of()));
    static final Map<Role, Key<String>> FIELDS = addEach(
            List.of(Role.values()),
            role -> Key.of("fields." + role.key(), READING, Setting::asText)
                    .flag(role.flag(), "FIELD", "The field with " + role.holds()));
    static final Map<Role, Key<String>> LABEL_FIELDS =
            addEach(Stream.of(Role.values()).filter(Role::isOfLabels).toList(), Keys::labelField);

    private Keys() {}

    public static List<Key<?>> all() {
        return Collections.unmodifiableList(ALL);
    }

    private static Key<String> labelField(Role role) {
        Key<String> key = Key.of("labels.fields." + role.key(), READING, Setting::asText);
        return role == Role.ID || role == Role.TIME
                ? key.flag(
                        "--labels-" + role.key(),
                        "FIELD",
                        "The field with " + role.holds() + " in records of labels, if not that of " + role.flag())
                : key;
    }

    private static <T> Key<T> add(Key<T> key) {
        ALL.add(key);
        return key;
    }

    private static <E> Map<E, Key<String>> addEach(List<E> members, Function<E, Key<String>> key) {
        Map<E, Key<String>> keys = new LinkedHashMap<>();
        members.forEach(member -> keys.put(member, add(key.apply(member))));
        return Collections.unmodifiableMap(keys);
    }
}
