package muslin.kernel;

import muslin.abi.Errno;
import muslin.abi.StructValue;
import muslin.fabric.EndPort;

/** {@code /dev/infiniband/issmN}: while it is open, the port says that a subnet manager runs there. */
final class IssmFile extends OpenFile {
    private final Machine.Signal signal;
    private final EndPort port;
    private final int minor;

    /** Linux would make a second opener wait, unless it asked not to. */
    IssmFile(Machine machine, EndPort port, int minor) throws KernelException {
        KernelException.require(!port.hostsManager(), Errno.EAGAIN, "a subnet manager already runs at this port");
        signal = machine.newSignal();
        this.port = port;
        this.minor = minor;
        port.hostManager(true);
    }

    @Override
    public Machine.Backing backing() {
        return signal;
    }

    @Override
    public void describe(StructValue traits) {
        traits.set("device", device(HostKernel.MAJOR, minor));
    }

    @Override
    public void close() {
        port.hostManager(false);
        super.close();
    }
}
