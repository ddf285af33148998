package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import dev.ville.config.Fields;
import dev.ville.config.Names;
import dev.ville.error.InputException;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads times: ISO 8601, epoch numbers told apart by size, and the dates that spreadsheets write. No zone means UTC.
 *
 * <p>An offset, or Z, decides the instant. Without one, a zone's name in brackets does.
 *
 * <p>One grammar covers the spellings. {@code DateTimeFormatter}s with optional sections read fewer of them, and take
 * several times as long.
 */
public final class Times {
    private static final String CLOCK = "(?:(?:T|,? +(?:at )?)(?<hour>\\d{1,2})(?::?(?<minute>\\d\\d)"
            + "(?::?(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9})\\d*)?)?)?[ \\u202f]?(?<half>[AP]M)?)?"
            + " ?(?<utc>Z|UTC|GMT)?(?<offset>[+-]\\d\\d(?::?\\d\\d)?)?(?: UTC|\\[(?<zone>[\\w/+:-]+)])?";
    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
    private static final String YEAR = "(?<year>\\d{4}|\\d\\d)";

    private static final Pattern YEAR_LAST = date("(?<day>\\d{1,2})(?<mark>[-/.])(?<month>\\d{1,2})\\k<mark>" + YEAR);
    private static final List<Pattern> UNAMBIGUOUS = List.of(
            date("(?<year>\\d{4})[-/.](?<month>\\d{1,2})[-/.](?<day>\\d{1,2})"),
            date("(?<year>(?:19|20)\\d\\d)(?<month>0[1-9]|1[0-2])(?<day>[0-3]\\d)"),
            date(WEEKDAY + "(?<day>\\d{1,2})(?:st|nd|rd|th|\\.)?[- /]?(?<month>[a-z]{3,9})\\.?,?[- /]?" + YEAR),
            date(WEEKDAY + "(?<month>[a-z]{3,9})\\.? (?<day>\\d{1,2})(?:st|nd|rd|th)?,? " + YEAR));
    private static final Pattern COMPACT_DATE = Pattern.compile("(19|20)\\d\\d(0[1-9]|1[0-2])[0-3]\\d");
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");

    /** Seconds reach this in the year 5138, and milliseconds passed it in 1973. */
    private static final double LARGEST_SECONDS = 1e11;

    /** The least number of 13 digits. Those are the commonest times on Kafka, and need no text. */
    private static final long FIRST_MILLIS = 1_000_000_000_000L;

    private static final Instant SERIAL_ZERO = Instant.parse("1899-12-30T00:00:00Z");
    private static final int MINUTE_END = "2026-03-01T12:00".length();
    private static final int FIRST_SERIAL = 32_874;
    private static final int LAST_SERIAL = 62_093;

    private final Fields.DateOrder order;
    private String lastText = "";
    private @Nullable Instant lastTime;

    /** Neighbouring rows mostly share their minute. */
    private String lastMinuteText = "";

    private long lastMinute;

    Times(Fields.DateOrder order) {
        this.order = order;
    }

    private static Pattern date(String date) {
        return Pattern.compile(date + CLOCK, Pattern.CASE_INSENSITIVE);
    }

    /** A time on the command line, in any form that a file may have. */
    public static Instant ofFlag(String flag, String text, Fields.DateOrder order) {
        try {
            return new Times(order).parse(flag, Names.strip(text));
        } catch (UnusableRecord e) {
            throw new InputException(e.detail(), e);
        }
    }

    /** Null if the value is missing. */
    @Nullable
    Instant parse(String field, JsonNode value) {
        if (value instanceof LongNode number
                && number.longValue() >= FIRST_MILLIS
                && number.longValue() < 10 * FIRST_MILLIS) {
            return Instant.ofEpochMilli(number.longValue());
        }
        String text = Cells.text(field, value);
        if (!text.equals(lastText)) {
            try {
                lastTime = Values.isMissing(text) || Cells.isNull(text) ? null : parse(field, text);
            } catch (DateTimeException e) {
                throw notATime(field, text);
            }
            lastText = text;
        }
        return lastTime;
    }

