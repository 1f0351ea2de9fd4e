package muslin.kernel;

import muslin.abi.Rxe;
import muslin.abi.Slot;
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

    private static final Operation[] OPERATIONS = Operation.values();

    private final int maxInlineBytes;
    private final boolean datagrams;
    private final VerbsContext context;
    private final ProtectionDomain domain;

    SendRing(Ring ring, QpConfig.Capacity capacity, QpType type, VerbsContext context, ProtectionDomain domain) {
        super(ring, Rxe.SEND.bytes(), capacity.sendEntries());
        this.context = context;
        this.domain = domain;
        maxInlineBytes = capacity.inlineBytes();
        datagrams = type == QpType.UD;
    }

    @Override
    void parse(SendRequest into) {
        int flags = FLAGS.getInt(copy, 0);
        Operation operation = OPERATIONS[(int) Math.min(OPCODE.get(copy, 0), Operation.UNKNOWN.ordinal())];
        into.id = ID.get(copy, 0);
        into.operation = operation;
        into.fenced = (flags & FENCED) != 0;
        into.signalled = (flags & SIGNALLED) != 0;
        into.solicited = (flags & SOLICITED) != 0;
        into.immediate = (int) IMMEDIATE.swapped(IMMEDIATE.get(copy, 0));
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
        } else if (inlineBytes > maxInlineBytes || operation.fetches()) {
            into.refuse(Status.LOC_QP_OP_ERR);
        } else {
            readInline(into.inline((int) inlineBytes), (int) inlineBytes);
        }
    }
}
