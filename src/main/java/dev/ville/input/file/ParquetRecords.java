package dev.ville.input.file;

import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Assembles a Parquet column's values, and counts as it goes: a few bytes of a file can stand for a list of billions. */
final class ParquetRecords extends RecordMaterializer<Group> {
    private static final int MOST_VALUES = 1_000_000;
    private static final int MOST_BYTES = 8 << 20;

    private final GroupRecordConverter rows;
    private final GroupConverter root;
    private final Budget budget;

    /** What the columns of one row have cost so far. */
    static final class Budget {
        private long values;
        private long bytes;
        private long valuesBefore;
        private long bytesBefore;

        void startRow() {
            values = 0;
            bytes = 0;
        }

        void startColumn() {
            valuesBefore = values;
            bytesBefore = bytes;
        }

        void dropColumn() {
            values = valuesBefore;
            bytes = bytesBefore;
        }
    }

    ParquetRecords(MessageType schema, Budget budget) {
        this.budget = budget;
        rows = new GroupRecordConverter(schema);
        root = new CountedGroup(schema, rows.getRootConverter());
    }

    @Override
    public GroupConverter getRootConverter() {
        return root;
    }

    @Override
    public Group getCurrentRecord() {
        return rows.getCurrentRecord();
    }

    private void spend(int count) {
        budget.values += count;
        if (budget.values > MOST_VALUES) {
            throw tooLarge(MOST_VALUES + " values");
        }
    }

    private static ParquetLimit tooLarge(String limit) {
        return new ParquetLimit("the row holds more than " + limit + "; save the file without its largest column");
    }

    private final class CountedGroup extends GroupConverter {
        private final GroupConverter inner;
        private final Converter[] fields;

        CountedGroup(GroupType type, GroupConverter inner) {
            this.inner = inner;
            fields = new Converter[type.getFieldCount()];
            for (int i = 0; i < fields.length; i++) {
                Type field = type.getType(i);
                fields[i] = field.isPrimitive()
                        ? new CountedValue(field, inner.getConverter(i).asPrimitiveConverter())
                        : new CountedGroup(
                                field.asGroupType(), inner.getConverter(i).asGroupConverter());
            }
        }

        @Override
        public Converter getConverter(int field) {
            return fields[field];
        }

        /** A null takes room too, so a group pays for all its fields at once. */
        @Override
        public void start() {
            spend(fields.length);
            inner.start();
        }

        @Override
        public void end() {
            inner.end();
        }
    }

    private final class CountedValue extends PrimitiveConverter {
        private final PrimitiveConverter inner;
        private final int cost;

        CountedValue(Type type, PrimitiveConverter inner) {
            this.inner = inner;
            cost = type.isRepetition(Type.Repetition.REPEATED) ? 1 : 0;
        }

        @Override
        public void addBinary(Binary value) {
            spend(cost);
            budget.bytes += value.length();
            if (budget.bytes > MOST_BYTES) {
                throw tooLarge("8 MB of text");
            }
            inner.addBinary(value);
        }

        @Override
        public void addBoolean(boolean value) {
            spend(cost);
            inner.addBoolean(value);
        }

        @Override
        public void addDouble(double value) {
            spend(cost);
            inner.addDouble(value);
        }

        @Override
        public void addFloat(float value) {
            spend(cost);
            inner.addFloat(value);
        }

        @Override
        public void addInt(int value) {
            spend(cost);
            inner.addInt(value);
        }

        @Override
        public void addLong(long value) {
            spend(cost);
            inner.addLong(value);
        }
    }
}
