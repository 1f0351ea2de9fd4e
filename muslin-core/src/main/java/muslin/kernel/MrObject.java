package muslin.kernel;

import static muslin.kernel.KernelException.require;

import muslin.abi.Errno;
import muslin.abi.StructValue;
import muslin.abi.Uverbs;
import muslin.transport.Access;
import muslin.transport.HostMemory;
import muslin.transport.MemoryKeys;
import muslin.transport.MemoryRegion;
import muslin.transport.VerbsException;
import org.jspecify.annotations.Nullable;

/** A memory region. */
final class MrObject extends VerbsObject {
    /** Huge pages, and the range that verbs sets aside for flags that an adapter may ignore. */
    private static final int HINTS = 1 << 7 | 0x3FF0_0000;

    private static final int PAGE_MASK = 4095;

    private final MemoryRegion region;
    private final Runnable endCopies;

    private MrObject(VerbsContext context, MemoryRegion region, Runnable endCopies) {
        super(context, Kind.REGION);
        this.endCopies = endCopies;
        this.region = region;
    }

    static void create(VerbsContext context, UverbsCall call) throws KernelException, VerbsException {
        StructValue command = call.body(Uverbs.REGISTRATION);
        PdObject pd = context.get(PdObject.class, command.getInt("pd_handle"));
        long start = command.get("start");

        long iova = command.get("hca_va");
        int rights = command.getInt("access_flags") & ~HINTS;
        require(((start ^ iova) & PAGE_MASK) == 0, Errno.EINVAL, "the address and the IOVA differ within a page");
        boolean onDemand = (rights & Access.ON_DEMAND) != 0;
        // An implicit region is the whole address space.
        long length = onDemand && start == 0 && command.get("length") == -1 ? Long.MAX_VALUE : command.get("length");
        require(length >= 0 && Long.compareUnsigned(start + length, start) >= 0, Errno.EINVAL, "the range wraps");
        HostMemory memory = call.caller.memory();
        require(
                onDemand || memory.isMapped(start, length, (rights & (Access.LOCAL_WRITE | Access.BIND)) != 0),
                Errno.EFAULT,
                (rights & Access.LOCAL_WRITE) != 0
                        ? "part of the range is not mapped, or is read-only"
                        : "part of the range is not mapped");
        MemoryKeys keys = context.transport().keys();
        MrObject mr = context.create(
                Kind.REGION,
                () -> new MrObject(
                        context,
                        keys.register(pd.domain, memory, start, iova, length, rights),
                        call.caller.expectCopies(start, length, onDemand)));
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
    void listIn(Inventory inventory, String device) {
        inventory
                .regions()
                .add(new Inventory.Region(
                        context.pid,
                        device,
                        region.key(),
                        region.iova(),
                        region.length(),
                        Access.names(region.rights())));
    }

    @Override
    void requireUnused() throws VerbsException {
        region.requireUnused("region");
    }

    @Override
    void destroy(@Nullable Caller caller) {
        context.transport().keys().deregister(region);
        endCopies.run();
    }
}
