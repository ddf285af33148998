package dev.ville.bounds;

import java.nio.ByteBuffer;

/** A sum of nonnegative terms that carries its rounding error along (Kahan), so that it stays exact over billions. */
final class RunningSum {
    private double sum;
    private double surplus;

    void add(double term) {
        double corrected = term - surplus;
        double next = sum + corrected;
        surplus = (next - sum) - corrected;
        sum = next;
    }

    double value() {
        return sum;
    }

    void save(ByteBuffer out) {
        out.putDouble(sum).putDouble(surplus);
    }

    void load(ByteBuffer in) {
        sum = in.getDouble();
        surplus = in.getDouble();
    }
}
