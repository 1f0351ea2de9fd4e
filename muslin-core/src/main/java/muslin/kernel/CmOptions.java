package muslin.kernel;

import static muslin.kernel.KernelException.require;

import muslin.abi.Errno;
import muslin.abi.Slot;
import muslin.abi.StructValue;
import muslin.abi.Ucma;
import muslin.cm.IpEndpoint;
import muslin.cm.Path;
import org.jspecify.annotations.Nullable;

/** What {@code rdma_set_option} has set on an id. */
final class CmOptions {
    private static final int MAX_BYTES = 4096;

    /** A path for MADs and data, in both directions. */
    private static final int PRIMARY_PATH = 0x2B;

    int typeOfService;
    boolean reusesAddress;

    @Nullable
    Integer ackTimeout;

    private @Nullable Boolean oneFamily;

    /** Unless told otherwise, an IPv6 id takes IPv4 too. */
    boolean isForOneFamily(IpEndpoint address) {
        return oneFamily != null ? oneFamily : !address.v6();
    }

    void set(CmId id, Caller caller, StructValue command) throws KernelException {
        require(command.get("optlen") <= MAX_BYTES, Errno.EINVAL, "the option is too long");
        byte[] value = caller.copyIn(command.get("optval"), command.getInt("optlen"));
        int name = command.getInt("optname");
        if (command.get("level") == Ucma.Option.IB && name == Ucma.Option.IB_PATH) {
            id.usePath(primaryPath(value));
            return;
        }
        require(command.get("level") == Ucma.Option.ID, Errno.ENOSYS, "no such option");
        switch (name) {
            case Ucma.Option.ID_TOS -> typeOfService = number(value, Byte.BYTES);
            case Ucma.Option.ID_REUSEADDR -> {
                boolean reuses = number(value, Integer.BYTES) != 0;
                require(
                        id.isIn(CmId.State.IDLE) || (reuses && !id.isIn(CmId.State.LISTENING)),
                        Errno.EINVAL,
                        "too late for this option");
                reusesAddress = reuses;
            }
            case Ucma.Option.ID_AFONLY -> {
                boolean only = number(value, Integer.BYTES) != 0;
                require(
                        id.isIn(CmId.State.IDLE) || id.isIn(CmId.State.BOUND),
                        Errno.EINVAL,
                        "too late for this option");
                oneFamily = only;
            }
            case Ucma.Option.ID_ACK_TIMEOUT -> {
                require(id.connected, Errno.EINVAL, "datagrams are not acknowledged");
                ackTimeout = number(value, Byte.BYTES);
            }
            default -> throw new KernelException(Errno.ENOSYS, "no such option");
        }
    }

    private static int number(byte[] value, int bytes) throws KernelException {
        require(value.length == bytes, Errno.EINVAL, "the option has another size");
        return new Slot(0, bytes).getInt(value, 0);
    }

    private static Path primaryPath(byte[] value) throws KernelException {
        int entryBytes = Ucma.PATH_OPTION.bytes();
        for (int at = 0; value.length % entryBytes == 0 && at < value.length; at += entryBytes) {
            if (Ucma.PATH_OPTION.from(value, at).get("flags") == PRIMARY_PATH) {
                return Path.ofPathRecord(
                        value, at + Ucma.PATH_OPTION.slot("path_rec").offset());
            }
        }
        throw new KernelException(Errno.EINVAL, "no primary path");
    }
}
