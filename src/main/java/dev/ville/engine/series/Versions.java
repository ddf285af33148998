package dev.ville.engine.series;

import dev.ville.bounds.Shares;
import dev.ville.engine.holes.Holes;
import dev.ville.engine.holes.Unplaced;
import dev.ville.report.Alert;
import dev.ville.report.ComparisonReport;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import dev.ville.report.VersionReport;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The series of a monitor's versions under one loss. They split one δ: the epoch's j-th takes share(j, 10). */
public final class Versions {
    private record Item(String key, long place, WatchedSeries series, Unplaced charged, Sections stored) {}

    final Unplaced unplaced = new Unplaced();

    private final SeriesName whole;
    private final Entries entries;
    private final SeriesMaker maker;

    /** In the order in which they were first seen. */
    private final Map<String, Item> items = new LinkedHashMap<>(0);

    Versions(SeriesName whole, Entries entries, SeriesMaker maker) {
        this.whole = whole;
        this.entries = entries;
        this.maker = maker;
    }

    /** Starts a series. {@code place} is j, and no other version of the monitor ever has this {@code serial}. */
    public void open(String version, long serial, long place) {
        Item item = make(version, serial, place);
        entries.changed(item.key(), item.stored());
    }

    /** The same for one that is stored. */
    public void restore(String version, long serial, long place) {
        Item item = make(version, serial, place);
        var unused = entries.read(item.key(), in -> in.into(item.stored()));
    }

    private Item make(String version, long serial, long place) {
        WatchedSeries series = maker.start(whole.ofVersion(version), serial, Shares.share(place, 10));
        Unplaced charged = unplaced.copy();
        var item = new Item(
                Entries.VERSION + serial,
                place,
                series,
                charged,
                series.storeIn(new Sections()).with(Section.UNPLACED, charged));
        items.put(version, item);
        return item;
    }

    /** Ends a series, with its incidents. Its share of δ stays spent. */
    public void retire(String version, Instant now, String why) {
        Item item = items.remove(version);
        if (item != null) {
            item.series().closeIncidents(now, why);
            item.series().incidents.abandon(Alert.Kind.STALE, now, why);
            entries.delete(item.key());
        }
    }

    void retireAll(Instant now, String why) {
        List.copyOf(items.keySet()).forEach(version -> retire(version, now, why));
    }

    /** To read it; null if there is none. */
    public @Nullable WatchedSeries find(@Nullable String version) {
        Item item = version == null ? null : items.get(version);
        return item == null ? null : item.series();
    }

    /** The same, to change it. */
    public @Nullable WatchedSeries toChange(@Nullable String version) {
        Item item = version == null ? null : items.get(version);
        if (item != null) {
            entries.changed(item.key(), item.stored());
        }
        return item == null ? null : item.series();
    }

    /** The same, once it has the unplaced holes that age in this way. */
    @Nullable
    WatchedSeries charged(@Nullable String version, Holes.Ageing ageing) {
        Item item = version == null ? null : items.get(version);
        if (item != null) {
            item.charged().charge(unplaced, ageing, item.series().holes);
        }
        return toChange(version);
    }

    /** Takes a hole that may be of any version. */
    void addUnplaced(Holes.Ageing ageing) {
        if (!items.isEmpty()) {
            unplaced.add(ageing);
        }
    }

    /** How many of those have come since the version's last prediction or sample. */
    long uncharged(String version) {
        Item item = items.get(version);
        return item == null ? 0 : unplaced.total() - item.charged().total();
    }

    void changeAll(Consumer<WatchedSeries> change) {
        items.keySet().forEach(version -> change.accept(Objects.requireNonNull(toChange(version))));
    }

    /** Each is set against the one before it, and against the {@code current} ones. None that is {@code distrusted} is better. */
    List<SeriesStatus> statuses(Set<String> current, Set<String> distrusted) {
        List<Item> all = List.copyOf(items.values());
        List<SeriesStatus> alone =
                all.stream().map(item -> item.series().status()).toList();
        double[] uppers = IntStream.range(0, all.size())
                .mapToDouble(i -> distrusted.contains(
                                Objects.requireNonNull(alone.get(i).name().version()))
                        ? Double.POSITIVE_INFINITY
                        : all.get(i)
                                .series()
                                .upperWithHoles(alone.get(i).bound().series().upper()))
                .toArray();
        int[] rivals = IntStream.range(0, all.size())
                .filter(i -> current.contains(alone.get(i).name().version()))
                .toArray();
        return IntStream.range(0, all.size())
                .mapToObj(own -> alone.get(own)
                        .compared(new VersionReport(
                                all.get(own).place(),
                                IntStream.concat(IntStream.of(own - 1), IntStream.of(rivals))
                                        .filter(other -> other >= 0 && other != own)
                                        .distinct()
                                        .sorted()
                                        .mapToObj(other ->
                                                against(alone.get(own), uppers[own], alone.get(other), uppers[other]))
                                        .toList())))
                .toList();
    }

    private static VersionReport.Rival against(
            SeriesStatus own, double ownUpper, SeriesStatus other, double otherUpper) {
        ComparisonReport.Verdict verdict = ComparisonReport.Verdict.UNDECIDED;
        if (ownUpper < other.bound().series().lower()) {
            verdict = ComparisonReport.Verdict.BETTER;
        } else if (otherUpper < own.bound().series().lower()) {
            verdict = ComparisonReport.Verdict.WORSE;
        }
        return new VersionReport.Rival(Objects.requireNonNull(other.name().version()), verdict);
    }
}
