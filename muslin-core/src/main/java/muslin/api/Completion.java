package muslin.api;

import java.util.OptionalInt;
import muslin.transport.ReceiveRequest;
import muslin.transport.SendRequest;
import muslin.transport.WorkRequest;

/**
 * The end of a work request.
 *
 * @param id what the request was posted with
 * @param kind what was asked for, or what arrived
 * @param status how it ended
 * @param bytes the length of the message. A datagram's includes 40 bytes for the GRH
 * @param qpn the QP that it was posted on
 * @param sourceQpn for a successful receive, the sender's QP; otherwise 0
 * @param immediate the immediate data that a receive brought, read as a big-endian number
 * @param cause why it failed, in words; empty after a success
 */
public record Completion(
        long id, Kind kind, Status status, int bytes, int qpn, int sourceQpn, OptionalInt immediate, String cause) {
    /** What a request did. */
    public enum Kind {
        /** A send, with or without immediate data. */
        SEND,
        /** An RDMA write, with or without immediate data. */
        WRITE,
        /** An RDMA read. */
        READ,
        /** An atomic compare and swap. */
        COMPARE_SWAP,
        /** An atomic fetch and add. */
        FETCH_ADD,
        /** A receive. */
        RECEIVE,
        /** A receive that a write with immediate data has used up. Its buffer is untouched. */
        RECEIVE_BY_WRITE
    }

    /** As verbs names them after {@code IBV_WC_}. */
    public enum Status {
        /** It went through. */
        SUCCESS,
        /** The message is too long, for the QP or for the receive. */
        LOC_LEN_ERR,
        /** This type of QP does not have the operation. */
        LOC_QP_OP_ERR,
        /** The local slice's key, range or permissions are wrong. */
        LOC_PROT_ERR,
        /** The QP was in Error, so it was not carried out. */
        WR_FLUSH_ERR,
        /** The peer found the request invalid. */
        REM_INV_REQ_ERR,
        /** The remote slice's key, range or permissions are wrong. */
        REM_ACCESS_ERR,
        /** The peer could not carry it out. */
        REM_OP_ERR,
        /** No answer came. */
        RETRY_EXC_ERR,
        /** The peer had no receive posted. */
        RNR_RETRY_EXC_ERR
    }

    static Completion of(WorkRequest request) {
        boolean succeeded = request.status == muslin.transport.Status.SUCCESS;
        ReceiveRequest arrival = succeeded && request instanceof ReceiveRequest receive ? receive : null;
        return new Completion(
                request.id,
                kindOf(request),
                succeeded ? Status.SUCCESS : Status.valueOf(request.status.name()),
                request.length,
                request.qpn(),
                arrival == null ? 0 : arrival.sourceQpn,
                arrival != null && arrival.hasImmediate ? OptionalInt.of(request.immediate) : OptionalInt.empty(),
                succeeded ? "" : request.failure().toString());
    }

    private static Kind kindOf(WorkRequest request) {
        return switch (request) {
            case ReceiveRequest receive -> receive.byWrite ? Kind.RECEIVE_BY_WRITE : Kind.RECEIVE;
            case SendRequest send ->
                switch (send.operation) {
                    case WRITE, WRITE_IMMEDIATE -> Kind.WRITE;
                    case READ -> Kind.READ;
                    case COMPARE_SWAP -> Kind.COMPARE_SWAP;
                    case FETCH_ADD -> Kind.FETCH_ADD;
                    default -> Kind.SEND;
                };
        };
    }

    /** Whether the status is {@link Status#SUCCESS}. */
    public boolean succeeded() {
        return status == Status.SUCCESS;
    }

    /**
     * Returns this completion if it is a success.
     *
     * @throws MuslinException with the status and its cause, if it is not
     */
    public Completion orThrow() {
        if (!succeeded()) {
            throw new MuslinException(
                    "request %d (%s) on QP %#x ended with %s: %s".formatted(id, kind, qpn, status, cause));
        }
        return this;
    }
}
