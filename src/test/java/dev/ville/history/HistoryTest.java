package dev.ville.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.codec.TrainingFormat;
import dev.ville.engine.training.Job;
import dev.ville.engine.training.Trainer;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.Recipe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
    @TempDir
    Path folder;

    private static Example example(long index) {
        return new Example(index, Map.of("x", new Feature.Category("é".repeat(1 + (int) (index % 7)))), "1");
    }

    private static List<Example> examples(long first, long last) {
        return LongStream.rangeClosed(first, last)
                .mapToObj(HistoryTest::example)
                .toList();
    }

    private static void add(History history, long first, long last, int capacity) {
        examples(first, last)
                .forEach(each -> history.add(each.index(), TrainingFormat.write("m", each, capacity), capacity));
    }

    private static Job job(long last) {
        return new Job("m", 0, 1, last, 400, LossSettings.named("zero-one"), 0.05, Recipe.DEFAULTS, 1000, "schedule");
    }

    @Test
    void aHistoryIsBoundedAndHoldsNoGap() throws Trainer.Unfit {
        try (var shelf = new Shelf(folder)) {
            History history = shelf.open();
            add(history, 1, 2, 3);
            add(history, 5, 6, 3);
            assertThat(history.openJob(job(6)).read()).isEqualTo(examples(5, 6));
            add(history, 7, 8, 3);
            assertThat(history.size()).isEqualTo(3);
            assertThat(history.openJob(job(6)).read()).isEmpty();
            assertThat(history.openJob(job(8)).read()).isEqualTo(examples(6, 8));
        }
    }

    @Test
    void aJobKeepsItsSamplesWhileNewerOnesComeAndTheirFilesAreFreedAfterIt() throws Trainer.Unfit {
        try (var shelf = new Shelf(folder)) {
            History history = shelf.open();
            add(history, 1001, 1400, 400);
            long full = shelf.bytes();
            add(history, 1401, 2000, 400);
            History.Samples samples = history.openJob(job(2000));
            add(history, 2001, 3000, 400);
            add(history, 5001, 5700, 400);
            assertThat(samples.read()).isEqualTo(examples(1601, 2000));
            history.closeJob();
            assertThat(shelf.bytes()).isBetween(full * 99 / 100, full * 151 / 100);
            history.close();
            assertThat(shelf.bytes()).isZero();
            assertThat(folder).isEmptyDirectory();
        }
    }

    @Test
    void aFileGivesItsRecordsInAnyOrder() throws IOException {
        try (var spool = new Spool(folder, 10)) {
            for (int number = 10; number < 300; number++) {
                spool.add(new byte[number]);
            }
            for (int number : new Random(1).ints(1000, 10, 300).toArray()) {
                assertThat(spool.get(number)).hasSize(number);
            }
        }
    }

    @Test
    void whenRoomIsShortTheLargestHistoryGivesWayAndItsJobsAreNotTrainedOnTheRest() throws Trainer.Unfit {
        try (var shelf = new Shelf(folder, 50_000)) {
            History large = shelf.open();
            History small = shelf.open();
            add(large, 1, 450, 1000);
            History.Samples waiting = large.openJob(job(450));
            assertThat(waiting.read()).hasSize(450);
            add(small, 1, 150, 1000);
            assertThat(small.openJob(job(150)).read()).isEqualTo(examples(1, 150));
            assertThatThrownBy(waiting::read).hasMessageContainingAll("this monitor had the most", "--history-dir");
            add(large, 451, 500, 1000);
            assertThatThrownBy(large.openJob(job(500))::read).isInstanceOf(Trainer.Unfit.class);
            add(large, 501, 550, 100);
            assertThat(large.openJob(job(550)).read()).isEqualTo(examples(451, 550));
        }
    }

    @Test
    void aSampleThatCannotBeWrittenSkipsTheJobsThatNeedIt() throws IOException, Trainer.Unfit {
        Path gone = Files.createDirectory(folder.resolve("gone"));
        try (var shelf = new Shelf(gone)) {
            History history = shelf.open();
            Files.delete(gone);
            add(history, 1, 1, 10);
            Files.createDirectory(gone);
            add(history, 2, 10, 10);
            assertThatThrownBy(history.openJob(job(10))::read).hasMessageContainingAll(gone.toString(), "NoSuchFile");
            add(history, 11, 11, 10);
            assertThat(history.openJob(job(11)).read()).isEqualTo(examples(2, 11));
        }
    }
}
