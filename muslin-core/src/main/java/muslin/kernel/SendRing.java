package muslin.kernel;

import muslin.abi.Rxe;
import muslin.abi.Slot;
import muslin.abi.StructValue;
import muslin.transport.Operation;
import muslin.transport.ProtectionDomain;
import muslin.transport.QpConfig;
import muslin.transport.QpType;
import muslin.transport.SendRequest;
import muslin.transport.Status;

/** Reads the rxe provider's send requests. */
final class SendRing extends PostingRing<SendRequest> {
    private static final Slot ID = Rxe.SEND.slot("wr.wr_id");
    private static final Slot OPCODE = Rxe.SEND.slot("wr.opcode");
    private static final Slot FLAGS = Rxe.SEND.slot("wr.send_flags");
    private static final Slot IMMEDIATE = Rxe.SEND.slot("wr.ex.imm_data");
    private static final Slot REMOTE_ADDRESS = Rxe.SEND.slot("wr.wr.rdma.remote_addr");
    private static final Slot REMOTE_KEY = Rxe.SEND.slot("wr.wr.rdma.rkey");
    private static final Slot COMPARE_OR_ADD = Rxe.SEND.slot("wr.wr.atomic.compare_add");
    private static final Slot SWAP = Rxe.SEND.slot("wr.wr.atomic.swap");
    private static final Slot ATOMIC_KEY = Rxe.SEND.slot("wr.wr.atomic.rkey");
    private static final Slot REMOTE_QPN = Rxe.SEND.slot("wr.wr.ud.remote_qpn");
    private static final Slot REMOTE_QKEY = Rxe.SEND.slot("wr.wr.ud.remote_qkey");
    private static final Slot ADDRESS_HANDLE = Rxe.SEND.slot("wr.wr.ud.ah_num");
    private static final Slot INLINE_BYTES = Rxe.SEND.slot("dma.length");
    private static final Slot ENTRIES = Rxe.SEND.slot("dma.num_sge");

    private static final int FENCED = 1;
    private static final int SIGNALLED = 2;
    private static final int SOLICITED = 4;
    private static final int INLINE = 8;

    private static final int ATOMIC_WRITE = 15;
    private static final Operation[] OPERATIONS = {
        Operation.WRITE,
        Operation.WRITE_IMMEDIATE,
        Operation.SEND,
        Operation.SEND_IMMEDIATE,
        Operation.READ,
        Operation.COMPARE_SWAP,
        Operation.FETCH_ADD,
        Operation.LOCAL_INVALIDATE,
        Operation.BIND_WINDOW,
        Operation.SEND_INVALIDATE,
        Operation.UNKNOWN
    };

    private final int maxInlineBytes;
    private final boolean datagrams;
    private final VerbsContext context;
    private final ProtectionDomain domain;

    SendRing(
            Ring ring,
            CqObject completions,
            QpConfig.Capacity capacity,
            QpType type,
            VerbsContext context,
            ProtectionDomain domain) {
        super(ring, completions, Rxe.SEND.bytes(), capacity.sendEntries());
        this.context = context;
        this.domain = domain;
        maxInlineBytes = capacity.inlineBytes();
        datagrams = type == QpType.UD;
    }

    @Override
    void parse(SendRequest into) {
        int flags = FLAGS.getInt(copy, 0);
        long opcode = OPCODE.get(copy, 0);
        Operation operation = opcode == ATOMIC_WRITE
                ? Operation.ATOMIC_WRITE
                : OPERATIONS[(int) Math.min(opcode, OPERATIONS.length - 1)];
        into.id = ID.get(copy, 0);
        into.operation = operation;
        into.fenced = (flags & FENCED) != 0;
        into.signalled = (flags & SIGNALLED) != 0;
        into.solicited = (flags & SOLICITED) != 0;
        boolean isKey = operation == Operation.LOCAL_INVALIDATE || operation == Operation.SEND_INVALIDATE;
        into.immediate = (int) (isKey ? IMMEDIATE.get(copy, 0) : IMMEDIATE.swapped(IMMEDIATE.get(copy, 0)));
        if (operation == Operation.BIND_WINDOW) {
            into.binding = binding(Rxe.SEND.from(copy, 0));
        }
        if (datagrams) {
            AhObject ah = context.find(AhObject.class, ADDRESS_HANDLE.getInt(copy, 0));
            into.route = ah != null && ah.domain.equals(domain) ? ah.route : null;
            into.remoteQpn = REMOTE_QPN.getInt(copy, 0);
            into.remoteQkey = REMOTE_QKEY.getInt(copy, 0);
        } else {
            boolean atomic = operation == Operation.COMPARE_SWAP || operation == Operation.FETCH_ADD;
            into.remoteAddress = REMOTE_ADDRESS.get(copy, 0);
            into.remoteKey = atomic ? ATOMIC_KEY.getInt(copy, 0) : REMOTE_KEY.getInt(copy, 0);
            into.compareOrAdd = COMPARE_OR_ADD.get(copy, 0);
            into.swap = SWAP.get(copy, 0);
        }
        long inlineBytes = INLINE_BYTES.get(copy, 0);
        long entries = ENTRIES.get(copy, 0);
        // The extended interface puts inline data in the slot without setting the flag.
        if ((flags & INLINE) == 0 && (entries > 0 || inlineBytes == 0)) {
            // The provider's total is not used: before version 64 it is wrong for a list.
            addEntries(into, entries);
        } else if (inlineBytes > Math.max(maxInlineBytes, Long.BYTES)) {
            into.refuseInline(Status.LOC_QP_OP_ERR, inlineBytes);
        } else {
            readInline(into.inline((int) inlineBytes), (int) inlineBytes);
        }
    }

    private static SendRequest.Binding binding(StructValue request) {
        return new SendRequest.Binding(
                request.getInt("wr.wr.mw.mw_rkey"),
                request.getInt("wr.wr.mw.rkey"),
                request.getInt("wr.wr.mw.mr_lkey"),
                request.get("wr.wr.mw.addr"),
                request.get("wr.wr.mw.length"),
                request.getInt("wr.wr.mw.access"));
    }
}
