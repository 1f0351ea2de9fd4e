package muslin.kernel;

import static muslin.kernel.KernelException.require;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import muslin.abi.Errno;
import muslin.abi.Rxe;
import muslin.abi.StructValue;
import muslin.abi.Uverbs;
import muslin.transport.MulticastGroups;
import muslin.transport.ProtectionDomain;
import muslin.transport.QpConfig;
import muslin.transport.QpSnapshot;
import muslin.transport.QpType;
import muslin.transport.QueuePair;
import muslin.transport.VerbsException;
import org.jspecify.annotations.Nullable;

/** A queue pair and its two rings. */
final class QpObject extends VerbsObject {
    private static final int TYPE_RC = 2;
    private static final int TYPE_UC = 3;
    private static final int TYPE_UD = 4;

    private final Ring sendRing;
    private final Ring receiveRing;
    private final QueuePair qp;
    private final CqObject sendCq;
    private final CqObject receiveCq;
    private final EventFile.Source asyncEvents = new EventFile.Source();
    private final List<Runnable> gateClosers = new ArrayList<>(1);

    private QpObject(VerbsContext context, StructValue command) throws KernelException, VerbsException {
        super(context, Kind.QUEUE_PAIR);
        QpType type = switch (command.getInt("qp_type")) {
            case TYPE_RC -> QpType.RC;
            case TYPE_UC -> QpType.UC;
            case TYPE_UD -> QpType.UD;
            default -> throw new KernelException(Errno.EOPNOTSUPP, "the adapter lacks this QP type");
        };
        SrqObject srq = command.isSet("is_srq") ? context.get(SrqObject.class, command.getInt("srq_handle")) : null;
        ProtectionDomain domain = context.get(PdObject.class, command.getInt("pd_handle")).domain;
        sendCq = context.get(CqObject.class, command.getInt("send_cq_handle"));
        receiveCq = context.get(CqObject.class, command.getInt("recv_cq_handle"));
        var asked = new QpConfig.Capacity(
                command.getInt("max_send_wr"),
                srq == null ? command.getInt("max_recv_wr") : 0,
                command.getInt("max_send_sge"),
                srq == null ? command.getInt("max_recv_sge") : 0,
                command.getInt("max_inline_data"));
        asked.check();
        // Scatter entries and inline data share their place in a slot.
        int inlineBytes = Math.max(asked.inlineBytes(), asked.sendEntries() * Rxe.SCATTER_ENTRY.bytes());
        sendRing = context.rings.allocate(asked.sends(), Rxe.SEND.bytes() + inlineBytes);
        try {
            receiveRing = context.rings.allocate(asked.receives(), ReceiveRing.slotBytes(asked.receiveEntries()));
        } catch (KernelException full) {
            context.rings.free(sendRing);
            throw full;
        }
        var granted = new QpConfig.Capacity(
                sendRing.capacity(),
                srq == null ? receiveRing.capacity() : 0,
                asked.sendEntries(),
                asked.receiveEntries(),
                inlineBytes);
        long userHandle = command.get("user_handle");
        qp = context.transport()
                .createQp(new QpConfig(
                        type,
                        domain,
                        granted,
                        command.isSet("sq_sig_all"),
                        new SendRing(sendRing, sendCq, granted, type, context, domain),
                        sendCq.queue,
                        srq == null ? new ReceiveRing(receiveRing, receiveCq, granted.receiveEntries()) : srq.queue,
                        receiveCq.queue,
                        event -> context.raise(event, userHandle, asyncEvents)));
        if (type == QpType.UD) {
            context.datagramQueues.add(qp);
        }
        sendRing.label(qp.number(), sendCq.ring.ring);
        receiveRing.label(qp.number(), receiveCq.ring.ring);
    }

