package dev.ville.config;

import dev.ville.bounds.LossRange;
import dev.ville.bounds.SeriesSettings;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import dev.ville.model.loss.Cell;
import dev.ville.report.Figures;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the values of {@link Keys}, each on its own. What several must satisfy together is in {@link MonitorSettings}. */
final class Parsers {
    private static final Pattern TOPIC = Pattern.compile("[A-Za-z0-9._-]{1,200}");
    private static final int MOST_SEGMENT_FIELDS = 8;

    /** It leaves the library room for the shares that segments, challengers and posteriors take. */
    private static final double SMALLEST_DELTA = 1e-100;

    /** Client settings that Ville's guarantees, or its finding its own state, depend on. */
    private static final Pattern RESERVED = Pattern.compile(
            "(.*\\.)?(processing\\.guarantee|isolation\\.level"
                    + "|application\\.id|group\\.id|transactional\\.id|enable\\.idempotence|enable\\.auto\\.commit|acks"
                    + "|auto\\.offset\\.reset|exception\\.handler|partitioner\\.class|partitioner\\.ignore\\.keys|(de)?serializer)");

    private Parsers() {}

    static Function<Setting, String> oneOf(String... choices) {
        return setting -> setting.asOneOf(List.of(choices));
    }

    static Function<Setting, Integer> whole(String name, int least, int most) {
        return setting -> {
            int value = setting.asWhole();
            if (value < least || value > most) {
                String wanted =
                        most == Integer.MAX_VALUE ? "be at least " + least : "lie between " + least + " and " + most;
                throw new IllegalArgumentException(name + " must " + wanted + ", not " + value);
            }
            return value;
        };
    }

    static int version(Setting setting) {
        if (setting.asWhole() != 1) {
            throw setting.wrong("1, the only version that this Ville reads");
        }
        return 1;
    }

    static int count(Setting setting) {
        if (setting.asWhole() < 1 || setting.asWhole() > Short.MAX_VALUE) {
            throw setting.wrong("between 1 and " + Short.MAX_VALUE);
        }
        return setting.asWhole();
    }

    static int atLeastZero(Setting setting) {
        if (setting.asWhole() < 0) {
            throw setting.wrong("0 or more");
        }
        return setting.asWhole();
    }

    static double positive(Setting setting) {
        if (setting.asNumber() <= 0) {
            throw setting.wrong("positive");
        }
        return setting.asNumber();
    }

    static double threshold(Setting setting) {
        return Objects.requireNonNull(SeriesSettings.of(new LossRange.Unbounded(null), setting.asNumber())
                .threshold());
    }

    static double delta(Setting setting) {
        double delta = setting.asNumber();
        if (delta > 0 && delta < SMALLEST_DELTA) {
            throw new IllegalArgumentException("delta must be at least " + SMALLEST_DELTA + ", not " + delta);
        }
        return SeriesSettings.builder(new LossRange.Binary())
                .delta(delta)
                .build()
                .delta();
    }

    /** As the series rounds it, so that two windows that are the same there start no epoch. */
    static int window(Setting setting) {
        return SeriesSettings.builder(new LossRange.Binary())
                .window(setting.asWhole())
                .build()
                .window();
    }

    /** A section that turns something on by being there, even empty. */
    static boolean section(Setting setting) {
        var unused = setting.entries();
        return true;
    }

    static boolean sectionOrSwitch(Setting setting) {
        return setting.isSection() || onOrOff(setting);
    }

    static boolean onOrOff(Setting setting) {
        return setting.asOneOf(List.of("true", "false")).equals("true");
    }

    static double notNegative(Setting setting) {
        return setting.asNumber() == 0 ? 0 : positive(setting);
    }

    /** The price of a false negative, then that of a false positive. */
    static List<String> costs(Setting setting) {
        List<String> kinds = List.of("false-negative", "false-positive");
        List<Setting> given = setting.isSection()
                ? kinds.stream()
                        .flatMap(kind -> setting.only(kinds).get(kind).stream())
                        .toList()
                : setting.asTexts().stream()
                        .map(price -> Setting.text(setting.place(), price))
                        .toList();
        if (given.size() != kinds.size() || given.stream().allMatch(price -> notNegative(price) == 0)) {
            throw setting.error(
                    "needs two prices that are not both 0, such as {false-negative: 20, false-positive: 1} or --costs 20,1");
        }
        return given.stream().map(price -> Figures.exact(notNegative(price))).toList();
    }

