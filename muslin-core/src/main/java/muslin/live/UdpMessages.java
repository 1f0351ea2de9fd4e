package muslin.live;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import muslin.wire.roce.Udp;

/** The argument of {@code sendmmsg} and {@code recvmmsg}: messages of one buffer each, to or from IPv4 addresses. */
final class UdpMessages {
    static final int ADDRESS_BYTES = 16;
    static final int ABSENT = -1;

    private static final short AF_INET = 2;
    private static final int HEADER_BYTES = 64;
    private static final int NAME_BYTES_AT = 8;
    private static final int VECTOR_AT = 16;
    private static final int VECTOR_COUNT_AT = 24;
    private static final int CONTROL_AT = 32;
    private static final int CONTROL_BYTES_AT = 40;
    private static final int RECEIVED_BYTES_AT = 56;

    /** A control message of up to eight bytes. */
    private static final int NOTE_BYTES = 24;

    private static final int NOTE_HEADER_BYTES = 16;
    private static final int NOTES_BYTES = 4 * NOTE_BYTES;
    private static final int VECTOR_BYTES = 16;

    private final MemorySegment headers;
    private final MemorySegment addresses;
    private final MemorySegment vectors;
    private final MemorySegment notes;

    UdpMessages(int capacity) {
        Arena arena = Arena.ofAuto();
        headers = arena.allocate((long) capacity * HEADER_BYTES, 8);
        addresses = arena.allocate((long) capacity * ADDRESS_BYTES, 8);
        vectors = arena.allocate((long) capacity * VECTOR_BYTES, 8);
        notes = arena.allocate((long) capacity * NOTES_BYTES, 8);
        for (long i = 0; i < capacity; i++) {
            long at = i * HEADER_BYTES;
            headers.set(JAVA_LONG, at, addresses.address() + i * ADDRESS_BYTES);
            headers.set(JAVA_INT, at + NAME_BYTES_AT, ADDRESS_BYTES);
            headers.set(JAVA_LONG, at + VECTOR_AT, vectors.address() + i * VECTOR_BYTES);
            headers.set(JAVA_LONG, at + VECTOR_COUNT_AT, 1);
            headers.set(JAVA_LONG, at + CONTROL_AT, notes.address() + i * NOTES_BYTES);
        }
    }

    /** Writes a {@code sockaddr_in} for RoCE's port. */
    static void putAddress(MemorySegment into, long at, int ipv4) {
        into.set(JAVA_SHORT, at, AF_INET);
        into.set(JAVA_SHORT, at + 2, Short.reverseBytes((short) Udp.ROCE_PORT));
        into.set(JAVA_INT, at + 4, Integer.reverseBytes(ipv4));
    }

    /** Where the array starts from this message on. */
    long from(long message) {
        return headers.address() + message * HEADER_BYTES;
    }

    void setBuffer(long message, long address, int bytes) {
        vectors.set(JAVA_LONG, message * VECTOR_BYTES, address);
        vectors.set(JAVA_LONG, message * VECTOR_BYTES + 8, bytes);
    }

    /** Also removes the message's notes. */
    void setDestination(long message, int ipv4) {
        putAddress(addresses, message * ADDRESS_BYTES, ipv4);
        headers.set(JAVA_LONG, message * HEADER_BYTES + CONTROL_BYTES_AT, 0);
    }

    void addNote(long message, int level, int type, int value, int valueBytes) {
        long before = noteBytes(message);
        long at = message * NOTES_BYTES + before;
        notes.set(JAVA_LONG, at, NOTE_HEADER_BYTES + valueBytes);
        notes.set(JAVA_INT, at + 8, level);
        notes.set(JAVA_INT, at + 12, type);
        notes.set(JAVA_INT, at + NOTE_HEADER_BYTES, value);
        headers.set(JAVA_LONG, message * HEADER_BYTES + CONTROL_BYTES_AT, before + NOTE_BYTES);
    }

    /** Receiving shrinks the room for notes to what they took. */
    void makeRoomForNotes(long message) {
        headers.set(JAVA_LONG, message * HEADER_BYTES + CONTROL_BYTES_AT, NOTES_BYTES);
    }

    private long noteBytes(long message) {
        return headers.get(JAVA_LONG, message * HEADER_BYTES + CONTROL_BYTES_AT);
    }

    /** The byte or the integer that came with a message, or {@link #ABSENT}. */
    long note(long message, int level, int type) {
        long first = message * NOTES_BYTES;
        for (long at = first; at < first + noteBytes(message); at += NOTE_BYTES) {
            if (notes.get(JAVA_INT, at + 8) == level && notes.get(JAVA_INT, at + 12) == type) {
                return notes.get(JAVA_LONG, at) == NOTE_HEADER_BYTES + 1
                        ? Byte.toUnsignedLong(notes.get(JAVA_BYTE, at + NOTE_HEADER_BYTES))
                        : Integer.toUnsignedLong(notes.get(JAVA_INT, at + NOTE_HEADER_BYTES));
            }
        }
        return ABSENT;
    }

    int receivedBytes(long message) {
        return headers.get(JAVA_INT, message * HEADER_BYTES + RECEIVED_BYTES_AT);
    }

    int source(long message) {
        return Integer.reverseBytes(addresses.get(JAVA_INT, message * ADDRESS_BYTES + 4));
    }

    int sourcePort(long message) {
        return Short.toUnsignedInt(Short.reverseBytes(addresses.get(JAVA_SHORT, message * ADDRESS_BYTES + 2)));
    }
}
