package muslin.adapter;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.fabric.Port;
import muslin.transport.QpType;
import muslin.transport.QueuePair;
import muslin.wire.Mtu;
import org.jspecify.annotations.Nullable;

/** Slows a port down when its packets have met congestion: each notice moves an SL up a table of gaps, and time moves it down. */
public final class Throttle {
    /**
     * How one SL reacts.
     *
     * @param timer between two steps down, in ticks. With 0 there are none
     * @param logThreshold a notice that leaves the index this high is logged. With 0 none is
     */
    public record Level(int timer, int increase, int logThreshold, int minimum) {
        public static final Level NONE = new Level(0, 0, 0, 0);
    }

    /** A notice that was logged. */
    public record Event(int qpn, int peerQpn, int sl, QpType service, int peerLid, long timePs) {}

    /** The logged events, oldest first. The count and the bit for each SL cover those since the last reading. */
    public record Log(List<Event> events, int count, int levels) {}

    public static final long TICK_PS = 1024 * Engine.NANOSECOND;
    public static final int LEVELS = 32;
    public static final int BLOCK_ENTRIES = 64;
    public static final int BLOCKS = 31;
    public static final int LOGGED_EVENTS = 96;

    private static final int MULTIPLIER_BITS = 14;
    /** With the longest headers, and both CRCs. */
    private static final int LARGEST_OVERHEAD_BYTES = 42;

    private final Engine engine;
    private final Port port;
    private final Level[] levels = new Level[LEVELS];
    private final int[] indices = new int[LEVELS];
    private final @Nullable Timer[] timers = new Timer[LEVELS];
    private final ArrayDeque<Event> events = new ArrayDeque<>(0);
    private char[] table = {0};
    private int limit;
    private int eventCount;
    private int eventLevels;

    Throttle(Engine engine, Port port) {
        this.engine = engine;
        this.port = port;
        Arrays.fill(levels, Level.NONE);
    }

    /** A table entry: the gap is the time of the largest packet, shifted right, times the multiplier. */
    public static int entry(int shift, int multiplier) {
        return shift << MULTIPLIER_BITS | multiplier;
    }

    /** The time stamps of the logs. */
    public static int ticks(long timePs) {
        return (int) Long.divideUnsigned(timePs, TICK_PS);
    }

    public static long largestPacketPs(Port port) {
        return port.rate().wireTimePs(Mtu.bytes(port.rules().mtuCode()) + LARGEST_OVERHEAD_BYTES);
    }

    public Level level(int sl) {
        return levels[sl];
    }

    public void setLevel(int sl, Level level) {
        levels[sl] = level;
        settle(sl);
    }

    public int index(int sl) {
        return indices[sl];
    }

    public int limit() {
        return limit;
    }

    public int entry(int index) {
        return index < table.length ? table[index] : 0;
    }

    /** Sets the entries from {@code first} on, and the highest index in use. False if either is beyond the table. */
    public boolean setTable(int first, int[] entries, int highest) {
        int end = first + entries.length;
        if (Math.max(end, highest + 1) > BLOCKS * BLOCK_ENTRIES) {
            return false;
        }
        table = Arrays.copyOf(table, Math.max(table.length, end));
        for (int i = 0; i < entries.length; i++) {
            table[first + i] = (char) entries[i];
        }
        limit = highest;
        for (int sl = 0; sl < LEVELS; sl++) {
            settle(sl);
        }
        return true;
    }

    void notice(int sl, QueuePair qp, int peerQpn, int peerLid) {
        Level level = levels[sl];
        indices[sl] += level.increase;
        settle(sl);
        if (level.logThreshold != 0 && indices[sl] >= level.logThreshold) {
            if (events.size() == LOGGED_EVENTS) {
                events.remove();
            }
            events.add(new Event(qp.number(), peerQpn, sl, qp.config().type(), peerLid, engine.nowPs()));
            eventCount++;
            eventLevels |= 1 << sl;
        }
    }

    /** Brings the SL's index within its bounds, and its timer and the port's gap in line with it. */
    private void settle(int sl) {
        Level level = levels[sl];
        int lowest = Math.min(level.minimum, limit);
        indices[sl] = Math.clamp(indices[sl], lowest, limit);
        if (indices[sl] > lowest && level.timer != 0 && !timer(sl).isRunning()) {
            timer(sl).start(level.timer * TICK_PS);
        }
        int highest = 0;
        for (int index : indices) {
            highest = Math.max(highest, index);
        }
        int entry = entry(highest);
        port.setGapPs((largestPacketPs(port) >> (entry >>> MULTIPLIER_BITS)) * (entry & ((1 << MULTIPLIER_BITS) - 1)));
    }

    private Timer timer(int sl) {
        Timer timer = timers[sl];
        if (timer == null) {
            timer = timers[sl] = new Timer(engine, () -> {
                indices[sl]--;
                settle(sl);
            });
        }
        return timer;
    }

    public Log readLog() {
        var log = new Log(List.copyOf(events), eventCount, eventLevels);
        eventCount = 0;
        eventLevels = 0;
        return log;
    }
}
