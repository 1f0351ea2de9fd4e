package muslin.kernel;

import java.util.ArrayDeque;
import java.util.function.IntSupplier;
import muslin.abi.Errno;
import muslin.mad.Messenger;
import muslin.wire.Mad;

/**
 * What waits to be read from a umad descriptor. Single MADs go onto the descriptor itself, so reading them takes no call.
 * Long messages, and whatever the descriptor may have no room for, wait here behind a signal, which the reader takes
 * before it calls.
 */
final class UmadInbox {
    /** A socket holds half as many again, even of the longest. */
    private static final int MAX_PASSED = 32;

    /** Room for the longest message twice. */
    static final long MAX_WAITING_BYTES = 2L * Messenger.MAX_MESSAGE_BYTES;

    private final Machine.Chute signal;
    private final IntSupplier headerBytes;
    private final int longestMad;
    private final ArrayDeque<byte[]> waiting = new ArrayDeque<>(2);

    /** Since the descriptor was last known to be empty. */
    private int passed;

    private long waitingBytes;

    UmadInbox(Machine.Chute signal, IntSupplier headerBytes, int longestMad) {
        this.signal = signal;
        this.headerBytes = headerBytes;
        this.longestMad = longestMad;
    }

    void post(byte[] record) {
        if (waiting.size() < EventFile.MAX_WAITING && waitingBytes < MAX_WAITING_BYTES) {
            waiting.add(record);
            waitingBytes += record.length;
            if (waiting.size() == 1) {
                passOn();
            }
        }
    }

    private void passOn() {
        for (;
                !waiting.isEmpty() && passed < MAX_PASSED && waiting.element().length <= singleBytes(waiting.element());
                passed++) {
            signal.pass(removeFirst());
        }
        if (!waiting.isEmpty()) {
            signal.raise();
        }
    }

    /** With its header. It goes by the message's own version, since an Omni-Path port takes InfiniBand's MADs too. */
    private int singleBytes(byte[] record) {
        int header = headerBytes.getAsInt();
        return header + (Mad.BASE_VERSION.get(record, header) == Mad.OMNI_PATH_VERSION ? longestMad : Mad.BYTES);
    }

    /** A long message that does not fit stays, and its first segment tells the program how much room to make. */
    long read(Caller caller, long address, long length) throws KernelException {
        byte[] next = waiting.peek();
        if (next == null) {
            throw new KernelException(Errno.EAGAIN, "nothing is waiting");
        }
        try {
            KernelException.require(
                    length >= Math.min(next.length, singleBytes(next)), Errno.EINVAL, "the buffer is too short");
            caller.copyOut(address, next, length < next.length ? singleBytes(next) : next.length);
            KernelException.require(length >= next.length, Errno.ENOSPC, "the message is longer than the buffer");
            return removeFirst().length;
        } finally {
            passed = 0;
            passOn();
        }
    }

    private byte[] removeFirst() {
        waitingBytes -= waiting.element().length;
        return waiting.remove();
    }
}
