package dev.ville.cli;

/** Log settings for the command, which leave a program that uses Ville as a library to its own. */
final class Logs {
    private Logs() {}

    static void configure(boolean verbose) {
        setUnlessGiven("defaultLogLevel", verbose ? "info" : "error");
        setUnlessGiven("log.dev.ville", "info");
        setUnlessGiven("showDateTime", "true");
        setUnlessGiven("dateTimeFormat", "yyyy-MM-dd'T'HH:mm:ssXXX");
        setUnlessGiven("showThreadName", Boolean.toString(verbose));
        setUnlessGiven("showLogName", Boolean.toString(verbose));
        // Its warnings may quote a request, and so a token.
        setUnlessGiven("log.org.eclipse.jetty", "error");
        if (!verbose) {
            // What these report on each attempt to connect, Ville says once.
            setUnlessGiven("log.org.apache.kafka.clients", "off");
            setUnlessGiven("log.org.apache.kafka.common", "off");
            // The embedded broker reports as errors the appends that a producer simply retries.
            setUnlessGiven("log.kafka.server.ReplicaManager", "off");
        }
    }

    private static void setUnlessGiven(String name, String value) {
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + name, value);
    }
}
