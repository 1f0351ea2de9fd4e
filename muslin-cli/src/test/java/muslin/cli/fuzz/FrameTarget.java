package muslin.cli.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import muslin.wire.Bth;
import muslin.wire.Crc;
import muslin.wire.Framing;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.PacketCodec;
import muslin.wire.PacketPool;
import muslin.wire.roce.Datagram;
import muslin.wire.roce.Envelope;
import muslin.wire.roce.EthernetHeader;
import muslin.wire.roce.Icrcs;
import muslin.wire.roce.IpGids;
import muslin.wire.roce.Ipv4;
import muslin.wire.roce.RoceCodec;
import muslin.wire.roce.Udp;

/** The bytes of a packet, read as InfiniBand's, as a RoCE frame and as a UDP datagram, with their CRCs put right. */
final class FrameTarget implements Target {
    private static final int DATAGRAM_AT = EthernetHeader.BYTES + Ipv4.BYTES + Udp.BYTES;

    private interface Decoding {
        Packet decode() throws Framing.MalformedException;
    }

    private final PacketPool pool = new PacketPool();
    private final RoceCodec codec = new RoceCodec();
    private final Envelope envelope = new Envelope();

    @Override
    public List<byte[]> seeds() {
        var seeds = new ArrayList<byte[]>();
        for (Opcode opcode : EnumSet.complementOf(EnumSet.of(Opcode.UNKNOWN))) {
            for (boolean global : List.of(false, true)) {
                Packet packet = pool.take(opcode.code(), global, 5);
                seeds.add(PacketCodec.encode(packet));
                if (global) {
                    seeds.add(codec.encode(packet, envelope));
                    Grh.SOURCE_GUID.set(packet.headers, Lrh.BYTES, IpGids.suffixOf(Program.NETWORK + 1));
                    Grh.DESTINATION_GUID.set(packet.headers, Lrh.BYTES, IpGids.suffixOf(Program.NETWORK + 2));
                    seeds.add(codec.encode(packet, envelope));
                }
                packet.release();
            }
        }
        return seeds;
    }

    @Override
    public boolean run(byte[] input) {
        byte[] frame = Icrcs.sealed(input);
        var datagram = new Datagram(ByteBuffer.wrap(frame), Program.NETWORK + 2);
        datagram.source = Program.NETWORK + 1;
        datagram.at = Math.min(DATAGRAM_AT, frame.length);
        datagram.length = frame.length - datagram.at;
        List<Decoding> decodings = List.of(
                () -> PacketCodec.decode(sealed(input), pool),
                () -> codec.decode(frame, envelope, pool),
                () -> codec.decodeDatagram(datagram, pool));
        boolean accepted = false;
        for (Decoding decoding : decodings) {
            try {
                Packet packet = decoding.decode();
                assertTrue(packet.payloadBytes() < input.length, packet.toString());
                packet.release();
                accepted = true;
            } catch (Framing.MalformedException refusal) {
                assertEquals(0, pool.inUse(), refusal.getMessage());
            }
        }
        return accepted;
    }

    private static byte[] sealed(byte[] input) {
        byte[] wire = input.clone();
        int vcrcAt = wire.length - Packet.VCRC_BYTES;
        int icrcAt = vcrcAt - Packet.ICRC_BYTES;
        if (icrcAt >= Lrh.BYTES) {
            var trailer = ByteBuffer.wrap(wire).order(ByteOrder.LITTLE_ENDIAN);
            int bthAt = Lrh.BYTES + (Lrh.NEXT_HEADER.get(wire, 0) == Lrh.NEXT_IS_GRH ? Grh.BYTES : 0);
            if (bthAt + Bth.BYTES <= icrcAt) {
                trailer.putInt(icrcAt, Crc.invariant(wire, bthAt, icrcAt));
            }
            trailer.putShort(vcrcAt, Crc.variant(wire, vcrcAt));
        }
        return wire;
    }
}
