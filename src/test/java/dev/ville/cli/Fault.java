package dev.ville.cli;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** The kinds of fault, and the order in which a round strikes with them. {@link FaultStrikes} has what each does. */
enum Fault {
    KILL_MONITOR(4),
    KILL_TRAINER(2),
    KILL_BROKER(3),
    WIPE_STATE(2),
    LOSE_OFFSETS(1),
    CORRUPT_POSTERIOR(3),
    CHANGE_CONFIGURATION(1),
    SCALE_OUT_AND_IN(1),
    BROKERS_AWAY(1),
    RIVAL_TRAINER(1),
    FREEZE_LEADER(4),
    ROLL_BROKERS(1),
    FREEZE_MONITOR(2),
    STARVE_MONITOR(2),
    REMAKE_TOPIC(5),
    APPLY(7),
    DELETE(7),
    FILL_MONITOR_DISK(1),
    FILL_BROKER_DISK(2);

    private static final Set<Fault> QUICK = EnumSet.range(KILL_MONITOR, CHANGE_CONFIGURATION);

    /** How often it comes in a deck of 50. Those that start several processes are the rare ones. */
    private final int weight;

    Fault(int weight) {
        this.weight = weight;
    }

    /**
     * Each kind comes once before any comes again, and from then on by its weight.
     *
     * @param count null for each kind once, and then the named ones keep their order
     * @param names the kinds, with commas between them; null for all, or without a count for the quick ones
     */
    static List<Fault> round(Integer count, String names, Random random) {
        List<Fault> kinds = names != null
                ? Stream.of(names.split(",")).map(Fault::valueOf).toList()
                : List.copyOf(count == null ? QUICK : EnumSet.allOf(Fault.class));
        if (count == null && names != null) {
            return kinds;
        }
        int length = count == null ? kinds.size() : count;
        List<Fault> round = new ArrayList<>();
        while (round.size() < length) {
            List<Fault> deck = new ArrayList<>();
            kinds.forEach(kind -> deck.addAll(Collections.nCopies(kind.weight - 1, kind)));
            Collections.shuffle(deck, random);
            deck.addAll(0, kinds);
            Collections.shuffle(round.isEmpty() ? deck.subList(0, kinds.size()) : deck, random);
            round.addAll(deck);
        }
        return round.subList(0, length);
    }
}
