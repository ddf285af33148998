package dev.ville.input.file;

import static dev.ville.input.file.Saved.file;
import static dev.ville.input.file.Saved.given;
import static dev.ville.input.file.Saved.losses;
import static dev.ville.input.file.Saved.replay;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables as programs print them. */
class PrintedTablesTest {
    @TempDir
    Path root;

    private Run replayed(String text, String... flags) throws IOException {
        return replay(file(root, text.replace('\'', '"')), flags);
    }

    private Run ofLosses(String text, String... flags) throws IOException {
        return given(file(root, text.replace('\'', '"')), flags);
    }

    @Test
    void aSingleColumnFromPsqlLosesItsRuleAndItsCount() throws IOException {
        assertThat(losses(ofLosses(" loss \n------\n    1\n    2\n(2 rows)\n", "--strict")))
                .containsExactly(1.0, 2.0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "# prediction,label\n1,0\n2,0\n",
                "#prediction,label\n1,0\n2,0\n",
                "# run 7, with a prediction and a label\n# prediction label\n1.0e+00 0.0e+00\n# half way\n  2.0   0\n# the end\n",
                "# prediction,label\n1 0\n2 0\n",
                "# prediction label\n1,0\n2,0\n",
                "# prediction and label\nprediction,label\n1,0\n# a, b\n2,0\n",
                "#,prediction,label\n#1,1,0\n# 2,2,0\n",
                "prediction label\n1 0\n2 0\n",
                "```csv\nprediction,label\n１．０,０\n2,0\n```\n",
                " prediction | label \n------------+-------\n          1 |     0\n          2 |     0\n(2 rows)\n\n",
                "+------------+-------+\n| prediction | label |\n+------------+-------+\n| 1 | 0 |\n| 2 | 0 |\n+------------+-------+\n2 rows in set (0.00 sec)\n",
                "| prediction | label |\n|:-:|--:|\n| 1 | 0 |\n| 2 | 0 |\n",
                "note,note,prediction,label\n#REF!,'1,250',1,0\n01/02/2026,,2,0\n",
                "{'prediction':{'0':1,'1':2},'label':{'1':0,'0':0}}",
                "{\n 'prediction':{'0':1,'1':2},\n 'label':{'0':0,'1':0}\n}",
                "{'0':{'prediction':1,'label':0},'1':{'prediction':2,'label':0}}",
                "{'columns':['prediction','label'],'index':[0,1],'data':[[1,0],[2,0]]}",
                "{'schema':{'fields':[],'primaryKey':['index']},'data':[{'index':0,'prediction':1,'label':0},{'index':1,'prediction':2,'label':0}]}",
                "{'id':'export-1','count':2,'rows':[{'prediction':1,'label':0},{'prediction':2,'label':0}]}",
                "{'result':{'data':[{'y_pred':1,'y_true':0}]}}\n{'result':{'data':[]}}\n{'result':{'data':[{'y_pred':2,'y_true':0}]}}",
                "{'model':'a','y_pred':[1,2],'y_true':[0,0]}",
                "{'prediction':[1],'label':[0]}\n{'prediction':[2],'label':[0]}"
            })
    void eachGivesTheCleanTablesRows(String text) throws IOException {
        assertThat(losses(replayed(text, "--strict"))).containsExactly(1.0, 2.0);
    }

    @Test
    void aTableOnOneLineMayBeLongerThanARecord() throws IOException {
        String column =
                IntStream.range(0, 70_000).mapToObj(i -> "'" + i + "':0.5").collect(Collectors.joining(","));
        assertThat(ofLosses("{'loss':{" + column + "}}", "--every=70000")
                        .json()
                        .get("n")
                        .asInt())
                .isEqualTo(70_000);
        ofLosses("{'loss':[" + "0.5,".repeat(2_200_000) + "1]}").failedWith(2, "orient='records'");
    }

    @Test
    void jsonThatIsNoPlainTableSaysWhy() throws IOException {
        replayed("[[1,0],[2,0]]").failedWith(2, "no header", "orient");
        replayed("{'prediction':[1,2],'label':[0]}").failedWith(2, "differ in length");
        replayed("{'train':[{'loss':1}],'test':[{'loss':2}]}").failedWith(2, "'train', 'test'");
    }

    @Test
    void oneSampleWithNestedFieldsIsNoTable() throws IOException {
        String sample = "{'prediction':{'a':3,'b':1},'label':{'a':1,'b':1}}";
        assertThat(losses(replayed(sample, "--prediction=/prediction/a", "--label=/label/a")))
                .containsExactly(2.0);
        assertThat(losses(ofLosses("{'loss':1,'history':[{'loss':5}]}"))).containsExactly(1.0);
    }

    @Test
    void linesOfJsonStringsAreNeverTakenForATable() throws IOException {
        assertThat(replayed("'{\\'loss\\': 1}'\n'{\\'loss\\': 2}'\n").err())
                .doesNotContain("header", "cells", "fields are");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1,1\n0,0\n",
                "0.5\n",
                "1 0\n2 0\n",
                "r1,cat,dog\nr2,cow,hen\nr3,cat,cow\n",
                "win,loss\nloss,loss\nwin,win\nloss,win\n",
                "2026-03-01T12:00:00Z;1;true\n"
            })
    void aFileWithNoHeaderIsToldSo(String text) throws IOException {
        replayed(text).failedWith(2, "no header");
    }

    @Test
    void aRowThatEqualsAHeaderOfNumbersIsARow() throws IOException {
        Run run = replayed("0,1\n0,1\n1,1\n0,1\n", "--prediction=0", "--label=1");
        assertThat(losses(run)).containsExactly(1.0, 0.0, 1.0);
        assertThat(run.err()).contains("line 1 is taken for the header");
        replayed("1,1\n0,1\n1,0\n", "--prediction=0", "--label=1").failedWith(2, "no header");
    }

    @Test
    void columnsMayBeNamedByYears() throws IOException {
        assertThat(losses(replayed("2025,2026\n3,1\n", "--prediction=2025", "--label=2026")))
                .containsExactly(2.0);
    }

    @Test
    void rowsAboveTheHeaderAreRejectedAndNotTakenForATitle() throws IOException {
        replayed("5,0\nprediction,label\n1,0\n", "--strict").failedWith(2, "line 1", "above the header");
    }

    @ParameterizedTest
    @ValueSource(strings = {"monitor", "id", "", "region"})
    void totalsAndFootersAreLeftOutWithANote(String first) throws IOException {
        Run run = replayed(
                first + ",prediction,label\na,1,0\nb,2,0\n\nGrand Total,3,0\nSource: the shop,,\n", "--strict");
        assertThat(losses(run)).containsExactly(1.0, 2.0);
        assertThat(run.err()).contains("line 5 is left out", "'Grand Total, 3, 0'", "line 6 is left out");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,1\ntotal,2\nb,3\n", "total,1\na,2\ntotal,3\n", "a,1\ntotal,2\ntotal,3\n"})
    void aMonitorMayBeNamedTotal(String rows) throws IOException {
        assertThat(losses(ofLosses("monitor,loss\n" + rows, "--strict"))).containsExactly(1.0, 2.0, 3.0);
    }

    @Test
    void aLastRowThatIsCutShortIsNoFooter() throws IOException {
        replayed("id,prediction,label\na,1,0\nb", "--strict").failedWith(2, "line 3", "1 cells");
    }

    @Test
    void twoFormulaErrorsDoNotAgree() throws IOException {
        Run.of("replay", file(root, "prediction,label\n1,1\n#REF!,#REF!\n"), "--strict")
                .failedWith(2, "'#REF!'");
    }
}
