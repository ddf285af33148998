package dev.ville.bounds;

import java.io.IOException;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the library's public types promise their callers, one fact to a line. A compatible change only adds lines, so
 * whatever may not grow, such as an enum's constants, is a single line. At a release this writes the list anew:
 *
 * <pre>
 * java -cp target/classes:JSPECIFY_JAR src/test/java/dev/ville/bounds/Promises.java \
 *     > src/test/resources/bounds/released-api.txt
 * </pre>
 */
final class Promises {
    /** The JDK's own methods differ between its versions. */
    private static final Set<Class<?>> INHERITED_BY_ALL = Set.of(Object.class, Record.class, Enum.class);

    private final Class<?> type;
    private final SortedSet<String> lines = new TreeSet<>();

    private Promises(Class<?> type) {
        this.type = type;
    }

    public static void main(String[] arguments) throws Exception {
        ofLibrary().forEach(System.out::println);
    }

    static SortedSet<String> ofLibrary() throws IOException, URISyntaxException, ReflectiveOperationException {
        SortedSet<String> all = new TreeSet<>();
        try (Stream<Path> files = Files.list(
                Path.of(RiskSeries.class.getResource("RiskSeries.class").toURI())
                        .getParent())) {
            for (Path file : files.toList()) {
                String name = file.getFileName().toString().replace(".class", "");
                all.addAll(of(Class.forName(RiskSeries.class.getPackageName() + "." + name)));
            }
        }
        return all;
    }

    static SortedSet<String> of(Class<?> type) throws IllegalAccessException {
        var promises = new Promises(type);
        if (isVisible(type)) {
            promises.shape();
            promises.members();
        }
        return promises.lines;
    }

    private static boolean isVisible(Class<?> type) {
        return type == null || (isVisible(type.getModifiers()) && isVisible(type.getEnclosingClass()));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private void shape() {
        String kind = type.isEnum() ? "enum" : type.isRecord() ? "record" : type.isInterface() ? "interface" : "class";
        add("is a public " + kind
                + (type.getTypeParameters().length == 0 ? "" : " of " + names(type.getTypeParameters())));
        Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> !(parent instanceof Class<?> plain) || isVisible(plain))
                .filter(parent -> parent != Object.class)
                .forEach(parent -> add("is a subtype of " + parent.getTypeName()));
        if (type.isEnum()) {
            add("has exactly the constants "
                    + Stream.of(type.getEnumConstants())
                            .map(each -> ((Enum<?>) each).name())
                            .toList());
            return;
        }
        if (type.isSealed()) {
            add("permits exactly "
                    + Stream.of(type.getPermittedSubclasses())
                            .map(Class::getName)
                            .sorted()
                            .toList());
        } else if (!Modifier.isFinal(type.getModifiers())) {
            add("can be extended");
        }
        if (!Modifier.isFinal(type.getModifiers())) {
            add("has exactly the abstract methods "
                    + methods()
                            .filter(method -> Modifier.isAbstract(method.getModifiers()))
                            .map(Promises::call)
                            .sorted()
                            .toList());
        }
        if (type.isRecord()) {
            RecordComponent[] components = type.getRecordComponents();
            for (int i = 0; i < components.length; i++) {
                add("has as component " + (i + 1) + " " + components[i].getName());
            }
            // Its Javadoc warns that it grows.
            if (type != SeriesSettings.class) {
                add("has exactly " + components.length + " components");
            }
        }
    }

    private void members() throws IllegalAccessException {
        for (Field field : Stream.concat(Stream.of(type.getFields()), Stream.of(type.getDeclaredFields()))
                .toList()) {
            if (isVisible(field.getModifiers()) && !field.isEnumConstant()) {
                // The compiler copies these values into the caller's class.
                boolean inlined = Modifier.isStatic(field.getModifiers())
                        && Modifier.isFinal(field.getModifiers())
                        && (field.getType().isPrimitive() || field.getType() == String.class);
                add("has " + Modifier.toString(field.getModifiers()) + " "
                        + field.getGenericType().getTypeName() + " " + field.getName()
                        + (inlined && field.trySetAccessible() ? " = " + field.get(null) : ""));
            }
        }
        Stream.of(type.getDeclaredConstructors())
                .filter(constructor -> isVisible(constructor.getModifiers()))
                .forEach(constructor -> member(constructor, ""));
        methods().forEach(method -> {
            member(method, method.getGenericReturnType().getTypeName() + " ");
            if (!method.getReturnType().isPrimitive() && !isNullable(method.getAnnotatedReturnType())) {
                add("never returns null from " + call(method));
            }
            if (!Modifier.isFinal(type.getModifiers() | method.getModifiers()) && !type.isSealed() && !type.isEnum()) {
                add("lets subtypes override " + call(method));
            }
        });
    }

    private Stream<Method> methods() {
        return Stream.concat(Stream.of(type.getMethods()), Stream.of(type.getDeclaredMethods()))
                .distinct()
                .filter(method -> isVisible(method.getModifiers()) && !method.isSynthetic())
                .filter(method -> !INHERITED_BY_ALL.contains(method.getDeclaringClass()))
                .filter(method -> !List.of("equals(java.lang.Object)", "hashCode()", "toString()")
                        .contains(call(method)));
    }

    private void member(Executable member, String result) {
        int modifiers = member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED | Modifier.STATIC);
        Type[] thrown = member.getGenericExceptionTypes();
        add("has " + Modifier.toString(modifiers) + " " + result + call(member)
                + (thrown.length == 0 ? "" : " throws " + names(thrown)));
        if (member.isVarArgs()) {
            add("takes any number of last arguments in " + call(member));
        }
        AnnotatedType[] parameters = member.getAnnotatedParameterTypes();
        for (int i = 0; i < parameters.length; i++) {
            if (isNullable(parameters[i])) {
                add("takes null as argument " + (i + 1) + " of " + call(member));
            }
        }
    }

    private static boolean isNullable(AnnotatedType use) {
        return use.isAnnotationPresent(Nullable.class);
    }

    private static String call(Executable member) {
        return (member instanceof Method ? member.getName() : "new") + "(" + names(member.getGenericParameterTypes())
                + ")";
    }

    private static String names(Type[] types) {
        return Arrays.stream(types).map(Type::getTypeName).collect(Collectors.joining(", "));
    }

    private void add(String promise) {
        lines.add((type.getName() + " " + promise)
                .replace(RiskSeries.class.getPackageName() + ".", "")
                .replace("java.lang.", ""));
    }
}
