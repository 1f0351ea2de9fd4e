package muslin.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns a packet into the bytes from its LRH to its VCRC, and back. */
public final class PacketCodec {
    private static final int TRAILER_BYTES = Packet.ICRC_BYTES + Packet.VCRC_BYTES;

    /** Bytes that are not a whole, undamaged packet. */
    public static final class MalformedException extends Exception {
        private static final long serialVersionUID = 1;

        MalformedException(String cause) {
            super(cause);
        }
    }

    private PacketCodec() {}

    /** The packet's bytes, or null if its payload is no longer to be had. */
    public static byte @Nullable [] encode(Packet packet) {
        if (!packet.fetchPayload()) {
            return null;
        }
        int vcrcAt = packet.words() * 4;
        int icrcAt = vcrcAt - Packet.ICRC_BYTES;
        byte[] wire = new byte[vcrcAt + Packet.VCRC_BYTES];
        ByteBuffer.wrap(wire)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(packet.headers, 0, packet.headerBytes())
                .put(packet.heldPayload(), 0, packet.payloadBytes())
                .putInt(icrcAt, Crc.invariant(wire, packet.bthAt(), icrcAt))
                .putShort(vcrcAt, Crc.variant(wire, vcrcAt));
        return wire;
    }

    /** At least the first {@code wanted} of the packet's bytes, or only its headers if the payload is no longer to be had. */
    public static byte[] encodeStart(Packet packet, int wanted) {
        int headerBytes = packet.headerBytes();
        Payload source = packet.source();
        byte[] wire = null;
        if (source == null || wanted >= headerBytes + packet.payloadBytes()) {
            wire = encode(packet);
        } else if (wanted > headerBytes && !packet.isStale()) {
            byte[] start = Arrays.copyOf(packet.headers, wanted);
            wire = source.read(packet.sourceOffset(), start, headerBytes, wanted - headerBytes) ? start : null;
        }
        return wire != null ? wire : Arrays.copyOf(packet.headers, headerBytes);
    }

    public static Packet decode(byte[] wire, PacketPool pool) throws MalformedException {
        require(wire.length >= Lrh.BYTES + Bth.BYTES + TRAILER_BYTES, "shorter than the smallest packet");
        int vcrcAt = wire.length - Packet.VCRC_BYTES;
        int icrcAt = wire.length - TRAILER_BYTES;
        var trailer = ByteBuffer.wrap(wire).order(ByteOrder.LITTLE_ENDIAN);
        require(Lrh.PACKET_WORDS.get(wire, 0) * 4 == vcrcAt, "the LRH gives another length");
        require(trailer.getShort(vcrcAt) == Crc.variant(wire, vcrcAt), "wrong VCRC");
        int next = Lrh.NEXT_HEADER.get(wire, 0);
        boolean global = next == Lrh.NEXT_IS_GRH;
        require(global || next == Lrh.NEXT_IS_BTH, "a raw packet");
        int bthAt = global ? Lrh.BYTES + Grh.BYTES : Lrh.BYTES;
        require(bthAt + Bth.BYTES <= icrcAt, "cut off in the BTH");
        require(trailer.getInt(icrcAt) == Crc.invariant(wire, bthAt, icrcAt), "wrong ICRC");
        int opcode = Bth.OPCODE.get(wire, bthAt);
        int headerBytes = bthAt + Bth.BYTES + Opcode.of(opcode).extensionBytes();
        int payloadBytes = icrcAt - headerBytes - Bth.PAD.get(wire, bthAt);
        require(payloadBytes >= 0, "cut off in an extended header");

        Packet packet = pool.take(opcode, global, payloadBytes);
        System.arraycopy(wire, 0, packet.headers, 0, headerBytes);
        System.arraycopy(wire, headerBytes, packet.heldPayload(), 0, payloadBytes);
        return packet;
    }

    private static void require(boolean holds, String cause) throws MalformedException {
        if (!holds) {
            throw new MalformedException(cause);
        }
    }
}
