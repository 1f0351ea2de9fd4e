package muslin.transport;

import muslin.wire.Opcode.Kind;

/** What a send request asks for. */
public enum Operation {
    WRITE("a write", Kind.WRITE, false),
    WRITE_IMMEDIATE("a write with immediate data", Kind.WRITE, true),
    SEND("a send", Kind.SEND, false),
    SEND_IMMEDIATE("a send", Kind.SEND, true),
    READ("a read", Kind.READ, false),
    COMPARE_SWAP("a compare and swap", Kind.ATOMIC, false),
    FETCH_ADD("a fetch and add", Kind.ATOMIC, false),
    LOCAL_INVALIDATE("an invalidation", Kind.UNKNOWN, false),
    BIND_WINDOW("a window bind", Kind.UNKNOWN, false),
    SEND_INVALIDATE("a send with invalidation", Kind.SEND, false),
    /** Stores eight bytes, given as inline data, in one piece. */
    ATOMIC_WRITE("an atomic write", Kind.ATOMIC, false),
    /** An opcode that the adapter does not know. It completes with an error. */
    UNKNOWN("a request with an unknown opcode", Kind.UNKNOWN, false);

    final String label;

    final Kind kind;
    final boolean immediate;

    Operation(String label, Kind kind, boolean immediate) {
        this.label = label;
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
