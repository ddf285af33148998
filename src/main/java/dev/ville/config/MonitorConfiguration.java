package dev.ville.config;

import dev.ville.model.loss.Guess;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One monitor's configuration: what it computes, and where its samples are.
 *
 * @param given the keys that were set, for it or under {@code defaults}
 * @param topic null for Ville's own topic of samples
 * @param labelTopic null unless a topic holds labels alone
 * @param source what all of it was read from
 */
public record MonitorConfiguration(
        Choices given,
        MonitorSettings settings,
        Fields fields,
        @Nullable String topic,
        Fields labelFields,
        @Nullable String labelTopic,
        Source source) {
    /** A monitor's own section, and the defaults of the file that it came in. */
    public record Source(Setting defaults, Setting own) {}

    private static final List<String> LIMITS =
            Stream.of(Keys.MAX_LOSS, Keys.CLIP, Keys.RMS_LIMIT).map(Key::name).toList();

    /** Reads a monitor's own section, laid over the defaults. */
    public static MonitorConfiguration read(Setting defaults, Setting own) {
        Setting section = MetricKeys.overlaid(inherited(defaults, own), own, List.of(Keys.METRICS.name()));
        Choices given = Choices.ofMonitor(section);
        requirePlainLimits(own, given);
        String dates = given.find(Keys.DATE_ORDER);
        var fields = new Fields(
                given.each(Keys.FIELDS),
                Set.of(),
                dates == null ? Fields.DateOrder.UNKNOWN : Fields.DateOrder.valueOf(dates.toUpperCase(Locale.ROOT)));
        String topic = given.find(Keys.TOPIC);
        String labelTopic = given.find(Keys.LABEL_TOPIC);
        try {
            // On a topic that holds both, each record shows by its fields which it is.
            return new MonitorConfiguration(
                    given,
                    settings(given, fields),
                    fields,
                    topic,
                    fields.forLabels(given.each(Keys.LABEL_FIELDS)),
                    Objects.equals(topic, labelTopic) ? null : labelTopic,
                    new Source(defaults, own));
        } catch (Conflict e) {
            // The defaults are sound by themselves, so a monitor's own key is blamed first.
            throw Stream.of(own, section)
                    .flatMap(each -> e.keys().stream().flatMap(key -> each.find(key).stream()))
                    .findFirst()
                    .orElse(section)
                    .refusal(e);
        }
    }

    /** A limit that stands beside a monitor's own metrics must not be read in the units of one that it inherits. */
    private static void requirePlainLimits(Setting own, Choices given) {
        Function<List<MetricChoice>, Optional<String>> first = metrics -> metrics.stream()
                .filter(MetricChoice::takesLimits)
                .map(metric -> metric.kind().loss())
                .findFirst();
        Optional<String> meant = own.find(Keys.METRICS).map(Keys.METRICS::read).flatMap(first);
        if (meant.isPresent() && !given.has(Keys.LOSS) && !meant.equals(first.apply(given.get(Keys.METRICS)))) {
            LIMITS.stream().flatMap(key -> own.get(key).stream()).findFirst().ifPresent(limit -> {
                throw limit.error(
                        "could be in the units of a metric under defaults; put it under the metric that it is for");
            });
        }
    }

    /** A proxy implies an outlook. */
    private static MonitorSettings settings(Choices given, Fields fields) {
        boolean proxy = fields.names(Role.PROXY);
        var settings = new MonitorSettings(proxy && !given.has(Keys.OUTLOOK) ? given.with(Keys.OUTLOOK, true) : given);
        boolean possible = proxy
                ? Guess.isBounded(settings.limitedLoss())
                : settings.withMetrics().anyMatch(each -> Guess.suits(each.limitedLoss()));
        if (Boolean.TRUE.equals(settings.find(Keys.OUTLOOK)) && !possible) {
            throw new Conflict(
                    "an outlook needs a bounded loss other than that of auc, and either classes or a proxy (set clip, or name a field with --proxy)",
                    Keys.OUTLOOK,
                    Objects.requireNonNull(Keys.FIELDS.get(Role.PROXY)),
                    Keys.LOSS);
        }
        return settings;
    }

    /** Whether the same keys have the same values, however they were written. */
    public boolean saysTheSame(@Nullable MonitorConfiguration other) {
        return other != null && given.equals(other.given);
    }

    public Spelling spelling() {
        return Spelling.of(given);
    }

    /** The defaults, without the limits and the threshold that the monitor's own loss, metrics or limits replace. */
    private static Setting inherited(Setting defaults, Setting own) {
        boolean ownLimit = LIMITS.stream().anyMatch(key -> own.get(key).isPresent());
        List<MetricChoice> metrics =
                defaults.find(Keys.LOSS).or(() -> own.find(Keys.LOSS)).isPresent()
                        ? List.of()
                        : own.find(Keys.METRICS).map(Keys.METRICS::read).orElse(List.of());
        boolean naturallyBounded = own.find(Keys.LOSS)
                .map(name -> !MetricChoices.takesLimits(Keys.LOSS.read(name)))
                .orElse(!metrics.isEmpty() && metrics.stream().noneMatch(MetricChoice::takesLimits));
        Setting kept = ownLimit || naturallyBounded ? defaults.without(LIMITS) : defaults;
        return metrics.isEmpty()
                ? kept
                : kept.without(Stream.concat(Stream.of(Keys.THRESHOLD), MetricKeys.OF_ONE_LOSS.stream())
                        .map(Key::name)
                        .toList());
    }
}
