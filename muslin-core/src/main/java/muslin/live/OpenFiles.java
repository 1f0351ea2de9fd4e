package muslin.live;

import java.util.LinkedHashMap;
import java.util.Map;
import muslin.kernel.Machine;
import muslin.kernel.OpenFile;
import muslin.kernel.Wreck;
import org.jspecify.annotations.Nullable;

/** The files that programs hold, by the ids under which a forked child or a copied descriptor claims them. */
final class OpenFiles {
    /** A file and the number of descriptors that stand for it. */
    static final class Held {
        final int id;
        final OpenFile file;
        private int holders = 1;

        private Held(int id, OpenFile file) {
            this.id = id;
            this.file = file;
        }
    }

    private final Map<Integer, Held> byId = new LinkedHashMap<>();
    private int lastId;

    Held add(OpenFile file) {
        do {
            lastId++;
        } while (lastId == 0 || byId.containsKey(lastId));
        var held = new Held(lastId, file);
        byId.put(lastId, held);
        return held;
    }

    @Nullable
    Held retain(int id) {
        Held held = byId.get(id);
        if (held != null) {
            held.holders++;
        }
        return held;
    }

    void release(@Nullable Held held) {
        if (held != null && --held.holders == 0) {
            byId.remove(held.id);
            held.file.close();
        }
    }

    int size() {
        return byId.size();
    }

    /** The fabric is stopping: no program may be left polling for a completion. */
    void flushAll() {
        for (Held held : byId.values()) {
            if (held.file.backing() instanceof Machine.Area area) {
                Wreck.flush(area.memory());
            }
        }
    }
}
