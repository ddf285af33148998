package dev.ville.train.net;

import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacpp.FloatPointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.concurrency.AffinityManager;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Owns a fit's matrices. ND4J's live off the heap, where {@code -Xmx} does not cap them and the collector frees them
 * late, so each is allocated once, reused on every step, and freed on close.
 *
 * <p>ND4J does the products. Work on single elements is done on a copy in a Java array, where one loop does what would
 * take ND4J many passes. Training is in single precision; no bound depends on its accuracy.
 */
public final class Matrices implements AutoCloseable {
    private final List<INDArray> owned = new ArrayList<>();

    /** Row-major values in Java, and the same memory layout in ND4J, where it is the column-major transpose. */
    public static final class Matrix {
        public final float[] values;
        private final INDArray transpose;
        private final FloatPointer address;

        private Matrix(INDArray transpose) {
            this.transpose = transpose;
            values = new float[(int) transpose.length()];
            address = new FloatPointer(transpose.data().addressPointer());
        }

        /** Makes the Java values the ones that products read. */
        void upload() {
            address.put(values, 0, values.length);
            Nd4j.getAffinityManager().tagLocation(transpose, AffinityManager.Location.HOST);
        }

        /** this = left · right. */
        void product(Matrix left, Matrix right) {
            Nd4j.gemm(right.transpose, left.transpose, transpose, false, false, 1, 0);
            download();
        }

        /** this = leftᵀ · right. */
        void transposedProduct(Matrix left, Matrix right) {
            Nd4j.gemm(right.transpose, left.transpose, transpose, false, true, 1, 0);
            download();
        }

        /** this = left · rightᵀ. */
        void productTransposed(Matrix left, Matrix right) {
            Nd4j.gemm(right.transpose, left.transpose, transpose, true, false, 1, 0);
            download();
        }

        private void download() {
            Nd4j.getAffinityManager().ensureLocation(transpose, AffinityManager.Location.HOST);
            address.get(values, 0, values.length);
        }
    }

    Matrix zeros(int rows, int columns) {
        INDArray transpose = Nd4j.create(DataType.FLOAT, new long[] {columns, rows}, 'f');
        owned.add(transpose);
        return new Matrix(transpose);
    }

    /** Σ left[leftStart + i] · right[rightStart + i]. Adding four products at a time lets the additions overlap. */
    public static double dot(float[] left, int leftStart, float[] right, int rightStart, int length) {
        double sum = 0;
        int i = leftStart;
        int j = rightStart;
        for (; i + 3 < leftStart + length; i += 4, j += 4) {
            sum += (left[i] * right[j] + left[i + 1] * right[j + 1])
                    + (left[i + 2] * right[j + 2] + left[i + 3] * right[j + 3]);
        }
        for (; i < leftStart + length; i++, j++) {
            sum += left[i] * right[j];
        }
        return sum;
    }

    public static double dot(float[] left, float[] right) {
        return dot(left, 0, right, 0, left.length);
    }

    @Override
    public void close() {
        owned.forEach(INDArray::close);
    }
}
