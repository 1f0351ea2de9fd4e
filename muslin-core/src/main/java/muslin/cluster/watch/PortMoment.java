package muslin.cluster.watch;

import muslin.cluster.Cluster;
import muslin.cluster.Places;
import muslin.cluster.PortSnapshot;
import muslin.fabric.Port;

/** A port's counters, with what it takes to turn two readings into rates. */
public record PortMoment(long modelNs, int dataUnitBytes, double waitUnitPs, String speed, PortSnapshot port) {
    /** The place's first port. */
    public static PortMoment of(Cluster cluster, String place) {
        Port port = new Places(cluster).ports(place).getFirst();
        return new PortMoment(
                cluster.engine().elapsedNs(),
                port.layer().dataUnitBytes(),
                port.layer().xmitWaitPs(port.rate()),
                port.rate().spelling(),
                PortSnapshot.of(port));
    }
}
