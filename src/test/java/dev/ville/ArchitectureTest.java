package dev.ville;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.ville");

    @ParameterizedTest
    @CsvSource({
        "bounds,  bounds,                                           org.apache.commons.numbers",
        "model,   model bounds,                                     org.apache.commons.rng",
        "engine,  engine model bounds,                              java",
        "codec,   codec engine model bounds,                        com.fasterxml",
        "input,   input codec engine model bounds,                  com.fasterxml de.siegmar org.yaml org.apache.commons org.apache.parquet",
        "input.payload, input.payload model,                        com.fasterxml org.apache.avro",
        "train,   train engine model bounds,                        org.nd4j org.bytedeco org.apache.commons.rng",
        "observe, observe codec engine model bounds,                com.fasterxml io.micrometer io.prometheus com.sun.net org.apache.commons",
        "observe.page, observe.page codec engine model bounds,      com.fasterxml org.slf4j org.apache.commons",
        "kafka,   kafka observe input codec engine model bounds,    kafka org.apache.kafka org.rocksdb org.slf4j org.apache.commons"
    })
    void aPackageUsesOnlyThoseBelowItAndItsOwnLibraries(String name, String packages, String libraries) {
        String[] allowed = Stream.concat(
                        Arrays.stream(packages.split(" ", -1)).map(each -> "dev.ville." + each),
                        Arrays.stream((libraries + " java org.jspecify").split(" ", -1)))
                .map(each -> each + "..")
                .toArray(String[]::new);
        classes()
                .that()
                .resideInAPackage("dev.ville." + name)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed)
                .check(SOURCE);
    }

    @Test
    void theEngineHasNoClockNoIoAndNoThreads() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.ville.bounds", "dev.ville.model", "dev.ville.engine")
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage("java.nio.file..", "java.net..", "java.util.concurrent..")
                .check(SOURCE);
    }

    @Test
    void everyPackageIsCheckedForNulls() {
        SOURCE.forEach(each -> assertThat(each.getPackage().isAnnotatedWith(NullMarked.class))
                .as(each.getPackageName())
                .isTrue());
    }
}
