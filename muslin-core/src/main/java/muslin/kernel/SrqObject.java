package muslin.kernel;

import static muslin.kernel.KernelException.require;

import muslin.abi.Errno;
import muslin.abi.Rxe;
import muslin.abi.Struct;
import muslin.abi.StructValue;
import muslin.abi.Uverbs;
import muslin.transport.Limits;
import muslin.transport.ProtectionDomain;
import muslin.transport.SharedReceiveQueue;
import muslin.transport.VerbsException;
import org.jspecify.annotations.Nullable;

/** A shared receive queue. */
final class SrqObject extends VerbsObject {
    private static final int RESIZE = 1;
    private static final int ARM = 2;

    final SharedReceiveQueue queue;
    private final ProtectionDomain domain;
    private final int maxEntries;
    private final EventFile.Source asyncEvents = new EventFile.Source();
    private Ring ring;

    private SrqObject(VerbsContext context, StructValue command) throws KernelException {
        super(context, Kind.SHARED_RECEIVE_QUEUE);
        domain = context.get(PdObject.class, command.getInt("pd_handle")).domain;
        require(command.get("max_sge") <= Limits.SCATTER_ENTRIES, Errno.EINVAL, "too many scatter entries");
        maxEntries = Math.max(1, command.getInt("max_sge"));
        ring = context.rings.allocate(depth(command), ReceiveRing.slotBytes(maxEntries));
        long userHandle = command.get("user_handle");
        queue = new SharedReceiveQueue(
                domain,
                new ReceiveRing(ring, null, maxEntries),
                event -> context.raise(event, userHandle, asyncEvents));
        domain.addUser();
    }

    private static int depth(StructValue command) throws KernelException {
        long depth = command.get("max_wr");
        require(depth >= 1 && depth <= Limits.QUEUE_DEPTH, Errno.EINVAL, "an SRQ cannot have that size");
        return (int) depth;
    }

    static void create(VerbsContext context, UverbsCall call) throws KernelException, VerbsException {
        boolean typed = call.command == Uverbs.CREATE_XSRQ;
        StructValue command = call.body(typed ? Uverbs.TYPED_SRQ_CREATION : Uverbs.SRQ_CREATION);
        require(!typed || !command.isSet("srq_type"), Errno.EOPNOTSUPP, "the adapter has only basic SRQs");
        SrqObject srq = context.create(Kind.SHARED_RECEIVE_QUEUE, () -> new SrqObject(context, command));
        call.replyCreated(
                srq,
                srq.withSizes(Uverbs.SRQ).set("srq_handle", srq.handle),
                srq.ring.describe(Rxe.SRQ_MAPPING.blank(), "mi."));
    }

    static void query(VerbsContext context, UverbsCall call) throws KernelException {
        SrqObject srq =
                context.get(SrqObject.class, call.body(Uverbs.SRQ_REFERENCE).getInt("srq_handle"));
        call.reply(srq.withSizes(Uverbs.SRQ_ATTRIBUTES).set("srq_limit", srq.queue.limit()));
    }

    private StructValue withSizes(Struct reply) {
        return reply.blank().set("max_wr", ring.capacity()).set("max_sge", maxEntries);
    }

    static void modify(VerbsContext context, UverbsCall call) throws KernelException {
        StructValue command = call.body(Uverbs.SRQ_MODIFICATION);
        SrqObject srq = context.get(SrqObject.class, command.getInt("srq_handle"));
        int mask = command.getInt("attr_mask");
        int depth = (mask & RESIZE) != 0 ? depth(command) : srq.ring.capacity();
        long limit = (mask & ARM) != 0 ? command.get("srq_limit") : srq.queue.limit();
        require(limit <= depth, Errno.EINVAL, "the limit is above the SRQ's size");
        if ((mask & RESIZE) != 0) {
            long replyAt = call.providerBody(Uverbs.SRQ_MODIFICATION, Rxe.SRQ_MODIFICATION)
                    .get("mmap_info_addr");
            srq.ring = context.rings.resize(srq.ring, depth, resized -> {
                byte[] mapping = resized.describe(Rxe.MAPPING.blank(), "").bytes();
                call.caller.copyOut(replyAt, mapping, mapping.length);
            });
            srq.queue.moveTo(new ReceiveRing(srq.ring, null, srq.maxEntries));
        }
        srq.queue.arm((int) limit);
    }

    StructValue eventsRead() {
        return Uverbs.EVENT_COUNT.blank().set("events_reported", asyncEvents.read);
    }

    @Override
    void requireUnused() throws VerbsException {
        queue.requireUnused("shared receive queue");
    }

    @Override
    void destroy(@Nullable Caller caller) {
        context.asyncEvents.withdraw(asyncEvents, caller);
        context.rings.free(ring);
        domain.removeUser();
    }
}
