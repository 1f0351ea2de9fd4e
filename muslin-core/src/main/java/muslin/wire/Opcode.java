package muslin.wire;

import java.util.Arrays;
import java.util.List;
import muslin.bits.Layout;

/** The BTH opcodes, each with its place in a message and its extended headers. UC shares RC's sends and writes. */
public enum Opcode {
    SEND_FIRST(0x00, Kind.SEND, Place.FIRST),
    SEND_MIDDLE(0x01, Kind.SEND, Place.MIDDLE),
    SEND_LAST(0x02, Kind.SEND, Place.LAST),
    SEND_LAST_IMMEDIATE(0x03, Kind.SEND, Place.LAST, ImmDt.LAYOUT),
    SEND_ONLY(0x04, Kind.SEND, Place.ONLY),
    SEND_ONLY_IMMEDIATE(0x05, Kind.SEND, Place.ONLY, ImmDt.LAYOUT),
    WRITE_FIRST(0x06, Kind.WRITE, Place.FIRST, Reth.LAYOUT),
    WRITE_MIDDLE(0x07, Kind.WRITE, Place.MIDDLE),
    WRITE_LAST(0x08, Kind.WRITE, Place.LAST),
    WRITE_LAST_IMMEDIATE(0x09, Kind.WRITE, Place.LAST, ImmDt.LAYOUT),
    WRITE_ONLY(0x0A, Kind.WRITE, Place.ONLY, Reth.LAYOUT),
    WRITE_ONLY_IMMEDIATE(0x0B, Kind.WRITE, Place.ONLY, Reth.LAYOUT, ImmDt.LAYOUT),
    READ_REQUEST(0x0C, Kind.READ, Place.ONLY, Reth.LAYOUT),
    READ_RESPONSE_FIRST(0x0D, Kind.READ_RESPONSE, Place.FIRST, Aeth.LAYOUT),
    READ_RESPONSE_MIDDLE(0x0E, Kind.READ_RESPONSE, Place.MIDDLE),
    READ_RESPONSE_LAST(0x0F, Kind.READ_RESPONSE, Place.LAST, Aeth.LAYOUT),
    READ_RESPONSE_ONLY(0x10, Kind.READ_RESPONSE, Place.ONLY, Aeth.LAYOUT),
    ACKNOWLEDGE(0x11, Kind.ACKNOWLEDGE, Place.ONLY, Aeth.LAYOUT),
    ATOMIC_ACKNOWLEDGE(0x12, Kind.ACKNOWLEDGE, Place.ONLY, Aeth.LAYOUT, AtomicAckEth.LAYOUT),
    COMPARE_SWAP(0x13, Kind.ATOMIC, Place.ONLY, AtomicEth.LAYOUT),
    FETCH_ADD(0x14, Kind.ATOMIC, Place.ONLY, AtomicEth.LAYOUT),
    SEND_LAST_INVALIDATE(0x16, Kind.SEND, Place.LAST, Ieth.LAYOUT),
    SEND_ONLY_INVALIDATE(0x17, Kind.SEND, Place.ONLY, Ieth.LAYOUT),
    ATOMIC_WRITE(0x1D, Kind.ATOMIC, Place.ONLY, Reth.LAYOUT),
    UD_SEND(0x64, Kind.SEND, Place.ONLY, Deth.LAYOUT),
    UD_SEND_IMMEDIATE(0x65, Kind.SEND, Place.ONLY, Deth.LAYOUT, ImmDt.LAYOUT),
    /** Congestion notification. It belongs to no transport. */
    CNP(0x80, Kind.UNKNOWN, Place.ONLY),
    /** Any other code. Whatever follows its BTH counts as payload. */
    UNKNOWN(0xFF, Kind.UNKNOWN, Place.ONLY);

    /** What a packet asks for or answers. */
    public enum Kind {
        SEND,
        WRITE,
        READ,
        ATOMIC,
        READ_RESPONSE,
        ACKNOWLEDGE,
        UNKNOWN
    }

    private enum Place {
        FIRST,
        MIDDLE,
        LAST,
        ONLY
    }

    /** The top three bits of a code name its transport. */
    public static final int TRANSPORT_MASK = 0xE0;

    public static final int TRANSPORT_RC = 0x00;
    public static final int TRANSPORT_UC = 0x20;
    public static final int TRANSPORT_UD = 0x60;

    private static final Opcode[] BY_CODE = new Opcode[256];

    static {
        Arrays.fill(BY_CODE, UNKNOWN);
        for (Opcode opcode : values()) {
            BY_CODE[opcode.code] = opcode;
            if (opcode.code < READ_REQUEST.code) {
                BY_CODE[TRANSPORT_UC | opcode.code] = opcode;
            }
        }
    }

    private final int code;
    private final Kind kind;
    private final boolean first;
    private final boolean last;
    private final boolean immediate;
    private final int extensionBytes;

    @SuppressWarnings("ImmutableEnumChecker") // A layout is complete once its class is initialised.
    private final List<Layout> extensions;

    Opcode(int code, Kind kind, Place place, Layout... headers) {
        this.code = code;
        this.kind = kind;
        first = place == Place.FIRST || place == Place.ONLY;
        last = place == Place.LAST || place == Place.ONLY;
        extensions = List.of(headers);
        immediate = extensions.contains(ImmDt.LAYOUT);
        int bytes = 0;
        for (Layout header : headers) {
            bytes += header.bytes();
        }
        extensionBytes = bytes;
    }

    public static Opcode of(int code) {
        return BY_CODE[code];
    }

    /** The opcode of one packet of a send or write. Both kinds list their six opcodes in the same order. */
    public static Opcode segment(Kind kind, boolean first, boolean last, boolean immediate) {
        int step = last ? (first ? 4 : 2) + (immediate ? 1 : 0) : first ? 0 : 1;
        return BY_CODE[(kind == Kind.SEND ? SEND_FIRST : WRITE_FIRST).code + step];
    }

    public static Opcode readResponse(boolean first, boolean last) {
        if (first) {
            return last ? READ_RESPONSE_ONLY : READ_RESPONSE_FIRST;
        }
        return last ? READ_RESPONSE_LAST : READ_RESPONSE_MIDDLE;
    }

    public int code() {
        return code;
    }

    public Kind kind() {
        return kind;
    }

    public boolean startsMessage() {
        return first;
    }

    public boolean endsMessage() {
        return last;
    }

    public boolean hasImmediate() {
        return immediate;
    }

    public boolean invalidates() {
        return this == SEND_LAST_INVALIDATE || this == SEND_ONLY_INVALIDATE;
    }

    public boolean isResponse() {
        return kind == Kind.READ_RESPONSE || kind == Kind.ACKNOWLEDGE;
    }

    public List<Layout> extensions() {
        return extensions;
    }

    public int extensionBytes() {
        return extensionBytes;
    }
}
