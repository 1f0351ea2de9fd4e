package muslin.kernel;

import static muslin.kernel.KernelException.require;

import muslin.abi.Errno;
import muslin.abi.Rxe;
import muslin.abi.StructValue;
import muslin.abi.Uverbs;
import muslin.engine.Cause;
import muslin.engine.Journal;
import muslin.transport.AsyncEvent;
import muslin.transport.CompletionQueue;
import muslin.transport.Limits;
import muslin.transport.VerbsException;
import muslin.transport.WorkRequest;
import org.jspecify.annotations.Nullable;

/** A completion queue, and the channel that it notifies. */
final class CqObject extends VerbsObject implements CompletionQueue.Sink {
    /** All vectors are alike. Some programs pick one by their thread's number. */
    static final int VECTORS = 64;

    private static final class Channel extends EventFile {
        Channel(Machine machine) throws KernelException {
            super(machine);
        }
    }

    final CompletionQueue queue = new CompletionQueue(this);
    CompletionRing ring;
    private final long userHandle;
    private final @Nullable Channel channel;
    private final byte[] notification;
    private final EventFile.Source notifications = new EventFile.Source();
    private final EventFile.Source asyncEvents = new EventFile.Source();

    private CqObject(VerbsContext context, long userHandle, int entries, @Nullable Channel channel)
            throws KernelException {
        super(context, Kind.COMPLETION_QUEUE);
        this.userHandle = userHandle;
        this.channel = channel;
        notification =
                Uverbs.COMPLETION_EVENT.blank().set("cq_handle", userHandle).bytes();
        ring = new CompletionRing(context.rings.allocate(entries, Uverbs.COMPLETION.bytes()));
    }

    static void createChannel(VerbsContext context, UverbsCall call) throws KernelException {
        call.body(Uverbs.RESPONSE_ONLY);
        call.reply(Uverbs.CHANNEL.blank());
        call.caller.give(new Channel(context.kernel.machine), call.replyAddress());
    }

    static void create(VerbsContext context, UverbsCall call) throws KernelException, VerbsException {
        StructValue command = call.body(call.isExtended() ? Uverbs.EX_CQ_CREATION : Uverbs.CQ_CREATION);
        int entries = entries(command);
        int fd = command.getInt("comp_channel");
        Channel channel = call.caller.file(fd) instanceof Channel found ? found : null;
        require(!call.isExtended() || !command.isSet("flags"), Errno.EOPNOTSUPP, "the adapter lacks these CQ flags");
        require(command.get("comp_vector") < VECTORS, Errno.EINVAL, "no such completion vector");
        require(fd < 0 || channel != null, Errno.EBADF, "not a completion channel");
        CqObject cq = context.create(
                Kind.COMPLETION_QUEUE, () -> new CqObject(context, command.get("user_handle"), entries, channel));
        Ring shared = cq.ring.ring;
        call.replyCreated(
                cq,
                Uverbs.CQ.blank().set("cq_handle", cq.handle).set("cqe", shared.capacity()),
                shared.describe(Rxe.MAPPING.blank(), ""));
    }

    static void resize(VerbsContext context, UverbsCall call) throws KernelException {
        StructValue command = call.body(Uverbs.CQ_RESIZING);
        CqObject cq = context.get(CqObject.class, command.getInt("cq_handle"));
        cq.ring = new CompletionRing(context.rings.resize(
                cq.ring.ring,
                entries(command),
                resized -> call.reply(
                        Uverbs.CQ_SIZE.blank().set("cqe", resized.capacity()),
                        resized.describe(Rxe.MAPPING.blank(), ""))));
    }

    private static int entries(StructValue command) throws KernelException {
        long entries = command.get("cqe");
        require(entries >= 1 && entries <= Limits.COMPLETIONS, Errno.EINVAL, "a CQ cannot have that size");
        return (int) entries;
    }

    static void arm(VerbsContext context, UverbsCall call) throws KernelException {
        StructValue command = call.body(Uverbs.CQ_ARMING);
        context.get(CqObject.class, command.getInt("cq_handle")).queue.arm(command.isSet("solicited_only"));
    }

    @Override
    public boolean add(WorkRequest completed) {
        return ring.add(completed);
    }

    @Override
    public void notifyOwner() {
        if (channel != null) {
            channel.post(notification, notifications);
        }
    }

    @Override
    public void overrun() {
        context.kernel
                .engine
                .journal()
                .add(
                        Journal.Kind.ERROR,
                        context.adapter.name(),
                        0,
                        Cause.of(
                                "CQ %d overran: it holds %d completions, and none was polled to make room",
                                handle, ring.ring.capacity()));
        context.raise(AsyncEvent.CQ_ERR, userHandle, asyncEvents);
    }

    @Override
    void listIn(Inventory inventory, String device) {
        Ring shared = ring.ring;
        inventory
                .completionQueues()
                .add(new Inventory.Cq(
                        context.pid,
                        device,
                        handle,
                        shared.capacity(),
                        shared.distance(shared.consumer(), shared.producer()),
                        queue.isArmed(),
                        queue.hasOverrun()));
    }

    StructValue eventsRead() {
        return Uverbs.CQ_EVENTS
                .blank()
                .set("comp_events_reported", notifications.read)
                .set("async_events_reported", asyncEvents.read);
    }

    @Override
    void requireUnused() throws VerbsException {
        queue.requireUnused("completion queue");
    }

    @Override
    void destroy(@Nullable Caller caller) {
        if (channel != null) {
            channel.withdraw(notifications, caller);
        }
        context.asyncEvents.withdraw(asyncEvents, caller);
        context.rings.free(ring.ring);
    }
}
