package dev.ville.input.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.ville.config.Fields;
import dev.ville.model.UnusableRecord;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimesTest {
    private static Instant parse(String text) {
        return new Times(Fields.DateOrder.UNKNOWN).parse("time", TextNode.valueOf(text));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026-03-01T12:00:00[Asia/Tokyo]           | 2026-03-01T03:00:00Z
            2026-03-01 12:00:00.5 [asia/tokyo]        | 2026-03-01T03:00:00.5Z
            20260301T120000[Asia/Tokyo]               | 2026-03-01T03:00:00Z
            13/03/2026 12:00[Asia/Tokyo]              | 2026-03-13T03:00:00Z
            March 1, 2026 1:00 PM [America/New_York]  | 2026-03-01T18:00:00Z
            1 July 2026 1:00 PM [America/New_York]    | 2026-07-01T17:00:00Z
            2026-03-01T12:00[utc]                     | 2026-03-01T12:00:00Z
            2026-03-01T12:00[Etc/GMT-9]               | 2026-03-01T03:00:00Z
            2026-03-01T12:00[UTC+9]                   | 2026-03-01T03:00:00Z
            2026-03-01T12:00[+0530]                   | 2026-03-01T06:30:00Z
            2026-03-01T12:00[GMT-03:30]               | 2026-03-01T15:30:00Z
            2026-03-29T01:59:59[Europe/Paris]         | 2026-03-29T00:59:59Z
            2026-03-29T03:00:00[Europe/Paris]         | 2026-03-29T01:00:00Z
            2026-03-01[Asia/Tokyo]                    | 2026-02-28T15:00:00Z
            # That day began at 01:00.
            2018-11-04[America/Sao_Paulo]             | 2018-11-04T03:00:00Z
            """)
    void aZonesNameWithoutAnOffsetIsThatZone(String text, Instant expected) {
        assertThat(parse(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026-03-01T12:00:00+09:00[Asia/Tokyo]     | 2026-03-01T03:00:00Z
            2026-03-01T12:00:00+01:00[Asia/Tokyo]     | 2026-03-01T11:00:00Z
            2026-03-01T12:00:00Z[Asia/Tokyo]          | 2026-03-01T12:00:00Z
            2026-03-01 12:00:00 UTC[Asia/Tokyo]       | 2026-03-01T12:00:00Z
            2026-03-01T12:00:00+09:00[Mars/Olympus]   | 2026-03-01T03:00:00Z
            2026-03-01 12:00:00 GMT+0900              | 2026-03-01T03:00:00Z
            2026-03-01 12:00:00 +0900 UTC             | 2026-03-01T03:00:00Z
            2026-03-01T12:00:00.123-05                | 2026-03-01T17:00:00.123Z
            2026-10-25T02:30+02:00[Europe/Paris]      | 2026-10-25T00:30:00Z
            2026-10-25T02:30+01:00[Europe/Paris]      | 2026-10-25T01:30:00Z
            """)
    void anOffsetDecides(String text, Instant expected) {
        assertThat(parse(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026-03-01T12:00:00[Mars/Olympus] | INVALID_VALUE | must be in a known zone
            2026-03-01T12:00:00[JST]          | INVALID_VALUE | must be in a known zone
            2026-03-29T02:30[Europe/Paris]    | INVALID_VALUE | the clocks of Europe/Paris did not skip
            2026-10-25T02:30[Europe/Paris]    | AMBIGUOUS     | showed twice; say which with the offset +02:00 or +01:00
            2026-03-01 12:00:00 JST           | INVALID_VALUE | must be a time such as
            2026-03-01 12:00:00 AMT           | INVALID_VALUE | must be a time such as
            2026-03-01 12:00:00 Asia/Tokyo    | INVALID_VALUE | must be a time such as
            2026-03-01T12:00:00.123 EST       | INVALID_VALUE | must be a time such as
            2026-03-01T12:00:00 (JST)         | INVALID_VALUE | must be a time such as
            2026-03-01T12:00:00UTC+9          | INVALID_VALUE | must be a time such as
            """)
    void aZoneIsNeverDroppedOrGuessed(String text, UnusableRecord.Reason reason, String detail) {
        assertThatThrownBy(() -> parse(text))
                .hasMessageContainingAll("time is '" + text + "'", detail)
                .extracting("reason")
                .isEqualTo(reason);
    }

    @Test
    void aCellOfATableKeepsItsZoneOrStaysAsItIs() {
        assertThat(Times.toIso("01/03/2026 12:00[Asia/Tokyo]", Fields.DateOrder.DMY))
                .isEqualTo("2026-03-01T03:00:00Z");
        assertThat(Times.toIso("25/10/2026 02:30[Europe/Paris]", Fields.DateOrder.DMY))
                .isEqualTo("25/10/2026 02:30[Europe/Paris]");
    }
}
