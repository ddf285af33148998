package dev.ville.train.net;

/** Adam (Kingma and Ba), with a rate that falls in a straight line to zero. */
public final class Adam implements Optimiser {
    private static final float FIRST_DECAY = 0.9f;
    private static final float SECOND_DECAY = 0.999f;

    /** Keeps the moments of an idle weight out of the subnormal range, where arithmetic is slow. */
    private static final float DUST = 1e-30f;

    private final float[] parameters;
    private final float[] first;
    private final float[] second;
    private final double firstRate;
    private final double floor;
    private final int steps;
    private int step;

    /** A gradient well under {@code floor}, Adam's ε, moves its parameter in proportion instead of by a whole step. */
    public Adam(float[] parameters, double firstRate, double floor, int steps) {
        this.parameters = parameters;
        this.firstRate = firstRate;
        this.floor = floor;
        this.steps = steps;
        first = new float[parameters.length];
        second = new float[parameters.length];
    }

    @Override
    public void descend(float[] gradient) {
        double rate = firstRate * (steps - step) / steps;
        step++;
        double settled = Math.sqrt(1 - Math.pow(SECOND_DECAY, step));
        average(gradient, first, second);
        move(parameters, first, second, (float) (rate * settled / (1 - Math.pow(FIRST_DECAY, step))), (float)
                (floor * settled));
    }

    private static void average(float[] gradient, float[] first, float[] second) {
        for (int j = 0; j < first.length; j++) {
            float slope = gradient[j];
            first[j] = FIRST_DECAY * first[j] + (1 - FIRST_DECAY) * slope + DUST;
            second[j] = SECOND_DECAY * second[j] + (1 - SECOND_DECAY) * slope * slope + DUST;
        }
    }

    private static void move(float[] parameters, float[] first, float[] second, float rate, float floor) {
        for (int j = 0; j < parameters.length; j++) {
            parameters[j] -= rate * first[j] / ((float) Math.sqrt(second[j]) + floor);
        }
    }
}
