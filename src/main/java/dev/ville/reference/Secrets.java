package dev.ville.reference;

import dev.ville.config.Setting;
import dev.ville.input.file.ConfigurationFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A configuration without what may be a secret. Monitors hold none. Of anything else, only what is known to be harmless
 * stays, and values that are just a variable of the environment.
 */
public final class Secrets {
    private static final Pattern HARMLESS =
            Pattern.compile("version|topic-prefix|partitions|replication-factor|max-monitors|defaults|monitors"
                    + "|kafka: (bootstrap\\.servers|security\\.protocol|sasl\\.mechanism|client\\.id)");

    /** A host alone: anything else in an address may be a password or a token. */
    private static final Pattern BARE_ADDRESS = Pattern.compile("https?://[\\w.-]+(:\\d+)?/?");

    private final List<String> leftOut = new ArrayList<>();
    private final Setting rest;

    /** The configuration's variables must still be as they were written. */
    public Secrets(Setting configuration) {
        rest = without("", configuration);
    }

    private Setting without(String path, Setting section) {
        Map<String, Setting> kept = new LinkedHashMap<>();
        section.entries().forEach((key, value) -> {
            String name = path + key;
            if (HARMLESS.matcher(name).matches() || isSafe(key, value)) {
                kept.put(key, value);
            } else if (!value.isSection()) {
                leftOut.add(name);
            } else {
                Setting inner = without(name + ": ", value);
                // Only Kafka's keys are each optional, so any other section goes as a whole if its address does.
                if (key.equals("kafka")
                        || inner.entries().containsKey("url")
                        || inner.entries().size() == value.entries().size()) {
                    kept.put(key, inner);
                } else {
                    inner.entries().keySet().forEach(other -> leftOut.add(name + ": " + other));
                }
            }
        });
        return Setting.section("the configuration", kept);
    }

    private static boolean isSafe(String key, Setting value) {
        return !value.isSection()
                && !value.isList()
                && (ConfigurationFile.VARIABLE.matcher(value.asText()).matches()
                        || (key.equals("url")
                                && BARE_ADDRESS.matcher(value.asText()).matches()));
    }

    public Setting rest() {
        return rest;
    }

    /** Such as {@code kafka: sasl.jaas.config}. */
    public List<String> leftOut() {
        return leftOut;
    }
}