    static void create(VerbsContext context, UverbsCall call) throws KernelException, VerbsException {
        StructValue command = call.body(call.isExtended() ? Uverbs.EX_QP_CREATION : Uverbs.QP_CREATION);
        require(
                !call.isExtended() || !(command.isSet("comp_mask") || command.isSet("create_flags")),
                Errno.EOPNOTSUPP,
                "the adapter lacks these QP options");
        QpObject made = context.create(Kind.QUEUE_PAIR, () -> new QpObject(context, command));
        context.kernel.refusals.succeeded("ibv_create_qp", call.caller);
        StructValue reply = Uverbs.QP.blank().set("qp_handle", made.handle).set("qpn", made.qp.number());
        StructValue mappings = made.receiveRing.describe(Rxe.QP_MAPPINGS.blank(), "rq_mi.");
        call.replyCreated(
                made, QpCodec.withCapacity(reply, made.qp.capacity()), made.sendRing.describe(mappings, "sq_mi."));
    }

    static void modify(VerbsContext context, UverbsCall call) throws KernelException, VerbsException {
        StructValue command = call.body(Uverbs.QP_MODIFICATION);
        QpObject object = context.get(QpObject.class, command.getInt("qp_handle"));
        int mask = command.getInt("attr_mask");
        object.qp.modify(QpCodec.read(command, mask), mask);
        if (!object.qp.state().acceptsSends()) {
            object.closeGates();
        }
    }

    static void query(VerbsContext context, UverbsCall call) throws KernelException {
        QpObject object = context.get(QpObject.class, call.body(Uverbs.QP_QUERY).getInt("qp_handle"));
        call.reply(QpCodec.describe(object.qp));
    }

    /** A doorbell whose gate was closed. The requests are in the ring. */
    static void postSend(VerbsContext context, UverbsCall call) throws KernelException {
        StructValue command = call.body(Uverbs.SEND_POSTING);
        QpObject object = context.get(QpObject.class, command.getInt("qp_handle"));
        require(!command.isSet("wr_count"), Errno.EINVAL, "requests belong in the ring");
        if (!object.qp.state().acceptsSends()) {
            // The program is told that the post failed, so it must not be carried out later.
            object.qp.config().sendRing().clear();
            throw new KernelException(
                    Errno.EINVAL,
                    "QP %#x is in %s, and takes sends only from RTS on"
                            .formatted(object.qp.number(), object.qp.state()));
        }
        Runnable closer = call.caller.openGate(object.handle, object.qp);
        if (closer != null) {
            object.gateClosers.add(closer);
        }
        object.qp.doorbell();
    }

    static void changeGroups(VerbsContext context, UverbsCall call) throws KernelException, VerbsException {
        StructValue command = call.body(Uverbs.MEMBERSHIP);
        QueuePair qp = context.get(QpObject.class, command.getInt("qp_handle")).qp;
        ByteBuffer gid = command.array("gid");
        var group = new MulticastGroups.Group(gid.getLong(), gid.getLong(), command.getInt("mlid"));
        if (call.command == Uverbs.ATTACH_MCAST) {
            context.transport().groups().attach(qp, group);
        } else {
            context.transport().groups().detach(qp, group);
        }
    }

    @Override
    void requireUnused() throws VerbsException {
        if (qp.isInGroups()) {
            throw new VerbsException(VerbsException.Reason.BUSY, "the QP is still in a multicast group");
        }
    }

    @Override
    void listIn(Inventory inventory, String device) {
        inventory
                .queuePairs()
                .add(new Inventory.Qp(context.pid, device, sendCq.handle, receiveCq.handle, QpSnapshot.of(qp)));
    }

    private void closeGates() {
        gateClosers.forEach(Runnable::run);
        gateClosers.clear();
    }

    StructValue eventsRead() {
        return Uverbs.EVENT_COUNT.blank().set("events_reported", asyncEvents.read);
    }

    @Override
    void destroy(@Nullable Caller caller) {
        closeGates();
        context.datagramQueues.remove(qp);
        context.transport().destroy(qp);
        context.asyncEvents.withdraw(asyncEvents, caller);
        context.rings.free(sendRing);
        context.rings.free(receiveRing);
    }
}
