package muslin.cluster;

import muslin.fabric.LinkRate;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster is made of.
 *
 * @param linkRate for every link; null leaves each the rate that the topology gives it
 * @param managed whether the built-in subnet manager runs
 */
public record ClusterOptions(
        FabricKind kind,
        Topology topology,
        @Nullable LinkRate linkRate,
        String deviceName,
        boolean managed,
        long seed) {
    public static final String DEFAULT_DEVICE_NAME = "muslin0";
    public static final long DEFAULT_SEED = 1;

    public ClusterOptions {
        checkDeviceName(deviceName);
    }

    public static ClusterOptions of(Topology topology) {
        return new ClusterOptions(FabricKind.INFINIBAND, topology, null, DEFAULT_DEVICE_NAME, true, DEFAULT_SEED);
    }

    /** libibumad keeps 20 bytes of a name, and the name becomes a path. */
    public static String checkDeviceName(String name) {
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9_.-]{0,17}")) {
            throw new IllegalArgumentException(
                    "'" + name + "' is not a device name: use up to 18 letters, digits and _ . -");
        }
        return name;
    }

    public ClusterOptions withLinkRate(LinkRate rate) {
        return new ClusterOptions(kind, topology, rate, deviceName, managed, seed);
    }

    public ClusterOptions withKind(FabricKind other) {
        return new ClusterOptions(other, topology, linkRate, other.defaultDeviceName(), managed, seed);
    }

    public ClusterOptions withSeed(long other) {
        return new ClusterOptions(kind, topology, linkRate, deviceName, managed, other);
    }

    public ClusterOptions unmanaged() {
        return new ClusterOptions(kind, topology, linkRate, deviceName, false, seed);
    }
}
