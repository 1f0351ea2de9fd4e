package muslin;

import muslin.cluster.Topology;
import muslin.fabric.LinkRate;

/** What a fabric is made of. */
public record FabricOptions(Topology topology, LinkRate linkRate, String deviceName) {
    public FabricOptions {
        // libibumad keeps 20 bytes of a name, and the name becomes a path.
        if (!deviceName.matches("[A-Za-z0-9][A-Za-z0-9_.-]{0,17}")) {
            throw new IllegalArgumentException(
                    "'" + deviceName + "' is not a device name: use up to 18 letters, digits and _ . -");
        }
    }
}
