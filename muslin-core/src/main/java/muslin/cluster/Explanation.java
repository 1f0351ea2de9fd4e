package muslin.cluster;

import java.util.List;
import muslin.engine.Engine;
import muslin.engine.Journal;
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
    /** Where the packets came from and were meant to go. */
    public record Packets(int fromLid, int toLid, int toQpn) {}

    /** Oldest first. With a host, only what happened there or to its packets. */
    public static List<Explanation> of(Cluster cluster, @Nullable Host host, boolean routineToo) {
        cluster.dma().flush();
        for (Host each : cluster.hosts()) {
            each.adapters().forEach(adapter -> adapter.transport().noteStalls());
        }
        long nowPs = cluster.engine().nowPs();
        return cluster.engine().journal().entries().stream()
                .filter(entry -> (routineToo || !entry.kind().routine) && (host == null || concerns(entry, host)))
                .map(entry -> new Explanation(
                        entry.kind().label,
                        entry.place(),
                        entry.qpn() == 0 ? null : entry.qpn(),
                        entry.flow() == 0
                                ? null
                                : new Packets(Flow.slid(entry.flow()), Flow.dlid(entry.flow()), Flow.qpn(entry.flow())),
                        entry.cause().toString(),
                        entry.count(),
                        (nowPs - entry.lastPs()) / Engine.MICROSECOND,
                        entry.kind().routine))
                .toList();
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
                        packets == null
                                ? ""
                                : " (LID %d to LID %d QP %#x)".formatted(packets.fromLid, packets.toLid, packets.toQpn),
                        count == 1 ? "" : ", " + count + " times",
                        cause);
    }
}
