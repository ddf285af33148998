package dev.ville.certify;

import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.Sample;
import dev.ville.report.result.Audit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts one file's rows into a data set and into their groups, and accounts for each row that it leaves out. */
final class RowIntake {
    private final DataSet set;
    private final Map<String, Example> byId = new HashMap<>();
    private final Map<String, List<Example>> groups = new LinkedHashMap<>();

    /** Of each group, all the rows that were heard of, and those that were kept with a label that is not in doubt. */
    private final Map<String, Integer> heard = new HashMap<>();

    private final Map<String, Integer> sound = new HashMap<>();
    private long unlabelled;
    private long repeatedId;
    private long conflictingId;
    private long relabelled;

    RowIntake(DataSet set) {
        this.set = set;
    }

    /** Comes before the row is read, so that a rejected row is charged to its group. */
    void hear(String group) {
        heard.merge(group, 1, Integer::sum);
    }

    void unlabelled() {
        unlabelled++;
    }

    /** Rows of a group count once in all, so there a repeated id does no harm, and the id may itself be the group. */
    void add(
            String monitor,
            Sample sample,
            Map<String, Feature> features,
            String label,
            boolean contradicted,
            @Nullable String group) {
        String id = sample.id() == null || group != null
                ? null
                : monitor + '\0' + sample.clues().source() + '\0' + sample.id();
        Example first = id == null ? null : byId.get(id);
        if (first != null) {
            repeatedId++;
            conflictingId += first.label().equals(label) && set.holdsTheSame(first, features) ? 0 : 1;
            return;
        }
        Example row = set.add(features, sample.width(), label);
        relabelled += contradicted ? 1 : 0;
        if (id != null) {
            byId.put(id, row);
        }
        if (group != null) {
            groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(row);
            sound.merge(group, contradicted ? 0 : 1, Integer::sum);
        }
    }

    boolean sawUnlabelled() {
        return unlabelled > 0;
    }

    boolean sawGroup() {
        return !heard.isEmpty();
    }

    Set<String> groupNames() {
        return groups.keySet();
    }

    Labelled labelled(@Nullable String field, Map<String, Long> rejected) {
        long lost = unlabelled
                + conflictingId
                + rejected.values().stream().mapToLong(Long::longValue).sum();
        long all = set.examples().size() + lost;
        double holes = field == null ? (double) (lost + relabelled) / (double) all : groupHoles(all);
        return new Labelled(
                field,
                field == null ? Labelled.of(set.examples()).groups() : List.copyOf(groups.values()),
                new Audit.Intake(unlabelled, repeatedId, conflictingId, relabelled, rejected, holes));
    }

    /** A row whose group is unknown may be a whole group. */
    private double groupHoles(long rows) {
        long unplaced =
                rows - heard.values().stream().mapToLong(Integer::longValue).sum();
        double holes = heard.entrySet().stream()
                .mapToDouble(group -> 1 - (double) sound.getOrDefault(group.getKey(), 0) / group.getValue())
                .sum();
        return (holes + (double) unplaced) / (double) (heard.size() + unplaced);
    }
}
