package dev.ville.input.sort;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.input.row.Delivery;
import dev.ville.input.row.Row;
import dev.ville.model.Sample;
import dev.ville.model.UnusableRecord;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** Deliveries as bytes, for one run. A row that is read back answers as it did, and refuses the same cells. */
@SuppressWarnings("EnumOrdinal") // The bytes never outlive the process.
final class DeliveryFormat {
    private static final int ROW = 0;
    private static final int WHOLE = 1;
    private static final int REFUSED = 2;

    private static final int VALUE = 0;
    private static final int VALUE_AND_TIME = 1;
    private static final int FAULT = 2;

    /** JSON rows may all have other fields, so only this many characters of names stay on the heap. */
    private static final int MOST_SHARED = 200_000;

    private static final Sample.Kind[] KINDS = Sample.Kind.values();
    private static final UnusableRecord.Reason[] REASONS = UnusableRecord.Reason.values();

    private final Map<List<String>, Integer> numbers = new HashMap<>();
    private final List<List<String>> shared = new ArrayList<>();
    private long characters;

    /** Each cell and each time is a {@link JsonNode}, or the {@link UnusableRecord} that reading it threw. */
    private record StoredRow(List<String> names, Sample.Kind kind, List<Object> cells, List<Object> times)
            implements Row {
        @Override
        public JsonNode value(int column) {
            return orThrow(cells.get(column));
        }

        @Override
        public JsonNode time(int column) {
            return orThrow(times.get(column));
        }

        private static JsonNode orThrow(Object cell) {
            if (cell instanceof UnusableRecord fault) {
                throw fault;
            }
            return (JsonNode) cell;
        }
    }

    void write(Delivery delivery, Packer out) {
        out.room(Long.BYTES).putLong(delivery.line());
        out.count(delivery.ofLabels() ? 1 : 0);
        write(List.of(delivery.file(), Objects.requireNonNullElse(delivery.monitor(), "")), out);
        if (delivery instanceof Delivery.OfRow each) {
            write(each.row(), out.count(ROW));
        } else if (delivery instanceof Delivery.Whole whole) {
            out.count(WHOLE).value(whole.value());
        } else if (delivery instanceof Delivery.Refused refused) {
            write(refused.why(), out.count(REFUSED).count(refused.rows()));
        }
    }

    Delivery read(ByteBuffer in) {
        long line = in.getLong();
        boolean ofLabels = Packer.count(in) == 1;
        List<String> address = names(in);
        String file = address.get(0);
        String monitor = address.get(1);
        return switch (Packer.count(in)) {
            case ROW -> new Delivery.OfRow(file, line, monitor, ofLabels, row(in));
            case WHOLE -> new Delivery.Whole(file, line, monitor, ofLabels, Packer.value(in));
            default ->
                new Delivery.Refused(
                        file, line, monitor.isEmpty() ? null : monitor, ofLabels, Packer.count(in), fault(in));
        };
    }

    private void write(Row row, Packer out) {
        write(row.names(), out.count(row.kind().ordinal()));
        for (int i = 0; i < row.names().size(); i++) {
            int column = i;
            Object cell = orFault(() -> row.value(column));
            Object time = orFault(() -> row.time(column));
            boolean alike = cell.equals(time);
            if (!alike) {
                out.count(VALUE_AND_TIME);
            }
            writeCell(cell, out);
            if (!alike) {
                writeCell(time, out);
            }
        }
    }

    private static Object orFault(Supplier<JsonNode> cell) {
        try {
            return cell.get();
        } catch (UnusableRecord e) {
            return e;
        }
    }

    private static void writeCell(Object cell, Packer out) {
        if (cell instanceof UnusableRecord fault) {
            write(fault, out.count(FAULT));
        } else {
            out.count(VALUE).value((JsonNode) cell);
        }
    }

    private Row row(ByteBuffer in) {
        Sample.Kind kind = KINDS[Packer.count(in)];
        List<String> names = names(in);
        List<Object> cells = new ArrayList<>(names.size());
        List<Object> times = new ArrayList<>(names.size());
        for (int column = 0; column < names.size(); column++) {
            int type = Packer.count(in);
            boolean both = type == VALUE_AND_TIME;
            cells.add(cell(both ? Packer.count(in) : type, in));
            times.add(both ? cell(Packer.count(in), in) : cells.get(column));
        }
        return new StoredRow(names, kind, cells, times);
    }

    private static Object cell(int type, ByteBuffer in) {
        return type == FAULT ? fault(in) : Packer.value(in);
    }

    private static void write(UnusableRecord fault, Packer out) {
        out.count(fault.reason().ordinal()).text(fault.detail());
    }

    private static UnusableRecord fault(ByteBuffer in) {
        return new UnusableRecord(REASONS[Packer.count(in)], Packer.text(in));
    }

    /** The number of a list that is shared, from 1; or 0, and the list itself. */
    private void write(List<String> names, Packer out) {
        Integer number = numbers.get(names);
        if (number == null && characters < MOST_SHARED) {
            characters += names.stream().mapToLong(name -> 1L + name.length()).sum();
            shared.add(List.copyOf(names));
            number = shared.size();
            numbers.put(shared.get(number - 1), number);
        }
        if (number == null) {
            out.count(0).count(names.size());
            names.forEach(out::text);
        } else {
            out.count(number);
        }
    }

    private List<String> names(ByteBuffer in) {
        int number = Packer.count(in);
        if (number > 0) {
            return shared.get(number - 1);
        }
        List<String> names = new ArrayList<>();
        for (int left = Packer.count(in); left > 0; left--) {
            names.add(Packer.text(in));
        }
        return names;
    }
}
