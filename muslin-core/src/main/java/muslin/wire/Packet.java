package muslin.wire;

import static java.util.Objects.requireNonNull;

import java.util.StringJoiner;
import muslin.bits.Layout;
import muslin.engine.Engine;
import muslin.engine.Event;
import org.jspecify.annotations.Nullable;

/**
 * One packet: its headers as they are on the wire, and a payload that it either holds or refers to. It comes from a
 * {@link PacketPool} and has one owner, who passes it on or releases it.
 */
public final class Packet extends Event {
    /** Where a packet in flight will arrive. */
    public interface Receiver {
        void arrive(Packet packet);
    }

    public static final int ICRC_BYTES = 4;
    public static final int VCRC_BYTES = 2;
    public static final int MAX_EXTENSION_BYTES = 28;
    public static final int NO_CHANNEL = -1;

    private static final int MAX_HEADER_BYTES = Lrh.BYTES + Grh.BYTES + Bth.BYTES + MAX_EXTENSION_BYTES;
    private static final byte[] NO_BYTES = {};
    private static final byte[] BLANK_HEADERS = new byte[MAX_HEADER_BYTES];

    /** From the LRH to the last extended header. */
    public final byte[] headers = new byte[MAX_HEADER_BYTES];

    /** For faults that pick one QP's packets. Only a datagram has it on the wire. */
    public int sourceQpn;

    /** Omni-Path's service channel, from the first port that the packet leaves by. */
    public int channel;

    /** The link in whichever queue holds this packet. */
    @Nullable
    Packet next;

    private final PacketPool pool;
    private boolean pooled;
    private Opcode opcode = Opcode.UNKNOWN;
    private int bthAt;
    private int headerBytes;
    private int payloadBytes;
    private byte[] held = NO_BYTES;
    private @Nullable Payload source;
    private int sourceVersion;
    private long sourceOffset;
    private @Nullable Receiver receiver;
    private long tailPs;

    Packet(PacketPool pool) {
        this.pool = pool;
    }

    /** Lays out blank headers for the opcode and fills in the fields that follow from the lengths. */
    public void format(int code, boolean global, int payloadLength) {
        opcode = Opcode.of(code);
        pooled = false;
        sourceQpn = 0;
        channel = NO_CHANNEL;
        System.arraycopy(BLANK_HEADERS, 0, headers, 0, MAX_HEADER_BYTES);
        bthAt = global ? Lrh.BYTES + Grh.BYTES : Lrh.BYTES;
        headerBytes = extensionAt() + opcode.extensionBytes();
        payloadBytes = payloadLength;
        int pad = -payloadLength & 3;
        int bytes = headerBytes + payloadLength + pad + ICRC_BYTES;
        Lrh.NEXT_HEADER.set(headers, 0, global ? Lrh.NEXT_IS_GRH : Lrh.NEXT_IS_BTH);
        Lrh.PACKET_WORDS.set(headers, 0, bytes / 4);
        if (global) {
            Grh.VERSION.set(headers, Lrh.BYTES, Grh.IP_VERSION);
            Grh.NEXT_HEADER.set(headers, Lrh.BYTES, Grh.NEXT_IS_BTH);
            Grh.PAYLOAD_BYTES.set(headers, Lrh.BYTES, bytes - bthAt);
        }
        Bth.OPCODE.set(headers, bthAt, code);
        Bth.PAD.set(headers, bthAt, pad);
    }

    public int bthAt() {
        return bthAt;
    }

    /** Where the first extended header starts. */
    public int extensionAt() {
        return bthAt + Bth.BYTES;
    }

    /** Immediate data, or a key to invalidate, is always the last header. */
    public int immediateAt() {
        return headerBytes - 4;
    }

    public int headerBytes() {
        return headerBytes;
    }

    public int payloadBytes() {
        return payloadBytes;
    }

    public boolean isGlobal() {
        return bthAt != Lrh.BYTES;
    }

    public Opcode opcode() {
        return opcode;
    }

    public int psn() {
        return Bth.PSN.get(headers, bthAt);
    }

