package dev.ville.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.Configurations;
import dev.ville.bounds.LossRange;
import dev.ville.error.InputException;
import dev.ville.model.posterior.Recipe;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
    @Test
    void aMonitorsOwnKeysAreLaidOverTheDefaults() {
        Configuration configuration = Configurations.of("""
                version: 1
                kafka:
                  bootstrap.servers: [a:9092, b:9092]
                  ssl.key.password: ${SECRET}
                defaults: {loss: absolute, clip: 5, threshold: 0.1, fields: {label: truth}}
                monitors:
                  no: &shared
                    loss: zero-one
                    fields: {id: /request/id}
                  churn:
                    <<: *shared
                    trainer: {model: linear, every: 1_000}
                  bare:
                """, Map.of("SECRET", "p$1\\w"));
        assertThat(configuration.kafka())
                .containsEntry("bootstrap.servers", "a:9092,b:9092")
                .containsEntry("ssl.key.password", "p$1\\w");
        assertThat(configuration.toString()).doesNotContain("p$1");
        assertThat(configuration.monitor("no").fields().named())
                .isEqualTo(Map.of(Role.LABEL, "truth", Role.ID, "/request/id"));
        assertThat(configuration.monitor("no").settings().trainer()).isNull();
        assertThat(configuration.monitor("churn").settings().series().range()).isEqualTo(new LossRange.Binary());
        assertThat(configuration.monitor("churn").settings().trainer())
                .isEqualTo(new TrainerSettings(1000, 50_000, Recipe.parse(List.of("model=linear"))));
        assertThat(configuration.monitor("bare"))
                .usingRecursiveComparison()
                .ignoringFields("source")
                .isEqualTo(configuration.monitor("first seen in the data"));
        assertThat(configuration.monitor("bare").settings().series().range()).isEqualTo(new LossRange.Bounded(5));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            defaults:~  treshold: 0.1                     | line 2: 'treshold' is no known key here. Did you mean 'threshold'?
            monitors:~  a:~    trainer: {evry: 5}         | line 3: 'evry' is no known key here. Did you mean 'every'?
            defaults:~  loss: zero-on                     | Did you mean 'zero-one'?
            defaults:~  loss: brier~  threshold: 1        | line 3: 'threshold': threshold must lie below the largest loss
            defaults: {threshold: 0}                      | threshold must be positive
            defaults: {threshold: high}                   | is 'high', but must be a number
            defaults: {delta: 1}                          | delta must lie strictly between 0 and 1
            defaults: {window: 2.5}                       | must be a whole number
            defaults: {stale-after: 5}                    | duration with its unit
            defaults: {clip: 3}                           | zero-one lies between 0 and 1
            defaults: {loss: given, rms-limit: 1, threshold: 2} | rms-limit must exceed the threshold
            defaults: {loss: given, rms-limit: 1, clip: 2}      | rms-limit is for unbounded losses
            defaults:~  loss: squared~  trainer:          | line 3: 'trainer': a trainer needs a limit on the loss squared
            defaults: {loss: given, clip: 1, trainer: {}} | a trainer needs a loss that Ville can work out
            defaults: {labels: {missing: zero}}           | such as {label: 0}
            defaults: {labels: {wiat: 1d}}                | Did you mean 'wait'?
            defaults: {labels: {topic: a}}                | belongs under a monitor
            defaults: {labels: {wait: 30d}, id-horizon: 1d} | id-horizon must be at least as long
            defaults: {loss: given, labels: {missing: worst-case}} | needs a bounded loss
            defaults: {loss: absolute, labels: {missing: {label: none}}} | a label that cannot be used
            defaults: {loss: miss-rate, trainer: true}    | on every labelled sample
            defaults: {max-segments: 0}                   | max-segments must lie between
            schema-registry: {url: 'ftp://u:secret@x'}    | must be an address such as
            defaults: {trainer: {every: 5}}               | every must be at least 100
            defaults: {delta: 0.1, delta: 0.2}            | is set twice
            version: 2                                    | the only version
            topic-prefix: a b                             | letters, digits
            kafka: {processing.guarantee: at_least_once}  | is Ville's to set
            kafka: {consumer.isolation.level: x}          | is Ville's to set
            kafka: {auto.offset.reset: latest}            | is Ville's to set
            kafka:~  sasl.password: ${UNSET}              | needs the environment variable UNSET
            monitors: [a, b]                              | must hold keys and values
            defaults:~  a: b: c                           | line 2: this is not valid YAML
            defaults:~  loss: absolute~  threshold: 1~  clip: -1 | line 4: 'clip' is '-1', but must be positive
            defaults:~  loss: absolute~  clip: 1e60       | line 3: 'clip': the largest loss must be positive, between
            defaults:~  loss: absolute~  max-loss: 0      | line 3: 'max-loss' is '0'
            defaults:~  loss: brier~  clip: 1             | line 3: 'clip': the loss brier lies between
            defaults:~  loss: given~  max-loss: 1~  clip: 2 | line 4: 'clip': clip, 2.0, must not exceed
            defaults:~  loss: margin~  alpha: 0           | line 3: 'alpha': alpha must be positive
            defaults:~  delta: 1e-101                     | line 2: 'delta': delta must be at least
            defaults:~  loss: given~  labels:~    missing: worst-case | line 4: 'missing'
            defaults:~  labels: {wait: 30d}~  id-horizon: 1d | line 3: 'id-horizon'
            defaults:~  trainer:~    model: linear~    width: 5 | line 4: 'width': width has no effect
            defaults:~  trainer:~    posterior: gibbs~    bound: kl | line 4: 'bound'
            defaults: {loss: given, threshold: 2}~monitors:~  a: {clip: 1} | line 3: 'clip': threshold must lie below
            defaults: {trainer: true}~monitors:~  a: {loss: given} | line 3: 'loss': a trainer needs
            defaults: {labels: true}                      | must hold keys and values
            a: &a [*a]                                    | nested too deeply
            """)
    void aMistakeIsNamedWithItsLine(String yaml, String message) {
        assertThatThrownBy(() -> Configurations.of(yaml.replace('~', '\n')))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }
}
