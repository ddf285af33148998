package dev.ville.train;

import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacpp.DoublePointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.concurrency.AffinityManager;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Owns a fit's matrices. They live off the heap, where {@code -Xmx} does not cap them and the collector frees them
 * late, so each is allocated once, reused on every step, and freed on close. All are column-major, as BLAS wants.
 */
final class Matrices implements AutoCloseable {
    private final List<INDArray> owned = new ArrayList<>();

    INDArray zeros(int rows, int columns) {
        INDArray matrix = Nd4j.create(DataType.DOUBLE, new long[] {rows, columns}, 'f');
        owned.add(matrix);
        return matrix;
    }

    INDArray zerosLike(INDArray other) {
        return zeros(other.rows(), other.columns());
    }

    /** product = left · right. */
    static void multiply(INDArray left, INDArray right, INDArray product) {
        Nd4j.gemm(left, right, product, false, false, 1, 0);
    }

    /** product = leftᵀ · right. */
    static void multiplyTransposed(INDArray left, INDArray right, INDArray product) {
        Nd4j.gemm(left, right, product, true, false, 1, 0);
    }

    static void write(double[] columnMajor, INDArray matrix) {
        new DoublePointer(matrix.data().addressPointer()).put(columnMajor, 0, columnMajor.length);
        Nd4j.getAffinityManager().tagLocation(matrix, AffinityManager.Location.HOST);
    }

    static void read(INDArray matrix, double[] columnMajor) {
        Nd4j.getAffinityManager().ensureLocation(matrix, AffinityManager.Location.HOST);
        new DoublePointer(matrix.data().addressPointer()).get(columnMajor, 0, columnMajor.length);
    }

    /** Row by row, the order of a model's weights. */
    static double[] rowMajor(INDArray matrix) {
        double[] values = new double[matrix.rows() * matrix.columns()];
        for (int j = 0; j < values.length; j++) {
            values[j] = matrix.getDouble(j / matrix.columns(), j % matrix.columns());
        }
        return values;
    }

    @Override
    public void close() {
        owned.forEach(INDArray::close);
    }
}
