package dev.ville.engine.series;

import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Named things of one kind in their order of arrival, each stored as an entry of its own. One that is handed out to be
 * changed is saved with that record, and the others are not.
 */
final class Shelf<T> implements Stored {
    interface Maker<T> {
        /** Makes the thing, and adds what it stores to its entry. */
        T make(String name, int place, Sections entry);
    }

    private final class Item implements Stored {
        final String name;
        final String key = kind + items.size();
        final Sections sections = new Sections();
        final T thing;

        Item(String name) {
            this.name = name;
            thing = maker.make(name, items.size(), sections);
        }

        @Override
        public void save(StateWriter out) {
            sections.save(out.section(Section.NAME, to -> to.text(name)));
        }

        @Override
        public void load(StateReader in) {
            sections.load(in);
        }
    }

    private final Entries entries;
    private final String kind;
    private final Maker<T> maker;
    private final Map<String, Item> items = new LinkedHashMap<>();

    Shelf(Entries entries, String kind, Maker<T> maker) {
        this.entries = entries;
        this.kind = kind;
        this.maker = maker;
    }

    /** The thing of this name, new if there was none. */
    T toChange(String name) {
        Item item = item(name);
        entries.changed(item.key, item);
        return item.thing;
    }

    private Item item(String name) {
        Item item = items.get(name);
        if (item == null) {
            item = new Item(name);
            items.put(name, item);
        }
        return item;
    }

    /** To read it; null if there is none. */
    @Nullable
    T find(String name) {
        Item item = items.get(name);
        return item == null ? null : item.thing;
    }

    void changeAll(Consumer<T> change) {
        items.keySet().forEach(name -> change.accept(toChange(name)));
    }

    boolean hasRoomFor(String name, int most) {
        return items.size() < most || items.containsKey(name);
    }

    int size() {
        return items.size();
    }

    /** To read them. */
    void forEach(BiConsumer<String, T> reader) {
        items.forEach((name, item) -> reader.accept(name, item.thing));
    }

    /** To read them. */
    Stream<T> all() {
        return items.values().stream().map(item -> item.thing);
    }

    void clear() {
        items.values().forEach(item -> entries.delete(item.key));
        items.clear();
    }

    @Override
    public void save(StateWriter out) {
        out.whole(items.size());
    }

    @Override
    public void load(StateReader in) {
        int count = in.smallWhole();
        for (int place = 0; place < count; place++) {
            var unused = entries.read(
                    kind + place, entry -> entry.into(item(entry.section(Section.NAME, StateReader::text))));
        }
    }
}
