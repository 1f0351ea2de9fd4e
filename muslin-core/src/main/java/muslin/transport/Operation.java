package muslin.transport;

import muslin.wire.Opcode.Kind;

/** What a send request asks for, in the order of the verbs' opcodes. */
public enum Operation {
    WRITE(Kind.WRITE, false),
    WRITE_IMMEDIATE(Kind.WRITE, true),
    SEND(Kind.SEND, false),
    SEND_IMMEDIATE(Kind.SEND, true),
    READ(Kind.READ, false),
    COMPARE_SWAP(Kind.ATOMIC, false),
    FETCH_ADD(Kind.ATOMIC, false),
    /** An opcode that the adapter does not know. It completes with an error. */
    UNKNOWN(Kind.UNKNOWN, false);

    final Kind kind;
    final boolean immediate;

    Operation(Kind kind, boolean immediate) {
        this.kind = kind;
        this.immediate = immediate;
    }

    /** Whether data comes back, so that only the request's own response can complete it. */
    public boolean fetches() {
        return kind == Kind.READ || kind == Kind.ATOMIC;
    }

    boolean consumesReceive() {
        return kind == Kind.SEND || immediate;
    }
}
