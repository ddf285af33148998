package dev.ville;

import dev.ville.codec.Json;
import java.util.List;

/** Names that would do something if they were taken for markup, a template, a query, a label or a formula. */
public final class HostileNames {
    public static final List<String> ALL = List.of(
            "</script><script>alert(1)</script>",
            "<img src=x onerror=alert(2)>",
            "<!--<script>",
            "\"} 1 '&amp; \\n \\",
            "a&segment=b#c+d %41",
            "{style} ${x} $1 %s {}",
            "__proto__",
            "=cmd|' /C calc'!A0");

    private HostileNames() {}

    /** As a JSON string. */
    public static String quoted(String name) {
        return Json.MAPPER.getNodeFactory().textNode(name).toString();
    }
}
