package dev.ville.bench;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.DoublePredicate;

/** MOA's drift detectors. MOA is under the GPL, so only the {@code benchmark} profile has it, and no code links to it. */
final class Moa {
    private static final String PACKAGE = "moa.classifiers.core.driftdetection.";
    private static final MethodHandle INPUT = method("ChangeDetector", "input", void.class, double.class);
    private static final MethodHandle CHANGE = method("ChangeDetector", "getChange", boolean.class);
    private static final MethodHandle PREPARE = method("AbstractChangeDetector", "prepareForUse", void.class);
    private static final MethodHandle ADWIN_INPUT = method("ADWIN", "setInput", boolean.class, double.class);

    private Moa() {}

    /** A detector with its default settings: takes a loss, and says whether that raised an alarm. */
    static DoublePredicate detector(String name) {
        try {
            Object detector = create(name);
            PREPARE.invokeExact(detector);
            return loss -> {
                try {
                    INPUT.invokeExact(detector, loss);
                    return (boolean) CHANGE.invokeExact(detector);
                } catch (Throwable e) {
                    throw new IllegalStateException(e);
                }
            };
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    static Object create(String name) throws ReflectiveOperationException {
        return Class.forName(PACKAGE + name).getConstructor().newInstance();
    }

    /** One update of a bare {@code ADWIN}. */
    static boolean update(Object adwin, double loss) throws Throwable {
        return (boolean) ADWIN_INPUT.invokeExact(adwin, loss);
    }

    private static MethodHandle method(String type, String name, Class<?> result, Class<?>... parameters) {
        try {
            MethodHandle handle = MethodHandles.publicLookup()
                    .findVirtual(Class.forName(PACKAGE + type), name, MethodType.methodType(result, parameters));
            return handle.asType(handle.type().changeParameterType(0, Object.class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("MOA is missing; run with -Pbenchmark", e);
        }
    }
}