    /** The two commonest spellings, without the grammar: a whole epoch number, and ISO 8601 in UTC. Else null. */
    private @Nullable Instant parseUsual(String text) {
        int length = text.length();
        if (length == 10 || length == 13) {
            long number = digits(text, 0, length);
            if (number >= 0 && text.charAt(0) != '0') {
                return length == 10 ? Instant.ofEpochSecond(number) : Instant.ofEpochMilli(number);
            }
        }
        int end = text.endsWith("Z") ? length - 1 : length - (text.endsWith("+00:00") ? 6 : 0);
        if (end < 19
                || end == 20
                || end > 29
                || text.charAt(4) != '-'
                || text.charAt(7) != '-'
                || (text.charAt(10) != 'T' && text.charAt(10) != ' ')
                || text.charAt(13) != ':'
                || text.charAt(16) != ':'
                || (end > 19 && text.charAt(19) != '.')) {
            return null;
        }
        int nanos = (int) digits(text, 20, end);
        for (int place = Math.max(20, end); place < 29 && nanos > 0; place++) {
            nanos *= 10;
        }
        if (nanos < 0) {
            return null;
        }
        if (!text.regionMatches(0, lastMinuteText, 0, MINUTE_END)) {
            int year = (int) digits(text, 0, 4);
            if (year < 0) {
                return null;
            }
            lastMinute = LocalDateTime.of(
                            year, (int) digits(text, 5, 7), (int) digits(text, 8, 10), (int) digits(text, 11, 13), (int)
                                    digits(text, 14, 16))
                    .toEpochSecond(ZoneOffset.UTC);
            lastMinuteText = text;
        }
        return Instant.ofEpochSecond(
                lastMinute + ChronoField.SECOND_OF_MINUTE.checkValidValue(digits(text, 17, 19)), nanos);
    }

    /** −1 if a character is no digit. */
    private static long digits(String text, int from, int to) {
        long number = 0;
        for (int i = from; i < to; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            number = 10 * number + digit;
        }
        return number;
    }