    public int destinationQpn() {
        return Bth.DESTINATION_QPN.get(headers, bthAt);
    }

    public long flow() {
        return Flow.of(slid(), dlid(), destinationQpn());
    }

    public int dlid() {
        return Lrh.DLID.get(headers, 0);
    }

    public int slid() {
        return Lrh.SLID.get(headers, 0);
    }

    public int sl() {
        return Lrh.SL.get(headers, 0);
    }

    public int vl() {
        return Lrh.VL.get(headers, 0);
    }

    /** Four-byte words from the LRH to the ICRC: what the data counters count. */
    public int words() {
        return Lrh.PACKET_WORDS.get(headers, 0);
    }

    public void referTo(Payload payload, long offset) {
        source = payload;
        sourceVersion = payload.version();
        sourceOffset = offset;
    }

    /** What the packet refers to, or null if it holds its payload. */
    public @Nullable Payload source() {
        return source;
    }

    public long sourceOffset() {
        return sourceOffset;
    }

    /** Whether the sender has withdrawn the memory that the packet refers to. */
    public boolean isStale() {
        return source != null && source.version() != sourceVersion;
    }

    /** The array whose first {@link #payloadBytes} bytes are the payload of a packet that refers to nothing. */
    public byte[] heldPayload() {
        if (held.length < payloadBytes) {
            held = new byte[Math.max(256, Integer.highestOneBit(payloadBytes - 1) * 2)];
        }
        return held;
    }

    /** Makes the packet hold its payload; false if the bytes are no longer to be had. */
    public boolean fetchPayload() {
        if (source != null && (isStale() || !source.read(sourceOffset, heldPayload(), 0, payloadBytes))) {
            return false;
        }
        source = null;
        return true;
    }

    /** Whether no other packet is anywhere in the fabric. */
    public boolean isAlone() {
        return pool.inUse() == 1;
    }

    /** A second packet like this one, with an owner of its own. */
    public Packet copy() {
        Packet copy = pool.take(Bth.OPCODE.get(headers, bthAt), isGlobal(), payloadBytes);
        System.arraycopy(headers, 0, copy.headers, 0, headerBytes);
        if (source == null) {
            System.arraycopy(heldPayload(), 0, copy.heldPayload(), 0, payloadBytes);
        }
        copy.sourceQpn = sourceQpn;
        copy.channel = channel;
        copy.source = source;
        copy.sourceVersion = sourceVersion;
        copy.sourceOffset = sourceOffset;
        copy.tailPs = tailPs;
        return copy;
    }

    /** Sends the packet on its way. The receiver may get it while its tail is still on the link. */
    public void travel(Engine engine, Receiver to, long arrivalPs, long tailArrivalPs) {
        receiver = to;
        tailPs = tailArrivalPs;
        engine.schedule(this, arrivalPs);
    }

    /** The same, to a switch. All take the same time to see a packet's head. */
    public void cutThrough(Engine engine, Receiver to, long delayPs, long tailArrivalPs) {
        receiver = to;
        tailPs = tailArrivalPs;
        engine.scheduleInLine(this, delayPs);
    }

    /** When the last byte reaches the node that the packet was last sent to. */
    public long tailPs() {
        return tailPs;
    }

    @Override
    protected void fire() {
        requireNonNull(receiver).arrive(this);
    }

    public void release() {
        if (pooled) {
            throw new IllegalStateException("a packet was released twice");
        }
        pooled = true;
        source = null;
        pool.put(this);
    }

    @Override
    public String toString() {
        var text = new StringJoiner(" ").add(opcode().name()).add(Lrh.LAYOUT.print(headers, 0));
        if (isGlobal()) {
            text.add(Grh.LAYOUT.print(headers, Lrh.BYTES));
        }
        text.add(Bth.LAYOUT.print(headers, bthAt));
        int at = extensionAt();
        for (Layout extension : opcode().extensions()) {
            text.add(extension.print(headers, at));
            at += extension.bytes();
        }
        return text.add(payloadBytes + " bytes").toString();
    }
}
