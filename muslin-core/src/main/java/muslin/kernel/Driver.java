package muslin.kernel;

import muslin.abi.StructValue;
import muslin.adapter.Adapter;
import muslin.adapter.AdapterPort;
import muslin.cluster.FabricKind;
import muslin.wire.MadPort;

/** How a kind of adapter shows itself to programs, where it differs from the InfiniBand one. */
interface Driver {
    Driver INFINIBAND = new Driver() {};

    static Driver of(FabricKind kind) {
        return switch (kind) {
            case INFINIBAND -> INFINIBAND;
            case OMNI_PATH -> new Hfi1Driver();
            case ROCE -> new RoceDriver();
        };
    }

    /** Adds to, replaces or removes the files of a device, whose directory ends in a slash. */
    default void amendDevice(Sysfs sysfs, String directory, Adapter adapter) {}

    /** The same for the files of a port. */
    default void amendPort(Sysfs sysfs, String directory, AdapterPort port) {}

    /** Changes the answer to a query of the device. */
    default void amendDevice(StructValue answer, Adapter adapter) {}

    /** Changes the answer to a query of a port. */
    default void amendPort(StructValue answer, AdapterPort port) {}

    default CmPort newCmPort(HostKernel kernel, RdmaCm host, AdapterPort port, MadPort mads) {
        return new SubnetCmPort(kernel, host, port, mads);
    }
}