    private Instant parse(String field, String text) {
        Instant usual = parseUsual(text);
        if (usual != null) {
            return usual;
        }
        double number = Values.number(text);
        if (!Double.isNaN(number) && !COMPACT_DATE.matcher(text).matches()) {
            return epoch(field, text, number);
        }
        for (Pattern pattern : UNAMBIGUOUS) {
            Matcher match = pattern.matcher(text);
            if (match.matches()) {
                return instant(field, match, month(match.group("month")), whole(match, "day"));
            }
        }
        Matcher match = YEAR_LAST.matcher(text);
        if (!match.matches()) {
            throw notATime(field, text);
        }
        int first = whole(match, "day");
        int second = whole(match, "month");
        Fields.DateOrder known = order == Fields.DateOrder.UNKNOWN ? evidence(text) : order;
        if (known == Fields.DateOrder.UNKNOWN && first != second) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.AMBIGUOUS,
                    field + " is " + UnusableRecord.quote(text)
                            + ", which could be day or month first; say which with --date-order dmy or mdy");
        }
        return known == Fields.DateOrder.MDY
                ? instant(field, match, first, second)
                : instant(field, match, second, first);
    }

    /** The order that a value proves by itself. Dates with dots are always day first. */
    public static Fields.DateOrder evidence(String text) {
        Matcher match = YEAR_LAST.matcher(text);
        if (!match.matches()) {
            return Fields.DateOrder.UNKNOWN;
        }
        if (whole(match, "month") > MONTHS.size()) {
            return Fields.DateOrder.MDY;
        }
        boolean dayFirst =
                whole(match, "day") > MONTHS.size() || match.group("mark").equals(".");
        return dayFirst ? Fields.DateOrder.DMY : Fields.DateOrder.UNKNOWN;
    }

    /** Whether the text could count days as spreadsheets do, from 1990 to 2069. As seconds it would lie in 1 January 1970. */
    public static boolean isDaySerial(String text) {
        double days = Values.number(text);
        return days >= FIRST_SERIAL && days <= LAST_SERIAL;
    }

    /** To the second, which is about what a serial's digits hold. */
    public static String daySerialToIso(String text) {
        return SERIAL_ZERO.plusSeconds(Math.round(Values.number(text) * 86_400)).toString();
    }

    /** A date with its year last, in ISO 8601; any other text as it is. */
    public static String toIso(String text, Fields.DateOrder order) {
        try {
            return YEAR_LAST.matcher(text).matches()
                    ? new Times(order).parse("", text).toString()
                    : text;
        } catch (DateTimeException | UnusableRecord e) {
            return text;
        }
    }

    private static Instant epoch(String field, String text, double number) {
        int digits = 0;
        while (digits < 9 && Math.abs(number) >= LARGEST_SECONDS * Math.pow(10, digits)) {
            digits += 3;
        }
        if (Math.abs(number) >= LARGEST_SECONDS * Math.pow(10, digits)) {
            throw notATime(field, text);
        }
        BigDecimal seconds = new BigDecimal(text).movePointLeft(digits);
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        return Instant.ofEpochSecond(
                whole.longValue(), seconds.subtract(whole).movePointRight(9).longValue());
    }

    private static Instant instant(String field, Matcher match, int month, int day) {
        int year = whole(match, "year");
        if (match.group("year").length() == 2) {
            year += year < 70 ? 2000 : 1900;
        }
        int hour = whole(match, "hour");
        String half = match.group("half");
        if (half != null) {
            hour = hour % 12 + (half.equalsIgnoreCase("pm") ? 12 : 0);
        }
        String fraction = match.group("fraction");
        int nanos = fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(0, 9));
        LocalDateTime local = LocalDate.of(year, month, day)
                .atTime(LocalTime.of(hour, whole(match, "minute"), whole(match, "second"), nanos));
        if (match.group("offset") != null) {
            return local.toInstant(ZoneOffset.of(match.group("offset")));
        }
        if (match.group("zone") == null || match.group("utc") != null) {
            return local.toInstant(ZoneOffset.UTC);
        }
        return inZone(field, match, local);
    }

    private static Instant inZone(String field, Matcher match, LocalDateTime local) {
        String name = match.group("zone").toUpperCase(Locale.ROOT);
        ZoneId zone;
        try {
            zone = ZoneId.of(name, Zones.BY_CAPITALS);
        } catch (DateTimeException e) {
            throw UnusableRecord.invalid(
                    field, match.group(), "in a known zone such as [Asia/Tokyo], or have an offset such as +09:00");
        }
        if (match.group("hour") == null) {
            return local.toLocalDate().atStartOfDay(zone).toInstant();
        }
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
        if (offsets.isEmpty()) {
            throw UnusableRecord.invalid(field, match.group(), "a time that the clocks of " + zone + " did not skip");
        }
        if (offsets.size() > 1) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.AMBIGUOUS,
                    field + " is " + UnusableRecord.quote(match.group()) + ", which the clocks of " + zone
                            + " showed twice; say which with the offset " + offsets.get(0) + " or " + offsets.get(1));
        }
        return local.toInstant(offsets.get(0));
    }

    /** Loaded when a zone is first named, since most inputs name none. */
    private static final class Zones {
        static final Map<String, String> BY_CAPITALS = ZoneId.getAvailableZoneIds().stream()
                .collect(Collectors.toUnmodifiableMap(id -> id.toUpperCase(Locale.ROOT), id -> id));
    }

    private static int month(String text) {
        return Character.isDigit(text.charAt(0))
                ? Integer.parseInt(text)
                : MONTHS.indexOf(text.substring(0, 3).toLowerCase(Locale.ROOT)) + 1;
    }

    private static int whole(Matcher match, String group) {
        return match.group(group) == null ? 0 : Integer.parseInt(match.group(group));
    }

    private static UnusableRecord notATime(String field, String text) {
        return UnusableRecord.invalid(
                field, text, "a time such as 2026-03-01T12:00:00Z, or an epoch number; to ignore it use --time none");
    }
}
