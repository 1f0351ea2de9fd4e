package muslin.kernel;

import java.util.Arrays;
import muslin.abi.Slot;
import muslin.abi.Struct;
import muslin.abi.Uverbs;
import muslin.transport.Operation;
import muslin.transport.ReceiveRequest;
import muslin.transport.SendRequest;
import muslin.transport.Status;
import muslin.transport.WorkRequest;

/** Writes completions for the rxe provider to poll. */
final class CompletionRing {
    private static final Struct ENTRY = Uverbs.COMPLETION;
    private static final Slot ID = ENTRY.slot("wr_id");
    private static final Slot STATUS = ENTRY.slot("status");
    private static final Slot OPCODE = ENTRY.slot("opcode");
    private static final Slot LENGTH = ENTRY.slot("byte_len");
    private static final Slot IMMEDIATE = ENTRY.slot("ex.imm_data");
    private static final Slot QPN = ENTRY.slot("qp_num");
    private static final Slot SOURCE_QPN = ENTRY.slot("src_qp");
    private static final Slot FLAGS = ENTRY.slot("wc_flags");
    private static final Slot SOURCE_LID = ENTRY.slot("slid");
    private static final Slot SL = ENTRY.slot("sl");
    private static final Slot PATH_BITS = ENTRY.slot("dlid_path_bits");

    private static final int RECEIVED = 128;
    private static final int RECEIVED_BY_WRITE = 129;
    private static final int WITH_GRH = 1;
    private static final int WITH_IMMEDIATE = 2;
    private static final int WITH_INVALIDATION = 8;

    final Ring ring;
    private final byte[] entry = new byte[ENTRY.bytes()];
    private int producer;
    private int knownConsumer;
    private int serial;

    CompletionRing(Ring ring) {
        this.ring = ring;
        producer = ring.producer();
        knownConsumer = ring.consumer();
        serial = ring.producerSerial();
    }

    int nextSerial() {
        return serial + 1;
    }

    boolean add(WorkRequest completed) {
        begin(completed.id, completed.status, completed.qpn());
        LENGTH.set(entry, 0, completed.length);
        if (completed instanceof ReceiveRequest receive) {
            OPCODE.set(entry, 0, receive.byWrite ? RECEIVED_BY_WRITE : RECEIVED);
            FLAGS.set(
                    entry,
                    0,
                    (receive.hasGrh ? WITH_GRH : 0)
                            | (receive.hasImmediate ? WITH_IMMEDIATE : 0)
                            | (receive.invalidated ? WITH_INVALIDATION : 0));
            IMMEDIATE.set(entry, 0, receive.invalidated ? receive.immediate : IMMEDIATE.swapped(receive.immediate));
            SOURCE_QPN.set(entry, 0, receive.sourceQpn);
            SOURCE_LID.set(entry, 0, receive.sourceLid);
            SL.set(entry, 0, receive.sl);
            PATH_BITS.set(entry, 0, receive.pathBits);
        } else {
            OPCODE.set(entry, 0, opcodeOf(((SendRequest) completed).operation));
        }
        return publish();
    }

    boolean addFlushed(long id, int qpn) {
        begin(id, Status.WR_FLUSH_ERR, qpn);
        return publish();
    }

    private static int opcodeOf(Operation operation) {
        return switch (operation) {
            case SEND, SEND_IMMEDIATE, SEND_INVALIDATE, UNKNOWN -> 0;
            case WRITE, WRITE_IMMEDIATE -> 1;
            case READ -> 2;
            case COMPARE_SWAP -> 3;
            case FETCH_ADD -> 4;
            case BIND_WINDOW -> 5;
            case LOCAL_INVALIDATE -> 6;
            case ATOMIC_WRITE -> 9;
        };
    }

    private void begin(long id, Status status, int qpn) {
        Arrays.fill(entry, (byte) 0);
        ID.set(entry, 0, id);
        STATUS.set(entry, 0, status.code());
        QPN.set(entry, 0, qpn);
    }

    private boolean publish() {
        int next = ring.next(producer);
        if (next == knownConsumer) {
            knownConsumer = ring.consumer();
            if (next == knownConsumer) {
                return false;
            }
        }
        ring.write(producer, entry);
        producer = next;
        ring.publishProducer(next, ++serial);
        return true;
    }
}
