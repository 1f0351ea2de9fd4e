package muslin.engine;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has gone wrong lately, and why. A repeat is counted, and the entries that are longest unseen make room. */
public final class Journal {
    /** A routine entry is one that correct programs on a sound fabric also cause. */
    public enum Kind {
        FAILED_COMPLETION("failed completion", false),
        REFUSED_VERB("refused verb", false),
        NAK("NAK", false),
        DROP("drop", false),
        TIMEOUT("timeout", false),
        STALL("stall", false),
        ERROR("error", false),
        FAULT("fault", false),
        ROUTINE_FLUSH("failed completion", true),
        ROUTINE_NAK("NAK", true),
        ROUTINE_DROP("drop", true),
        ROUTINE_REFUSAL("refused verb", true);

        public final String label;
        public final boolean routine;

        Kind(String label, boolean routine) {
            this.label = label;
            this.routine = routine;
        }
    }

    /** The latest of {@code count} like events. It concerns a QP, or the packets of a flow, or neither: those are 0. Its time is the engine's {@link Engine#elapsedNs}. */
    public record Entry(Kind kind, String place, int qpn, long flow, Cause cause, long count, long lastNs) {}

    /** Of routine entries, of the others, and of flows. */
    public static final int CAPACITY = 4096;

    private record Key(Kind kind, String place, int qpn, long flow, List<Object> pattern) {}

    private final Engine engine;
    private final LinkedHashMap<Key, Entry> notable = new LinkedHashMap<>();
    private final LinkedHashMap<Key, Entry> routine = new LinkedHashMap<>();
    private final LinkedHashMap<Long, Entry> setbacks = new LinkedHashMap<>();

    Journal(Engine engine) {
        this.engine = engine;
    }

    public void add(Kind kind, String place, int qpn, Cause cause) {
        add(kind, place, qpn, 0, cause);
    }

    /** A packet of the flow was dropped or refused. */
    public void addSetback(Kind kind, String place, long flow, Cause cause) {
        keep(setbacks, flow, add(kind, place, 0, flow, cause));
    }

    private Entry add(Kind kind, String place, int qpn, long flow, Cause cause) {
        LinkedHashMap<Key, Entry> entries = kind.routine ? routine : notable;
        var key = new Key(kind, place, qpn, flow, cause.pattern());
        Entry earlier = entries.get(key);
        var entry =
                new Entry(kind, place, qpn, flow, cause, earlier == null ? 1 : earlier.count + 1, engine.elapsedNs());
        keep(entries, key, entry);
        return entry;
    }

    private static <K> void keep(SequencedMap<K, Entry> entries, K key, Entry entry) {
        entries.putLast(key, entry);
        if (entries.size() > CAPACITY) {
            entries.pollFirstEntry();
        }
    }

    /** Makes routine the place's refusals of the call. */
    public void excuseRefusals(String place, String call) {
        for (Key key : List.copyOf(notable.keySet())) {
            if (key.kind == Kind.REFUSED_VERB && key.place.equals(place) && key.pattern.contains(call)) {
                add(Kind.ROUTINE_REFUSAL, place, 0, requireNonNull(notable.remove(key)).cause);
            }
        }
    }

    /** The flow's latest setback, unless that was longer ago than given. */
    public @Nullable Entry setback(long flow, long withinPs) {
        Entry entry = setbacks.get(flow);
        return entry == null || engine.elapsedNs() - entry.lastNs > Math.ceilDiv(withinPs, Engine.NANOSECOND)
                ? null
                : entry;
    }

    /** Oldest first. */
    public List<Entry> entries() {
        return Stream.concat(routine.values().stream(), notable.values().stream())
                .sorted(Comparator.comparingLong(Entry::lastNs))
                .toList();
    }

    public void clear() {
        notable.clear();
        routine.clear();
    }
}
