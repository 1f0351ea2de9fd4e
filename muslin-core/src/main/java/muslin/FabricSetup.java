package muslin;

import java.util.function.Consumer;
import muslin.cluster.Cluster;
import muslin.cluster.ClusterOptions;
import muslin.cluster.fault.Faults;
import muslin.cluster.roce.UdpPlan;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a cluster starts with.
 *
 * @param udp null unless the cluster is one host on the real network
 * @param tuning sets lanes, partitions and the like on the assembled cluster
 */
public record FabricSetup(
        ClusterOptions options, @Nullable UdpPlan udp, Consumer<Cluster> tuning, Consumer<Faults> faults) {
    /** Tunes the cluster and sets its first faults, before any time has passed. */
    public Faults applyTo(Cluster cluster) {
        tuning.accept(cluster);
        var all = new Faults(cluster);
        faults.accept(all);
        return all;
    }
}
