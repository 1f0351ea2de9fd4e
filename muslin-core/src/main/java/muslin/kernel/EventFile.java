package muslin.kernel;

import java.util.ArrayDeque;
import java.util.List;
import muslin.abi.Errno;
import org.jspecify.annotations.Nullable;

/** A file that is read one record at a time. The records wait here, so that it is known which have been read. */
class EventFile extends OpenFile {
    /** Far above what a program that reads at all leaves waiting. Later records are lost. */
    static final int MAX_WAITING = 1 << 18;

    /** Counts an object's records that were read: its destruction waits until that many are acknowledged. */
    static final class Source {
        int read;
        int waiting;

        /** Records from before the latest withdrawal are stale. */
        private int withdrawals;
    }

    @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
    private record Entry(byte[] bytes, @Nullable Source source, int withdrawals) {
        boolean isStale() {
            return source != null && withdrawals != source.withdrawals;
        }
    }

    private final Machine.Signal signal;
    private final ArrayDeque<Entry> entries = new ArrayDeque<>(2);
    /** How many entries are stale. The first never is. */
    private int stale;

    private boolean raised;
    private boolean closed;

    EventFile(Machine machine) throws KernelException {
        signal = machine.newSignal();
    }

    @Override
    public final Machine.Backing backing() {
        return signal;
    }

    final void post(byte[] bytes, @Nullable Source source) {
        if (closed || entries.size() - stale == MAX_WAITING) {
            return;
        }
        entries.add(new Entry(bytes, source, source == null ? 0 : source.withdrawals));
        if (source != null) {
            source.waiting++;
        }
        if (!raised) {
            raised = true;
            signal.raise();
        }
    }

    /** Drops the records of an object that is going away. Searching for each object's would hold up the whole fabric. */
    final void withdraw(Source source, @Nullable Caller caller) {
        if (source.waiting > 0) {
            source.withdrawals++;
            stale += closed ? 0 : source.waiting;
            source.waiting = 0;
            dropStale();
            if (caller != null) {
                lowerIfEmpty(caller);
            }
        }
    }

    private void dropStale() {
        if (stale > entries.size() / 2) {
            entries.removeIf(Entry::isStale);
            stale = 0;
        }
        for (; stale > 0 && entries.element().isStale(); stale--) {
            entries.remove();
        }
    }

    /** Hands an object's records over to another file, in their order. */
    final void moveEvents(Source source, EventFile target, Caller caller) {
        List<Entry> moving = entries.stream()
                .filter(entry -> source.equals(entry.source) && !entry.isStale())
                .toList();
        withdraw(source, caller);
        moving.forEach(entry -> target.post(entry.bytes, source));
    }

    @Override
    public long read(Caller caller, long address, long length) throws KernelException {
        Entry entry = entries.peek();
        KernelException.require(entry == null || length >= entry.bytes.length, Errno.EINVAL, "the buffer is too short");
        return take(caller, address, length);
    }

    /** Gives the caller as much of the next record as it has room for. */
    final long take(Caller caller, long address, long length) throws KernelException {
        try {
            Entry entry = entries.peek();
            if (entry == null) {
                throw new KernelException(Errno.EAGAIN, "nothing is waiting");
            }
            int bytes = (int) Math.min(length, entry.bytes.length);
            caller.copyOut(address, entry.bytes, bytes);
            entries.remove();
            dropStale();
            if (entry.source != null) {
                entry.source.waiting--;
                entry.source.read++;
            }
            return bytes;
        } finally {
            lowerIfEmpty(caller);
        }
    }

    private void lowerIfEmpty(Caller caller) {
        if (raised && entries.isEmpty() && caller.lower(this)) {
            raised = false;
        }
    }

    @Override
    public void close() {
        closed = true;
        entries.clear();
        stale = 0;
        super.close();
    }
}
