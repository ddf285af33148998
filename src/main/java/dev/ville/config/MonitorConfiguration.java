package dev.ville.config;

import dev.ville.bounds.LossRange;
import dev.ville.model.LossSettings;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One monitor's configuration: what it computes, and where its samples are.
 *
 * @param given the keys that were set, for it or under {@code defaults}
 * @param topic null for Ville's own topic of samples
 * @param labelTopic null unless a topic holds labels alone
 */
public record MonitorConfiguration(
        Choices given,
        MonitorSettings settings,
        Fields fields,
        @Nullable String topic,
        Fields labelFields,
        @Nullable String labelTopic) {
    private static final List<String> LIMITS =
            Stream.of(Keys.MAX_LOSS, Keys.CLIP, Keys.RMS_LIMIT).map(Key::name).toList();

    /** Reads a monitor's own section, laid over the defaults. */
    static MonitorConfiguration read(Setting defaults, Setting own) {
        Setting section = inherited(defaults, own).overlaid(own);
        Choices given = Choices.ofMonitor(section);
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
                    new MonitorSettings(given),
                    fields,
                    topic,
                    fields.forLabels(given.each(Keys.LABEL_FIELDS)),
                    Objects.equals(topic, labelTopic) ? null : labelTopic);
        } catch (Conflict e) {
            // The defaults are sound by themselves, so a monitor's own key is blamed first.
            throw Stream.of(own, section)
                    .flatMap(each -> e.keys().stream().flatMap(key -> each.find(key).stream()))
                    .findFirst()
                    .orElse(section)
                    .refusal(e);
        }
    }

    public Spelling spelling() {
        return Spelling.of(given);
    }

    /** The defaults, without the limits that the monitor's own loss or limits replace. */
    private static Setting inherited(Setting defaults, Setting own) {
        boolean ownLimit = LIMITS.stream().anyMatch(key -> own.get(key).isPresent());
        boolean naturallyBounded = own.find(Keys.LOSS)
                .map(name -> LossSettings.named(Keys.LOSS.read(name)))
                .filter(loss -> !(loss.unlimited().naturalRange() instanceof LossRange.Unbounded))
                .isPresent();
        return ownLimit || naturallyBounded ? defaults.without(LIMITS) : defaults;
    }
}
