package dev.ville.train.net;

import org.nd4j.linalg.factory.Nd4j;

/** The ND4J backend that this build holds: the CPU's by default, and CUDA's under the Maven profile {@code cuda}. */
public final class Backend {
    private static final String CUDA_RUNTIME = "org.bytedeco.cuda.global.cudart";

    private Backend() {}

    public static String name() {
        return Nd4j.getBackend().getClass().getSimpleName();
    }

    /**
     * Loads the native libraries and multiplies two matrices. A card that has no kernels in this build fails only
     * then.
     *
     * @throws IllegalStateException with the cause and the mend, for the user
     */
    public static void start() {
        boolean cuda = Backend.class.getClassLoader().getResource(CUDA_RUNTIME.replace('.', '/') + ".class") != null;
        try (var matrices = new Matrices()) {
            if (cuda) {
                // ND4J would print the real cause as a stack trace, and then only say that it has no backend.
                Class.forName(CUDA_RUNTIME);
            }
            Matrices.Matrix square = matrices.zeros(2, 2);
            Matrices.Matrix product = matrices.zeros(2, 2);
            square.values[0] = 3;
            square.upload();
            product.product(square, square);
            if (product.values[0] != 9) {
                throw new IllegalStateException("3 times 3 gave " + product.values[0]);
            }
        } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
            throw new IllegalStateException(explain(cuda, e), e);
        }
    }

    public static String explain(boolean cuda, Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String cause = String.valueOf(root.getMessage()).lines().findFirst().orElse("");
        if (cuda) {
            return "this build trains on CUDA, which cannot start (" + cause + "). It needs an NVIDIA driver, the CUDA"
                    + " 11.6 libraries and a card of compute capability 3.7 to 8.6, such as a T4, A10 or A100, but not"
                    + " an H100. A container also needs --gpus. Without those, use the default build, which trains on"
                    + " the CPU.";
        }
        return "ND4J's native libraries do not load on " + System.getProperty("os.name") + " "
                + System.getProperty("os.arch") + " (" + cause
                + "). An archive holds one platform's: build Ville on this one.";
    }
}
