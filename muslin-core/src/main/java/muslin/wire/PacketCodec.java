package muslin.wire;

import static muslin.wire.Framing.MalformedException.require;
import static muslin.wire.Framing.MalformedException.requireCrc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import muslin.wire.Framing.MalformedException;
import org.jspecify.annotations.Nullable;

/** Turns a packet into the bytes from its LRH to its VCRC, and back. */
public final class PacketCodec {
    private static final int TRAILER_BYTES = Packet.ICRC_BYTES + Packet.VCRC_BYTES;

    public static final Framing FRAMING = new Framing() {
        @Override
        public byte[] headers(Packet packet) {
            return Arrays.copyOf(packet.headers, packet.headerBytes());
        }

        @Override
        public int checkedBytes(Packet packet) {
            return packet.words() * 4;
        }

        @Override
        public int wireBytes(Packet packet) {
            return checkedBytes(packet) + Packet.VCRC_BYTES;
        }

        @Override
        public byte @Nullable [] encode(Packet packet) {
            return PacketCodec.encode(packet);
        }

        @Override
        public Packet decode(byte[] wire, PacketPool pool) throws MalformedException {
            return PacketCodec.decode(wire, pool);
        }
    };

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

    public static Packet decode(byte[] wire, PacketPool pool) throws MalformedException {
        require(wire.length >= Lrh.BYTES + Bth.BYTES + TRAILER_BYTES, "shorter than the smallest packet");
        int vcrcAt = wire.length - Packet.VCRC_BYTES;
        int icrcAt = wire.length - TRAILER_BYTES;
        var trailer = ByteBuffer.wrap(wire).order(ByteOrder.LITTLE_ENDIAN);
        require(Lrh.PACKET_WORDS.get(wire, 0) * 4 == vcrcAt, "the LRH gives another length");
        requireCrc(trailer.getShort(vcrcAt) == Crc.variant(wire, vcrcAt), "VCRC");
        int next = Lrh.NEXT_HEADER.get(wire, 0);
        boolean global = next == Lrh.NEXT_IS_GRH;
        require(global || next == Lrh.NEXT_IS_BTH, "a raw packet");
        int bthAt = global ? Lrh.BYTES + Grh.BYTES : Lrh.BYTES;
        require(bthAt + Bth.BYTES <= icrcAt, "cut off in the BTH");
        requireCrc(trailer.getInt(icrcAt) == Crc.invariant(wire, bthAt, icrcAt), "ICRC");
        Packet packet = unpack(wire, bthAt, icrcAt, global, pool);
        System.arraycopy(wire, 0, packet.headers, 0, bthAt);
        return packet;
    }

    /** A packet of the bytes from a BTH to an ICRC. Its addresses are blank. */
    public static Packet unpack(byte[] wire, int bthAt, int icrcAt, boolean global, PacketPool pool)
            throws MalformedException {
        int opcode = Bth.OPCODE.get(wire, bthAt);
        int payloadAt = bthAt + Bth.BYTES + Opcode.of(opcode).extensionBytes();
        int payloadBytes = icrcAt - payloadAt - Bth.PAD.get(wire, bthAt);
        require(payloadBytes >= 0, "cut off in an extended header");
        Packet packet = pool.take(opcode, global, payloadBytes);
        System.arraycopy(wire, bthAt, packet.headers, packet.bthAt(), payloadAt - bthAt);
        System.arraycopy(wire, payloadAt, packet.heldPayload(), 0, payloadBytes);
        return packet;
    }
}
