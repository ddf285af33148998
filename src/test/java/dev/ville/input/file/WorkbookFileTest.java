package dev.ville.input.file;

import static dev.ville.input.file.Saved.file;
import static dev.ville.input.file.Saved.given;
import static dev.ville.input.file.Saved.losses;
import static dev.ville.input.file.Saved.replay;
import static dev.ville.input.file.Saved.texts;
import static dev.ville.input.file.Saved.zip;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files are written by {@code write.py} beside them. */
class WorkbookFileTest {
    @TempDir
    Path root;

    private static Path workbook(String name) {
        return Path.of("src/test/resources/xlsx", name + ".xlsx");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cells", "cells-1904"})
    void cellsReadAsTheyAreShownBelowATitleAndAboveATotal(String name) {
        Run run = replay(workbook(name), "--strict");
        assertThat(losses(run)).containsExactly(1.125, 1.0, 0.1, 5.0);
        assertThat(texts(run, "time"))
                .containsExactly(
                        "2026-03-01T12:30:15Z", "2026-03-02T00:00:00Z", "2026-03-03T00:00:00Z", "2026-03-04T00:00:00Z");
        assertThat(run.err()).contains("line 9 is left out", "'Log' is read, and not 'About'");
    }

    @Test
    void aFormulasErrorRejectsItsRow() {
        given(workbook("error"), "--strict").failedWith(2, "line 3", "'#DIV/0!'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"zeros", "blanks"})
    void formulasThatWereNeverWorkedOutAreNoPerfectModel(String name) {
        given(workbook(name)).failedWith(2, "'loss'", "never been worked out");
    }

    @Test
    void ofSeveralSheetsOfSamplesTheUserChooses() {
        given(workbook("sheets")).failedWith(2, "'March', 'April'", "--sheet");
        assertThat(losses(given(workbook("sheets"), "--sheet=april"))).containsExactly(2.0);
        assertThat(losses(given(workbook("sheets"), "--sheet=March", "--sheet=April")))
                .containsExactly(1.0, 2.0);
        given(workbook("sheets"), "--sheet=May").failedWith(2, "no sheet 'May'", "'April'");
    }

    @Test
    void aWorkbookMayLieInAnArchiveAndMustBeWhole() throws IOException {
        byte[] bytes = Files.readAllBytes(workbook("cells"));
        assertThat(losses(replay(file(root, zip("log.xlsx", bytes))))).containsExactly(1.125, 1.0, 0.1, 5.0);
        replay(file(root, Arrays.copyOf(bytes, bytes.length - 40))).failedWith(2, "cut short");
        replay(file(root, zip("xl/workbook.xml", "<workbook"))).failedWith(2, "workbook is damaged");
    }
}
