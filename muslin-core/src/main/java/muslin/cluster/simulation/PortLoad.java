package muslin.cluster.simulation;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import muslin.cluster.Cluster;
import muslin.engine.Counters;
import muslin.fabric.LinkRate;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.wire.Packet;

/**
 * What a port has sent in a run.
 *
 * @param busy the share of the link's full rate that its packets took
 * @param waiting the share of the time for which it had a packet and could not send it
 */
public record PortLoad(String port, String peer, long sentBytes, double busy, long xmitWait, double waiting) {
    private static final double FEMTOSECONDS_PER_PS = 1000;

    /** The cabled ports, in the order of the topology. */
    static List<Port> portsOf(Cluster cluster) {
        var ports = new ArrayList<Port>();
        for (Node node : cluster.nodes()) {
            for (Port port : node.ports()) {
                if (port.peer() != null) {
                    ports.add(port);
                }
            }
        }
        return ports;
    }

    static PortLoad of(Port port, long durationPs) {
        return new PortLoad(
                port.name(),
                requireNonNull(port.peer()).name(),
                sentBytes(port),
                share(busyPs(port), (double) durationPs),
                port.counters().get(PortCounter.XMIT_WAIT),
                share(waitingPs(port), (double) durationPs));
    }

    static double busyPs(Port port) {
        return sentBytes(port) * byteTimePs(port);
    }

    static double waitingPs(Port port) {
        return port.counters().get(PortCounter.XMIT_WAIT) * port.layer().xmitWaitPs(fullRate(port));
    }

    /** To four places. A packet counts when it begins to leave, so the parts can exceed the whole. */
    static double share(double part, double whole) {
        return whole == 0 ? 0 : Math.min(1, Math.rint(part / whole * 1e4) / 1e4);
    }

    public static long sentBytes(Port port) {
        Counters<PortCounter> counters = port.counters();
        return port.layer().dataUnitBytes() * counters.get(PortCounter.XMIT_DATA)
                + Packet.VCRC_BYTES * counters.get(PortCounter.XMIT_PACKETS);
    }

    private static double byteTimePs(Port port) {
        return fullRate(port).femtosecondsPerByte() / FEMTOSECONDS_PER_PS;
    }

    private static LinkRate fullRate(Port port) {
        return requireNonNull(port.link()).fullRate();
    }

    /** The few with the highest figures above 0, highest first. Equal ones keep their order. */
    static List<Port> top(List<Port> ports, int count, ToDoubleFunction<Port> figure) {
        var best = new ArrayList<Port>();
        double least = 0;
        for (Port port : ports) {
            double own = figure.applyAsDouble(port);
            if (own > least) {
                int at = best.size();
                while (at > 0 && figure.applyAsDouble(best.get(at - 1)) < own) {
                    at--;
                }
                best.add(at, port);
                if (best.size() > count) {
                    best.removeLast();
                }
                least = best.size() == count ? figure.applyAsDouble(best.getLast()) : 0;
            }
        }
        return best;
    }
}
