package muslin.transport;

/** The adapter's own copy of a posted request, which becomes its completion. Reused once it has been reported. */
public abstract sealed class WorkRequest implements Dma.Sequel permits SendRequest, ReceiveRequest {
    public long id;
    public Status status = Status.SUCCESS;

    /** The bytes asked for by a send request, or received by a receive. */
    public int length;

    /** Immediate data as a big-endian number, or the key to invalidate. */
    public int immediate;

    public boolean solicited;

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
        if (!buffer.add(qp.transport.keys().local(key), address, bytes, neededAccess())) {
            refuse(Status.LOC_PROT_ERR);
        }
    }

    /** Marks the request as malformed. */
    public final void refuse(Status cause) {
        if (status == Status.SUCCESS) {
            status = cause;
        }
    }

    abstract int neededAccess();

    void blank() {
        status = Status.SUCCESS;
        length = 0;
        solicited = false;
        buffer.clear();
    }
}
