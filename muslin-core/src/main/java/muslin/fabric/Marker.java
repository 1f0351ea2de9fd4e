package muslin.fabric;

import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import muslin.wire.Bth;
import muslin.wire.Flow;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import org.jspecify.annotations.Nullable;

/** Sets FECN in packets that leave a switch by a congested port. It marks nothing until it has a threshold. */
public final class Marker {
    /**
     * When a port marks.
     *
     * @param threshold from 1, when a whole input buffer's worth waits for a lane, to 15, when a sixteenth does. 0 is never
     * @param packetBlocks smaller packets are not marked, in blocks of 64 bytes
     * @param markingRate the mean number of packets that are spared between two marks
     */
    public record Rule(int threshold, int packetBlocks, int markingRate) {
        public static final Rule NEVER = new Rule(0, 0, 0);
        public static final int MAX_THRESHOLD = 15;
    }

    /** A packet that was marked. */
    public record Event(int slid, int dlid, int sl, int channel, long timePs) {}

    /** The latest marks, oldest first. The count and the ports cover those since the last reading. */
    public record Log(List<Event> events, long count, BitSet ports) {}

    public static final int LOGGED_EVENTS = 15;

    private final @Nullable Rule[] ownRules;
    private final long[] loggedFlows = new long[LOGGED_EVENTS];
    private final int[] loggedLevels = new int[LOGGED_EVENTS];
    private final int[] loggedChannels = new int[LOGGED_EVENTS];
    private final long[] loggedPs = new long[LOGGED_EVENTS];
    private final BitSet markedPorts = new BitSet();
    private SplittableRandom random;
    private Rule rule = Rule.NEVER;
    private BitSet victims = new BitSet();
    private long marks;
    private long marksAtReading;

    Marker(int portCount, long guid) {
        ownRules = new Rule[portCount + 1];
        random = new SplittableRandom(guid);
    }

    public void seed(long seed) {
        random = new SplittableRandom(random.nextLong() ^ seed);
    }

    /** For the ports that have none of their own. */
    public Rule rule() {
        return rule;
    }

    public void setRule(Rule common) {
        rule = common;
    }

    public @Nullable Rule ownRule(int port) {
        return ownRules[port];
    }

    public void setOwnRule(int port, @Nullable Rule own) {
        ownRules[port] = own;
    }

    /** The ports that mark even when they only wait for credits: those at whose far end nothing else would. */
    public BitSet victimMask() {
        return (BitSet) victims.clone();
    }

    public void setVictimMask(BitSet ports) {
        victims = (BitSet) ports.clone();
    }

    /** The packet is leaving, and so many blocks wait behind it. */
    void consider(Port port, int vl, Packet packet, int waitingBlocks, long nowPs) {
        Rule own = ownRules[port.number()];
        Rule applied = own != null ? own : rule;
        boolean congested = applied.threshold != 0
                && waitingBlocks * (Rule.MAX_THRESHOLD + 1)
                        >= Credits.BUFFER_BLOCKS * (Rule.MAX_THRESHOLD + 1 - applied.threshold);
        if (!congested || vl == Lrh.MANAGEMENT_VL || Credits.blocksFor(packet) < applied.packetBlocks) {
            return;
        }
        // A port whose peer's buffer is filling is not the cause, and its packets may be bound elsewhere.
        boolean isRoot =
                port.lane(vl).credits.inUse(nowPs) <= port.lane(vl).credits.capacity() / 2;
        if ((isRoot || victims.get(port.number())) && random.nextInt(applied.markingRate + 1) == 0) {
            Bth.FECN.set(packet.headers, packet.bthAt(), true);
            port.count(vl, PortCounter.MARKED_FECN);
            int slot = (int) (marks++ % LOGGED_EVENTS);
            loggedFlows[slot] = packet.flow();
            loggedLevels[slot] = packet.sl();
            loggedChannels[slot] = packet.channel;
            loggedPs[slot] = nowPs;
            markedPorts.set(port.number());
        }
    }

    public Log readLog() {
        List<Event> events = LongStream.range(Math.max(0, marks - LOGGED_EVENTS), marks)
                .mapToInt(mark -> (int) (mark % LOGGED_EVENTS))
                .mapToObj(slot -> new Event(
                        Flow.slid(loggedFlows[slot]),
                        Flow.dlid(loggedFlows[slot]),
                        loggedLevels[slot],
                        loggedChannels[slot],
                        loggedPs[slot]))
                .toList();
        var log = new Log(events, marks - marksAtReading, (BitSet) markedPorts.clone());
        marksAtReading = marks;
        markedPorts.clear();
        return log;
    }
}
