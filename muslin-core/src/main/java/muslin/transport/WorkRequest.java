package muslin.transport;

import muslin.engine.Cause;

/** The adapter's own copy of a posted request, which becomes its completion. Reused once it has been reported. */
public abstract sealed class WorkRequest implements Dma.Sequel permits SendRequest, ReceiveRequest {
    public long id;
    public Status status = Status.SUCCESS;

    /** The bytes asked for by a send request, or received by a receive. */
    public int length;

    /** Immediate data as a big-endian number, or the key to invalidate. */
    public int immediate;

    public boolean solicited;

    /** Why the status is not success. */
    Cause cause = Cause.NONE;

    final QueuePair qp;
    final ScatterList buffer;

    WorkRequest(QueuePair qp, ProtectionDomain domain) {
        this.qp = qp;
        buffer = new ScatterList(domain);
    }

    public final int qpn() {
        return qp.number();
    }

    /** Appends a scatter entry. A bad one is reported when the request's turn comes. */
    public final void addEntry(long address, long bytes, int key) {
        MemoryKeys keys = qp.transport.keys();
        if (!buffer.add(keys.local(key), address, bytes, neededAccess())) {
            refuse(Status.LOC_PROT_ERR, keys.explain(key, null, buffer.domain, address, bytes, neededAccess()));
        }
    }

    /** Marks the request as failed. The first cause stands. */
    public final void refuse(Status failure, Cause why) {
        if (status == Status.SUCCESS) {
            status = failure;
            cause = why;
        }
    }

    /** Why it has not succeeded. Only good while it is being reported. */
    public final Cause failure() {
        return status != Status.WR_FLUSH_ERR
                ? cause
                : Cause.of(
                        qp.errorCause() == null
                                ? "the program had moved the QP to Error"
                                : "an earlier failure had put the QP in Error");
    }

    /** What explanations call it. */
    abstract String label();

    abstract int neededAccess();

    void blank() {
        status = Status.SUCCESS;
        length = 0;
        solicited = false;
        buffer.clear();
    }
}
