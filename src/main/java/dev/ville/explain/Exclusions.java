package dev.ville.explain;

import dev.ville.config.Fields;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.input.row.FeatureReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the fields that must not be named. The label would restate the loss. A time or a serial number would restate
 * when the rise was, and an id names one sample.
 */
final class Exclusions {
    private static final List<Role> ANSWERS = List.of(Role.LABEL, Role.LOSS);
    private static final List<Role> PLACES = List.of(Role.ID, Role.ROW, Role.TIME);
    private static final Pattern CODE = Pattern.compile("(.*_)?(id|uuid|guid|key|index|idx|hash|offset)");
    private static final Pattern INSTANT =
            Pattern.compile("(.*_)?(at|ts|dt|date|time|datetime|unixtime|timestamp|stamp|epoch)(_.*)?");
    private static final Pattern CALENDAR =
            Pattern.compile("(.*_)?(year|quarter|month|week|weekday|dow|day|date|hour|minute|period)(_.*)?");

    private static final Pattern VERDICT =
            Pattern.compile(".*(correct|right|wrong|err|mistake|miss|hit|match|agree|ok|success|fail|loss).*");

    /** Epoch seconds and dates such as 20260301 are above this, and most durations are not. */
    private static final double FIRST_INSTANT = 1e7;

    /** Fewer values than this may all differ by chance. */
    private static final int FEWEST = 30;

    private static final String TARGET = "target";

    /** Why a field is left out. */
    enum Reason {
        ASKED("as --ignore asks"),
        ANSWER("as the label or the loss"),
        ID("as ids"),
        TIME("as times or serial numbers");

        final String words;

        Reason(String words) {
            this.words = words;
        }
    }

    private final Map<String, Reason> byName = new HashMap<>();
    private final boolean hasOtherLabel;

    Exclusions(MonitorConfiguration monitor, List<String> ignored) {
        hasOtherLabel = !Names.fold(FeatureReader.path(monitor.fields().named().getOrDefault(Role.LABEL, TARGET)))
                .endsWith(TARGET);
        for (Role role : PLACES) {
            names(monitor, role).forEach(name -> byName.put(name, role == Role.TIME ? Reason.TIME : Reason.ID));
        }
        // The features may be an object that also holds the label.
        ANSWERS.stream()
                .flatMap(role -> names(monitor, role))
                .flatMap(name -> Stream.iterate(name, Objects::nonNull, Exclusions::withoutFirstStep))
                .forEach(name -> byName.put(name, Reason.ANSWER));
        ignored.forEach(name -> byName.put(Names.fold(FeatureReader.path(name)), Reason.ASKED));
    }

    private static Stream<String> names(MonitorConfiguration monitor, Role role) {
        Stream<String> given = Stream.of(monitor.fields(), monitor.labelFields())
                .flatMap(fields -> Stream.ofNullable(fields.named().get(role)))
                .filter(name -> !name.equals(Fields.NONE));
        return Stream.concat(role.aliases().stream(), given).map(name -> Names.fold(FeatureReader.path(name)));
    }

    private static @Nullable String withoutFirstStep(String path) {
        return path.contains(".") ? path.substring(path.indexOf('.') + 1) : null;
    }

    /** Null if the feature may be named. */
    @Nullable
    Reason of(Column column, List<Column.Candidate> slices) {
        Reason named = named(Names.fold(column.name));
        // A target of words, such as a platform, is no label once the user has named another.
        if (named == Reason.ANSWER
                && hasOtherLabel
                && Names.fold(column.name).equals(TARGET)
                && column.profile.texts() > 0) {
            named = null;
        }
        if (named != null || column.name.equals(Recording.VERSION)) {
            return named;
        }
        Profile profile = column.profile;
        String words = words(column.name);
        if (VERDICT.matcher(words).matches()
                && slices.stream().anyMatch(slice -> slice.contrast().isTheLoss())) {
            return Reason.ANSWER;
        }
        boolean instants = profile.texts() == 0
                && profile.least() >= FIRST_INSTANT
                && INSTANT.matcher(words).matches();
        // The month of a birth changes from one sample to the next, and the month of the sample itself seldom does. An
        // hour
        // that comes round many times does not say when the rise was.
        boolean calendar = CALENDAR.matcher(words).matches()
                && column.changes() < (1 - profile.coincidence()) / 4
                && !column.comesRound();
        if (profile.times() || instants || calendar || column.isSteady()) {
            return Reason.TIME;
        }
        boolean unique = profile.values() >= FEWEST && profile.distinct() > 0.9 * profile.values();
        return unique && (2 * profile.texts() > profile.values() || isCode(column)) ? Reason.ID : null;
    }

    /** A name stands for the members of its object or array too. */
    private @Nullable Reason named(String name) {
        Reason reason = byName.get(name);
        return reason != null || !name.contains(".") ? reason : named(name.substring(0, name.lastIndexOf('.')));
    }

    /** Whether its numbers name things, such as stores, and so have no order. */
    static boolean isCode(Column column) {
        return column.profile.whole() && CODE.matcher(words(column.name)).matches();
    }

    /** With an underscore between the words, however they were told apart. */
    private static String words(String name) {
        return Names.fold(name.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})|[.@]", "_"));
    }
}