    static List<String> cells(Setting setting) {
        if (!setting.isList() || setting.asTexts().size() > Cell.MOST) {
            throw setting.error("must be a list of at most " + Cell.MOST + " cells, as init writes it");
        }
        setting.asTexts().forEach(Cell::parse);
        return setting.asTexts();
    }

    static String missing(Setting setting) {
        if (setting.isSection()) {
            return LabelSettings.LABEL
                    + className(setting.only(List.of("label"))
                            .get("label")
                            .orElseThrow(() -> setting.error("needs a value, such as {label: 0}")));
        }
        return switch (Names.fold(setting.asText())) {
            case "ignore" -> LabelSettings.IGNORE;
            case "worst_case" -> LabelSettings.WORST_CASE;
            default ->
                throw setting.wrong("ignore, worst-case, or a default label such as {label: 0} (--missing-label 0)");
        };
    }

    static List<String> segmentFields(Setting setting) {
        List<String> fields = setting.asTexts().stream()
                .map(field -> name(Setting.text(setting.place(), field)))
                .distinct()
                .toList();
        if (fields.size() > MOST_SEGMENT_FIELDS) {
            throw setting.error("may name " + MOST_SEGMENT_FIELDS + " fields at most");
        }
        return fields;
    }

    static String name(Setting setting) {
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

    static List<String> classNames(Setting setting) {
        List<String> names =
                setting.asTexts().stream().map(name -> className(setting, name)).toList();
        if (Set.copyOf(names).size() < names.size()) {
            throw setting.error("names a class twice");
        }
        return names;
    }

    /** Pairs such as {@code 0=no}, from a section or from a list. */
    static List<String> renamings(Setting setting) {
        List<String> pairs = setting.isSection()
                ? setting.entries().entrySet().stream()
                        .map(pair -> pair.getKey() + "=" + pair.getValue().asText())
                        .toList()
                : setting.asTexts();
        Map<String, String> renamed = new LinkedHashMap<>();
        for (String pair : pairs) {
            String[] sides = pair.split("=", 2);
            if (sides.length < 2) {
                throw setting.error("needs pairs of a spelling and the class that it stands for, such as 0=no,1=yes");
            }
            if (renamed.put(className(setting, sides[0]), className(setting, sides[1])) != null) {
                throw setting.error("names a class twice");
            }
        }
        return renamed.entrySet().stream()
                .map(pair -> pair.getKey() + "=" + pair.getValue())
                .toList();
    }

    private static String className(Setting within, String name) {
        return className(Setting.text(within.place(), Names.strip(name)));
    }

    static String topic(Setting setting) {
        if (!TOPIC.matcher(setting.asText()).matches()) {
            throw setting.wrong("up to 200 letters, digits, dots, dashes and underscores");
        }
        return setting.asText();
    }

    static Registry registry(Setting section) {
        Setting url = section.only(List.of("url", "user-info", "token", "ca-file"))
                .get("url")
                .orElseThrow(() -> section.error("needs a url"));
        Function<String, @Nullable String> text =
                key -> section.get(key).map(Setting::asText).orElse(null);
        String token = text.apply("token");
        if (token != null && text.apply("user-info") != null) {
            throw section.error("takes user-info or token, not both");
        }
        if (token != null && !token.strip().matches("[!-~]+")) {
            throw section.error("has a token that is empty, or holds spaces or other characters than ASCII");
        }
        // A comma may also be part of a password.
        List<String> addresses =
                url.isList() ? url.asTexts() : List.of(url.asText().split("(?i)\\s*,\\s*(?=https?://)", -1));
        String userInfo = text.apply("user-info");
        String caFile = text.apply("ca-file");
        try {
            return new Registry(
                    addresses.stream().map(URI::create).toList(),
                    userInfo,
                    token == null ? null : token.strip(),
                    caFile);
        } catch (IllegalArgumentException e) {
            // The text may hold a password.
            throw url.error("must be an address such as https://registry:8081, or a list of them");
        }
    }

    static Map<String, String> kafka(Setting section) {
        Map<String, String> kafka = new LinkedHashMap<>();
        section.entries().forEach((key, value) -> {
            if (RESERVED.matcher(key).matches()) {
                throw value.error(
                        "is Ville's to set, because counting each sample exactly once depends on it; remove it");
            }
            kafka.put(key, value.isList() ? String.join(",", value.asTexts()) : value.asText());
        });
        return kafka;
    }
}
