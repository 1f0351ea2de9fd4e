package muslin.cluster;

import java.util.List;
import muslin.adapter.Adapter;
import muslin.wire.MadPort;

/** A machine of the cluster. Its number counts from 1, and it has a MAD layer for each port of its adapter. */
public record Host(int number, Adapter adapter, List<MadPort> mads) {
    public String name() {
        return adapter.name();
    }
}
