package dev.ville.cli;

import dev.ville.config.Configuration;
import dev.ville.config.Role;
import dev.ville.error.InputException;
import dev.ville.input.file.Contents;
import dev.ville.input.file.FileSource;
import dev.ville.input.file.Rows;
import dev.ville.input.row.Delivery;
import dev.ville.input.sort.TimeOrder;
import dev.ville.report.Figures;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --sort}: reads files as they are, or in order of time. */
final class SortOption {
    @Option(names = "--sort", description = "Take the rows in order of time, as for a log that runs newest first.")
    private boolean given;

    private long besideNeighbours;

    /** How files are opened, and who accounts for their rows. */
    record Input(FileSource source, Configuration configuration, Rows rows, PrintWriter err) {}

    /** The same choice, with warnings of its own. */
    SortOption forOtherFiles() {
        var other = new SortOption();
        other.given = given;
        return other;
    }

    /** Reads some files as one. The last parameters are those of {@link Rows#handler}. */
    void read(
            Input input,
            List<String> files,
            boolean ofLabels,
            Rows.Receiver receiver,
            @Nullable Consumer<Delivery.Whole> envelopes) {
        Rows rows = input.rows();
        Configuration configuration = input.configuration();
        if (!given || files.isEmpty()) {
            for (String file : files) {
                input.source()
                        .read(file, configuration, rows.handler(file, ofLabels, receiver, envelopes), input.err());
            }
            return;
        }
        boolean sending = envelopes != null;
        try (var order = new TimeOrder(configuration, rows.recipients().any())) {
            for (String file : files) {
                input.source().read(file, configuration, rows.routing(file, ofLabels, sending, order), input.err());
                // In a replay, labels without a time count in the order of their predictions.
                if (order.endFile(sending)) {
                    throw noTime(FileSource.name(file), input);
                }
            }
            // A row that is not sent leaves no hole.
            if (sending && order.unplaced() > 0) {
                throw new InputException("nothing was sent: --sort cannot place "
                        + Figures.count(order.unplaced(), "row") + " without a time, since the file is in no order.");
            }
            besideNeighbours += order.besideNeighbours();
            order.drain(delivery -> rows.deliver(delivery, receiver, envelopes));
        }
    }

    private static InputException noTime(String file, Input input) {
        Contents contents = input.rows().contents();
        return new InputException("--sort needs a time, and no row of " + file + " has one. "
                + contents.fields().lacking(Role.TIME, contents.given(input.configuration())));
    }

    List<String> warnings() {
        return besideNeighbours == 0
                ? List.of()
                : List.of("--sort found " + Figures.count(besideNeighbours, "row")
                        + " without a time, and kept each beside its neighbours in the file.");
    }
}
