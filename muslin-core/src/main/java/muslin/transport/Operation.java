package muslin.transport;

import muslin.wire.Opcode.Kind;

/** What a send request asks for. */
public enum Operation {
    WRITE(Kind.WRITE, false),
    WRITE_IMMEDIATE(Kind.WRITE, true),
    SEND(Kind.SEND, false),
    SEND_IMMEDIATE(Kind.SEND, true),
    READ(Kind.READ, false),
    COMPARE_SWAP(Kind.ATOMIC, false),
    FETCH_ADD(Kind.ATOMIC, false),
    LOCAL_INVALIDATE(Kind.UNKNOWN, false),
    BIND_WINDOW(Kind.UNKNOWN, false),
    SEND_INVALIDATE(Kind.SEND, false),
    /** Stores eight bytes, given as inline data, in one piece. */
    ATOMIC_WRITE(Kind.ATOMIC, false),
    /** An opcode that the adapter does not know. It completes with an error. */
    UNKNOWN(Kind.UNKNOWN, false);

    final Kind kind;
    final boolean immediate;

    Operation(Kind kind, boolean immediate) {
        this.kind = kind;
        this.immediate = immediate;
    }

    /** Whether only the request's own response can complete it. */
    public boolean fetches() {
        return kind == Kind.READ || kind == Kind.ATOMIC;
    }

    /** Whether it sends no packet. */
    boolean isLocal() {
        return this == LOCAL_INVALIDATE || this == BIND_WINDOW;
    }

    boolean consumesReceive() {
        return kind == Kind.SEND || immediate;
    }
}
