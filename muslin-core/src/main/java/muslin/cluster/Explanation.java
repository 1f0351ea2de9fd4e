package muslin.cluster;

import java.util.List;
import muslin.engine.Engine;
import muslin.engine.Journal;
import muslin.wire.Addressing;
import muslin.wire.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Something that went wrong, and why. It concerns a QP, or packets on their way to one, or neither.
 *
 * @param count how often it has happened; the figures in the cause are the latest
 * @param ageUs model time since it last did
 */
public record Explanation(
        String kind,
        String place,
        @Nullable Integer qpn,
        @Nullable Packets packets,
        String cause,
        long count,
        long ageUs,
        boolean routine) {
    /** Where the packets came from and were meant to go. The LIDs are 0 on a fabric that has none. */
    public record Packets(String from, String to, int fromLid, int toLid, int toQpn) {
        static Packets of(long flow, Addressing addressing) {
            int slid = Flow.slid(flow);
            int dlid = Flow.dlid(flow);
            return new Packets(
                    addressing.nameOf(slid),
                    addressing.nameOf(dlid),
                    addressing.shownLid(slid),
                    addressing.shownLid(dlid),
                    Flow.qpn(flow));
        }
    }

    /** Oldest first. With a host, only what happened there or to its packets. */
    public static List<Explanation> of(Cluster cluster, @Nullable Host host, boolean routineToo) {
        cluster.dma().flush();
        for (Host each : cluster.hosts()) {
            each.adapters().forEach(adapter -> adapter.transport().noteStalls());
        }

        return cluster.engine().journal().entries().stream()
                .filter(entry -> (routineToo || !entry.kind().routine) && (host == null || concerns(entry, host)))
                .map(entry -> of(cluster, entry))
                .toList();
    }

    public static Explanation of(Cluster cluster, Journal.Entry entry) {
        Addressing addressing =
                cluster.nodes().getFirst().endPorts().getFirst().address().addressing();
        return new Explanation(
                entry.kind().label,
                entry.place(),
                entry.qpn() == 0 ? null : entry.qpn(),
                entry.flow() == 0 ? null : Packets.of(entry.flow(), addressing),
                entry.cause().toString(),
                entry.count(),
                (cluster.engine().elapsedNs() - entry.lastNs()) / (Engine.MICROSECOND / Engine.NANOSECOND),
                entry.kind().routine);
    }

    private static boolean concerns(Journal.Entry entry, Host host) {
        String place = entry.place();
        return place.equals(host.name())
                || place.startsWith(host.name() + ":")
                || place.startsWith(host.name() + "/")
                || host.ports().stream()
                        .anyMatch(port -> entry.flow() != 0
                                && (port.address().owns(Flow.slid(entry.flow()))
                                        || port.address().owns(Flow.dlid(entry.flow()))));
    }

    /** One line. */
    @Override
    public String toString() {
        return "%s%s: %s%s%s: %s"
                .formatted(
                        place,
                        qpn == null ? "" : " QP %#x".formatted(qpn),
                        kind,
                        packets == null ? "" : " (%s to %s QP %#x)".formatted(packets.from, packets.to, packets.toQpn),
                        count == 1 ? "" : ", " + count + " times",
                        cause);
    }
}
