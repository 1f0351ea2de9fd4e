package muslin.kernel;

import static muslin.kernel.KernelException.require;

import muslin.abi.Errno;
import muslin.abi.StructValue;
import muslin.abi.Uverbs;
import muslin.transport.Access;
import muslin.transport.MemoryRegion;
import muslin.transport.VerbsException;
import org.jspecify.annotations.Nullable;

/** A memory region. */
final class MrObject extends VerbsObject {
    /** Huge pages, and the range that verbs sets aside for flags that an adapter may ignore. */
    private static final int HINTS = 1 << 7 | 0x3FF0_0000;

    private static final int KNOWN_ACCESS = 0x7F;
    private static final int PAGE_MASK = 4095;

    private final MemoryRegion region;

    private MrObject(VerbsContext context, MemoryRegion region) {
        super(context, Kind.REGION);
        this.region = region;
    }

    static void create(VerbsContext context, UverbsCall call) throws KernelException, VerbsException {
        StructValue command = call.body(Uverbs.REGISTRATION);
        PdObject pd = context.get(PdObject.class, command.getInt("pd_handle"));
        long start = command.get("start");
        long length = command.get("length");
        long iova = command.get("hca_va");
        int rights = command.getInt("access_flags") & ~HINTS;
        require(((start ^ iova) & PAGE_MASK) == 0, Errno.EINVAL, "the address and the IOVA differ within a page");
        require((rights & ~KNOWN_ACCESS) == 0, Errno.EINVAL, "unknown access flags");
        require((rights & ~Access.ALL) == 0, Errno.EOPNOTSUPP, "the adapter lacks these access flags");
        require(length >= 0 && Long.compareUnsigned(start + length, start) >= 0, Errno.EINVAL, "the range wraps");
        require(pd.belongsTo(call.caller), Errno.EACCES, "the protection domain is another process's");
        require(
                call.caller.isMapped(start, length, (rights & Access.LOCAL_WRITE) != 0),
                Errno.EFAULT,
                "the range is not mapped with these rights");
        MrObject mr = context.create(
                Kind.REGION,
                () -> new MrObject(
                        context, context.kernel.transport().register(pd.domain, start, iova, length, rights)));
        int key = mr.region.key();
        call.replyCreated(
                mr,
                Uverbs.REGION
                        .blank()
                        .set("mr_handle", mr.handle)
                        .set("lkey", key)
                        .set("rkey", key),
                null);
    }

    @Override
    void destroy(@Nullable Caller caller) {
        context.kernel.transport().deregister(region);
    }
}
