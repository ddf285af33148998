package dev.ville;

/** The size of the simulations: quick by default, and long with {@code -Dville.simulation=long}. */
public final class Simulation {
    private static final boolean LONG = "long".equals(System.getProperty("ville.simulation"));

    private Simulation() {}

    public static int size(int quick, int longer) {
        return LONG ? longer : quick;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    public static void report(String format, Object... values) {
        System.out.println("simulation: " + String.format(format, values));
    }
}
