package dev.ville;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.ByteArrayOutputStream;
import java.time.Clock;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.ville");

    /** Every package, with its libraries. Each may use those before it, and no sub-package is implied. */
    private static final Map<String, List<String>> LAYERS = table("""
            bounds           org.apache.commons.numbers
            error
            model
            model.loss
            model.posterior  org.apache.commons.rng org.apache.commons.numbers
            report
            report.result
            report.steps
            config           org.apache.commons.text
            state
            engine.fit
            engine.holes
            engine.join
            engine.outlook
            engine.series
            engine.trial
            engine.training
            engine
            codec            com.fasterxml
            history          org.apache.commons.lang3
            onnx             onnx org.nd4j.shade.protobuf com.fasterxml
            input.payload.tree com.fasterxml org.apache.avro org.apache.commons
            input.payload.serving com.fasterxml de.siegmar
            input.payload    com.fasterxml org.apache.avro javax.net.ssl
            input.row        com.fasterxml
            input.source     org.apache.commons
            input.file       com.fasterxml de.siegmar org.yaml org.apache.commons org.apache.parquet org.dhatim
            input.sort       com.fasterxml
            observe.page     com.fasterxml org.slf4j org.apache.commons
            observe          com.fasterxml io.micrometer io.prometheus org.eclipse.jetty org.slf4j org.apache.commons
            ingest           com.fasterxml io.micrometer org.eclipse.jetty org.slf4j org.apache.commons
            kafka.client     kafka org.apache.kafka org.slf4j org.apache.commons com.fasterxml
            kafka.revision   org.apache.kafka org.slf4j org.apache.commons
            kafka.pace       org.apache.kafka org.slf4j
            kafka.patch      org.apache.kafka org.rocksdb org.slf4j org.apache.commons
            kafka.stream     org.apache.kafka org.rocksdb org.slf4j org.apache.commons com.fasterxml
            kafka.trainer    org.apache.kafka org.slf4j
            replay           org.apache.kafka.common.utils
            plan
            reference        com.fasterxml org.yaml org.apache.commons.text
            explain          org.apache.commons.codec org.apache.commons.numbers
            train.net        org.nd4j org.bytedeco org.apache.commons.rng
            train            org.apache.commons.rng
            certify          org.apache.commons.rng
            cli.text         org.apache.commons
            demo             com.fasterxml
            cli              picocli me.tongfei com.fasterxml org.slf4j org.apache.kafka.common
            """);

    /** The engine and all under it may use these parts of the JDK, but for {@link #IMPURE}. */
    private static final Pattern PURE = Pattern.compile(
            "java\\.(lang(\\.(invoke|runtime))?|util(\\.(function|regex|stream))?|math|text|nio(\\.charset)?|time(\\.temporal)?)\\.[A-Z].*|java\\.net\\.URI\\.(?!toURL).*");

    private static final Pattern IMPURE =
            Pattern.compile("java\\.(lang\\.(Thread|Runtime\\.|Process|System\\.(?!arraycopy)|(Strict)?Math\\.random)"
                    + "|time\\.(Clock|InstantSource|\\w+\\.now)|util\\.(Timer|Date|Calendar|Random|SplittableRandom|UUID\\.random)"
                    + "|.*\\.parallel).*");

    private static Map<String, List<String>> table(String text) {
        Map<String, List<String>> table = new LinkedHashMap<>();
        text.lines()
                .map(line -> List.of(line.split(" +", -1)))
                .forEach(words -> table.put("dev.ville." + words.get(0), words.subList(1, words.size())));
        return table;
    }

    static List<String> packages() {
        return List.copyOf(LAYERS.keySet());
    }

    private static List<String> upTo(String name) {
        return packages().subList(0, packages().indexOf(name) + 1);
    }

    @Test
    void everyPackageHasItsPlaceAndIsCheckedForNulls() {
        assertThat(SOURCE.stream().map(JavaClass::getPackage).distinct())
                .allMatch(each -> each.isAnnotatedWith(NullMarked.class))
                .map(each -> each.getName())
                .containsExactlyInAnyOrderElementsOf(packages());
    }

    @ParameterizedTest
    @MethodSource("packages")
    void aPackageUsesOnlyThoseBeforeItAndItsOwnLibraries(String name) {
        Stream<String> libraries = Stream.concat(LAYERS.get(name).stream(), Stream.of("java", "org.jspecify"));
        classes()
                .that()
                .resideInAPackage(name)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(Stream.concat(upTo(name).stream(), libraries.map(each -> each + ".."))
                        .toArray(String[]::new))
                .check(SOURCE);
    }

    /** The monitor's image has no ND4J. */
    @Test
    void onlyCertifyAndTheCommandsUseTraining() {
        classes()
                .that()
                .resideInAPackage("dev.ville.train..")
                .should()
                .onlyHaveDependentClassesThat()
                .resideInAnyPackage("dev.ville.train..", "dev.ville.certify", "dev.ville.cli")
                .check(SOURCE);
    }

    @Test
    void theEngineHasNoClockNoChanceNoIoAndNoThreads() {
        List<String> pure = upTo("dev.ville.engine");
        assertThat(SOURCE.stream()
                        .filter(each -> pure.contains(each.getPackageName()))
                        .flatMap(ArchitectureTest::impurities))
                .isEmpty();
    }

    @Test
    void thatCheckFindsEachOfThem() {
        assertThat(impurities(new ClassFileImporter().importClass(Impure.class)))
                .containsExactlyInAnyOrder(
                        "java.lang.Thread.currentThread",
                        "java.io.ByteArrayOutputStream.<init>",
                        "java.lang.System.nanoTime",
                        "java.lang.System.currentTimeMillis",
                        "java.time.Clock.systemUTC",
                        "java.time.Instant.now",
                        "java.lang.Math.random",
                        "java.util.List.parallelStream");
    }

    private static Stream<String> impurities(JavaClass type) {
        return type.getAccessesFromSelf().stream()
                .map(JavaAccess::getTarget)
                .map(target -> target.getOwner().getName() + "." + target.getName())
                .filter(name -> name.startsWith("java"))
                .filter(name ->
                        !PURE.matcher(name).matches() || IMPURE.matcher(name).matches());
    }

    static final class Impure {
        final List<Object> all = List.of(
                Thread.currentThread(),
                new ByteArrayOutputStream(),
                System.nanoTime(),
                (LongSupplier) System::currentTimeMillis,
                Clock.systemUTC(),
                Instant.now(),
                Math.random(),
                List.of(1).parallelStream());
    }
}
