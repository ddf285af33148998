package dev.ville.config;

import dev.ville.bounds.LossRange;
import dev.ville.bounds.SeriesSettings;
import dev.ville.error.InputException;
import dev.ville.model.LimitedLoss;
import dev.ville.model.LossSettings;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.RecipeKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One monitor's configuration: what it computes, and where its samples are.
 *
 * @param topic null for Ville's own topic of samples
 * @param labelTopic null unless a topic holds labels alone
 */
public record MonitorConfiguration(
        MonitorSettings settings,
        Fields fields,
        @Nullable String topic,
        Fields labelFields,
        @Nullable String labelTopic) {
    private static final List<String> LIMITS = List.of("max-loss", "clip", "rms-limit");
    private static final List<String> KEYS = List.of(
            "loss",
            "threshold",
            "delta",
            "window",
            "max-loss",
            "clip",
            "rms-limit",
            "alarm",
            "alpha",
            "cutoff",
            "positive-class",
            "stale-after",
            "topic",
            "fields",
            "date-order",
            "trainer",
            "labels",
            "id-horizon",
            "segment-by",
            "max-segments",
            "champion");
    private static final int MOST_SEGMENT_FIELDS = 8;

    /** Reads a monitor's own section, laid over the defaults. */
    static MonitorConfiguration read(Setting defaults, Setting own) {
        Setting section = inherited(defaults.only(KEYS), own.only(KEYS)).overlaid(own);
        try {
            LossSettings loss = loss(section);
            var series = new SeriesSettings(
                    new LimitedLoss(loss).range(),
                    number(section, "threshold"),
                    Objects.requireNonNullElse(number(section, "delta"), SeriesSettings.DEFAULT_DELTA),
                    section.get("window").map(Setting::asWhole).orElse(SeriesSettings.DEFAULT_WINDOW),
                    section.get("alarm")
                            .filter(alarm ->
                                    alarm.asOneOf(List.of("window", "fast")).equals("fast"))
                            .isPresent());
            LabelSettings labels =
                    section.get("labels").map(LabelConfiguration::settings).orElse(null);
            var settings = new MonitorSettings(
                    loss,
                    series,
                    section.get("stale-after").map(Setting::asDuration).orElse(MonitorSettings.DEFAULT_STALE_AFTER),
                    section.get("trainer")
                            .flatMap(MonitorConfiguration::trainer)
                            .orElse(null),
                    labels,
                    section.get("id-horizon").map(Setting::asDuration).orElse(MonitorSettings.defaultIdHorizon(labels)),
                    section.get("segment-by")
                            .map(MonitorConfiguration::segmentFields)
                            .orElse(List.of()),
                    section.get("max-segments").map(Setting::asWhole).orElse(MonitorSettings.DEFAULT_MAX_SEGMENTS),
                    section.get("champion").map(MonitorConfiguration::name).orElse(null));
            Fields fields = fields(section);
            Setting labelSection = section.sectionAt("labels");
            String topic = topic(section);
            String labelTopic = topic(labelSection);
            // On a topic that holds both, each record shows by its fields which it is.
            return new MonitorConfiguration(
                    settings,
                    fields,
                    topic,
                    fields.forLabels(named(labelSection, Role::isOfLabels)),
                    Objects.equals(topic, labelTopic) ? null : labelTopic);
        } catch (IllegalArgumentException e) {
            String problem = String.valueOf(e.getMessage());
            throw new InputException(culprit(section, problem).place() + ": " + problem, e);
        }
    }

    /** The defaults, without the limits that the monitor's own loss or limits replace. */
    private static Setting inherited(Setting defaults, Setting own) {
        boolean ownLimit = LIMITS.stream().anyMatch(key -> own.get(key).isPresent());
        boolean naturallyBounded = own.get("loss")
                .map(name -> LossSettings.named(name.asOneOf(LossSettings.names())))
                .filter(loss -> !(loss.unlimited().naturalRange() instanceof LossRange.Unbounded))
                .isPresent();
        return ownLimit || naturallyBounded ? defaults.without(LIMITS) : defaults;
    }

    /** The setting that the problem's text names first. */
    private static Setting culprit(Setting section, String problem) {
        var settings = new ArrayList<>(section.entries().entrySet());
        for (String inner : List.of("trainer", "labels")) {
            section.get(inner)
                    .filter(Setting::isSection)
                    .ifPresent(each -> settings.addAll(each.entries().entrySet()));
        }
        return settings.stream()
                .filter(entry -> problem.contains(entry.getKey()))
                .min((a, b) -> problem.indexOf(a.getKey()) - problem.indexOf(b.getKey()))
                .map(Map.Entry::getValue)
                .orElse(section);
    }

    private static LossSettings loss(Setting section) {
        return new LossSettings(
                section.get("loss")
                        .map(name -> name.asOneOf(LossSettings.names()))
                        .orElse("zero-one"),
                number(section, "max-loss"),
                number(section, "clip"),
                number(section, "rms-limit"),
                Objects.requireNonNullElse(number(section, "alpha"), LossSettings.DEFAULT_ALPHA),
                Objects.requireNonNullElse(number(section, "cutoff"), LossSettings.DEFAULT_CUTOFF),
                section.get("positive-class")
                        .map(MonitorConfiguration::className)
                        .orElse(null));
    }

    private static @Nullable String topic(Setting section) {
        return section.get("topic").map(Configuration::topicName).orElse(null);
    }

    private static List<String> segmentFields(Setting setting) {
        List<String> fields = setting.asTexts().stream()
                .map(field -> name(Setting.text(setting.place(), field)))
                .distinct()
                .toList();
        if (fields.size() > MOST_SEGMENT_FIELDS) {
            throw setting.error("may name " + MOST_SEGMENT_FIELDS + " fields at most");
        }
        return fields;
    }

    private static String name(Setting setting) {
        try {
            return Names.printable("it", setting.asText());
        } catch (UnusableRecord e) {
            throw setting.error("cannot be used: " + e.detail());
        }
    }

    static String className(Setting setting) {
        String name = Values.canonical(setting.asText());
        if (name == null || name.length() > Names.LONGEST) {
            throw setting.wrong("the name of a class");
        }
        return name;
    }

    private static Optional<TrainerSettings> trainer(Setting trainer) {
        if (!trainer.isSection()) {
            return trainer.asOneOf(List.of("true", "false")).equals("true")
                    ? Optional.of(TrainerSettings.DEFAULTS)
                    : Optional.empty();
        }
        trainer.only(Stream.concat(Stream.of("every", "history"), RecipeKey.labels().stream())
                .toList());
        Map<RecipeKey, String> choices = new EnumMap<>(RecipeKey.class);
        for (RecipeKey key : RecipeKey.values()) {
            trainer.get(key.label()).ifPresent(value -> choices.put(key, value.asText()));
        }
        return Optional.of(new TrainerSettings(
                trainer.get("every").map(Setting::asWhole).orElse(TrainerSettings.DEFAULTS.every()),
                trainer.get("history").map(Setting::asWhole).orElse(TrainerSettings.DEFAULTS.history()),
                new Recipe(choices)));
    }

    private static Map<Role, String> named(Setting section, Predicate<Role> allowed) {
        Map<Role, String> named = new EnumMap<>(Role.class);
        section.sectionAt("fields")
                .only(Arrays.stream(Role.values())
                        .filter(allowed)
                        .map(Role::key)
                        .toList())
                .entries()
                .forEach((key, field) -> named.put(Role.valueOf(key.toUpperCase(Locale.ROOT)), field.asText()));
        return named;
    }

    private static Fields fields(Setting section) {
        Fields.DateOrder order = section.get("date-order")
                .map(setting -> setting.asOneOf(List.of("dmy", "mdy")).toUpperCase(Locale.ROOT))
                .map(Fields.DateOrder::valueOf)
                .orElse(Fields.DateOrder.UNKNOWN);
        return new Fields(named(section, role -> true), Set.of(), order);
    }

    private static @Nullable Double number(Setting section, String key) {
        return section.get(key).map(Setting::asNumber).orElse(null);
    }
}
