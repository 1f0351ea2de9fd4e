package muslin.cluster;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import muslin.adapter.Adapter;
import muslin.adapter.AdapterPort;
import muslin.adapter.Throttle;
import muslin.fabric.Marker;
import muslin.fabric.Port;
import muslin.fabric.Switch;

/**
 * Congestion control for a whole cluster.
 *
 * @param level for every SL. A timer of 0 stands for one that suits each port's rate
 * @param table entries as {@link Throttle#entry(int, int)} makes them
 */
public record CongestionSettings(
        Marker.Rule marking, Victims victims, Throttle.Level level, List<Integer> table, boolean prescan) {
    /** Which switch ports mark even when they only wait for credits. */
    public enum Victims {
        NONE,
        /** Those that face adapters, where a slow host is the cause. */
        HOSTS,
        ALL
    }

    /** The index falls by one in the time of this many of the largest packets. */
    public static final int TIMER_PACKETS = 40;

    /** The gaps grow by an eighth of a packet at first, and in the end leave a sender 1/300 of its link. */
    public static final CongestionSettings DEFAULT = new CongestionSettings(
            new Marker.Rule(10, 8, 1),
            Victims.HOSTS,
            new Throttle.Level(0, 1, 0, 0),
            IntStream.range(0, 2 * Throttle.BLOCK_ENTRIES)
                    .mapToObj(index -> Throttle.entry(3, index + index * index / 7))
                    .toList(),
            false);

    public void applyTo(Cluster cluster) {
        for (Switch relay : cluster.switches()) {
            var mask = new BitSet();
            for (Port port : relay.ports()) {
                Port peer = port.peer();
                mask.set(
                        port.number(),
                        victims == Victims.ALL
                                || (victims == Victims.HOSTS && peer != null && peer.node() instanceof Adapter));
            }
            relay.marker().seed(cluster.options().seed());
            relay.marker().setRule(marking);
            relay.marker().setVictimMask(mask);
        }
        int[] entries = table.stream().mapToInt(Integer::intValue).toArray();
        for (Host host : cluster.hosts()) {
            host.ports().forEach(port -> applyTo(port, entries));
        }
    }

    private void applyTo(AdapterPort port, int[] entries) {
        port.receivePath().setPrescan(prescan);
        port.throttle().setTable(0, entries, entries.length - 1);
        int fitting = Math.clamp(TIMER_PACKETS * Throttle.largestPacketPs(port.link()) / Throttle.TICK_PS, 1, 0xFFFF);
        var own = new Throttle.Level(
                level.timer() == 0 ? fitting : level.timer(), level.increase(), level.logThreshold(), level.minimum());
        for (int sl = 0; sl < Throttle.LEVELS; sl++) {
            port.throttle().setLevel(sl, own);
        }
    }
}
