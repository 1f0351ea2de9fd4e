package muslin.api;

import java.nio.file.Path;
import muslin.cluster.Cluster;
import muslin.cluster.ClusterOptions;
import muslin.cluster.CongestionSettings;
import muslin.cluster.FabricKind;
import muslin.cluster.Topology;
import muslin.cluster.TopologySpec;
import muslin.cluster.files.Draft;
import muslin.cluster.files.NetFile;
import muslin.engine.Engine;
import muslin.fabric.LinkRate;
import muslin.live.LiveFabric;
import muslin.text.Nearest;
import muslin.text.UserFiles;
import org.jspecify.annotations.Nullable;

/** Describes a fabric. The values are those of the command line's options of the same names. */
public final class MuslinBuilder {
    private Topology topology = TopologySpec.parse("star:4");
    private FabricKind kind = FabricKind.INFINIBAND;
    private @Nullable LinkRate linkRate;
    private @Nullable String deviceName;
    private long seed = ClusterOptions.DEFAULT_SEED;
    private boolean managed = true;
    private boolean congestionControl;

    MuslinBuilder() {}

    /** A generated topology, such as {@code fat-tree:radix=4,levels=3}. The default is {@code star:4}. */
    public MuslinBuilder topology(String spec) {
        topology = TopologySpec.parse(spec);
        return this;
    }

    /** The topology in {@code ibnetdiscover}'s output or an ibsim net file. Warnings go to the system logger. */
    public MuslinBuilder topology(Path file) {
        topology = NetFile.parse(
                file,
                UserFiles.readText(file, Draft.MAX_BYTES),
                warning -> System.getLogger("muslin").log(System.Logger.Level.WARNING, warning));
        return this;
    }

    /** {@code infiniband}, which is the default, {@code omni-path} or {@code roce}. */
    public MuslinBuilder kind(String name) {
        kind = Nearest.constant("a kind of fabric", name, FabricKind.class);
        return this;
    }

    /** For every link, such as {@code 4xEDR} or {@code 100G}. */
    public MuslinBuilder linkSpeed(String speed) {
        linkRate = LinkRate.parse(speed);
        return this;
    }

    /** What native programs see each host's adapter as. */
    public MuslinBuilder deviceName(String name) {
        deviceName = ClusterOptions.checkDeviceName(name);
        return this;
    }

    /** What random choices follow. The default is 1. */
    public MuslinBuilder seed(long value) {
        seed = value;
        return this;
    }

    /** Leaves the ports in Init, for a subnet manager that is started as a native program. */
    public MuslinBuilder withoutSubnetManager() {
        managed = false;
        return this;
    }

    /** Switches congestion control on, with its default settings. */
    public MuslinBuilder withCongestionControl() {
        congestionControl = true;
        return this;
    }

    /**
     * Starts the fabric in virtual time, which passes only while the caller waits. One thread that makes the same
     * calls with the same seed gets the same run. It needs no native code and runs on any system.
     */
    public Muslin virtual() {
        Cluster cluster = assemble(0);
        return new Muslin(new VirtualModel(cluster), seed);
    }

    /**
     * Starts the fabric against the wall clock, with threads of its own. Native programs can join it. It needs Linux,
     * and the JVM warns unless it has {@code --enable-native-access}.
     */
    public Muslin live() {
        if (!System.getProperty("os.name").equals("Linux")) {
            throw new UnsupportedOperationException("a live fabric needs Linux; one in virtual time does not");
        }
        return new Muslin(new LiveModel(assemble(LiveFabric.COPY_HOLD_PS)), seed);
    }

    private Cluster assemble(long copyHoldPs) {
        String device = deviceName != null ? deviceName : kind.defaultDeviceName();
        var cluster = new Cluster(
                new Engine(), new ClusterOptions(kind, topology, linkRate, device, managed, seed), copyHoldPs);
        if (congestionControl) {
            CongestionSettings.DEFAULT.applyTo(cluster);
        }
        return cluster;
    }
}
