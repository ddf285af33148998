package dev.ville.cli;

import dev.ville.train.Progress;
import java.io.PrintWriter;
import me.tongfei.progressbar.ProgressBar;
import org.jspecify.annotations.Nullable;

/** One progress bar for each stage of {@code certify}. */
final class CertifyProgress implements Progress, AutoCloseable {
    private final PrintWriter err;
    private final boolean shown;
    private @Nullable ProgressBar bar;

    CertifyProgress(PrintWriter err, boolean shown) {
        this.err = err;
        this.shown = shown;
    }

    @Override
    public void at(String stage, long done, long total) {
        if (!shown) {
            return;
        }
        if (bar == null) {
            bar = FileOptions.bar(stage, total, err).build();
        }
        bar.stepTo(done);
        if (done == total) {
            close();
        }
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            bar = null;
            err.println();
        }
    }
}
