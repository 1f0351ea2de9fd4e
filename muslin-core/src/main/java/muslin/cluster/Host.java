package muslin.cluster;

import java.util.ArrayList;
import java.util.List;
import muslin.adapter.Adapter;
import muslin.adapter.AdapterPort;
import muslin.wire.MadPort;

/** A machine of the cluster. Its number counts from 1. It grows while the cluster is assembled, and not afterwards. */
public record Host(int number, FabricKind kind, List<Adapter> adapters, List<String> deviceNames, List<MadPort> mads) {
    Host(int number, FabricKind kind) {
        this(number, kind, new ArrayList<>(1), new ArrayList<>(1), new ArrayList<>(1));
    }

    public String name() {
        return nameOf(number);
    }

    static String nameOf(int number) {
        return "node" + number;
    }

    /** The first adapter, which bears the host's name. */
    public Adapter adapter() {
        return adapters.getFirst();
    }

    /** The ports of all adapters, in the order of their MAD layers in {@link #mads}. */
    public List<AdapterPort> ports() {
        var ports = new ArrayList<AdapterPort>();
        for (Adapter adapter : adapters) {
            ports.addAll(adapter.endPorts());
        }
        return ports;
    }
}
