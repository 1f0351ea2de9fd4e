package muslin.wire.roce;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import muslin.bits.Layout;
import muslin.bits.Member;
import muslin.wire.Bth;
import muslin.wire.Captures;
import muslin.wire.Framing.MalformedException;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Mtu;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import muslin.wire.ib.Gid;
import org.junit.jupiter.api.Test;

/** RoCEv2's headers and its ICRC, against frames that Linux's Soft-RoCE sent. */
class RoceCodecTest {
    private static final int DATAGRAM_AT = EthernetHeader.BYTES + Ipv4.BYTES + Udp.BYTES;

    private final PacketPool pool = new PacketPool();
    private final RoceCodec codec = new RoceCodec();
    private final Envelope envelope = new Envelope();

    @Test
    void capturedFramesAreRebuiltByteForByteFromTheirFields() throws Exception {
        List<byte[]> frames = Captures.softRoceFrames();
        for (byte[] frame : frames) {
            Packet parsed = codec.decode(frame, envelope, pool);

            assertNotEquals(Opcode.UNKNOWN, parsed.opcode());
            assertArrayEquals(frame, codec.encode(rebuild(parsed), envelope), parsed::toString);
            assertEquals(frame.length + EthernetHeader.FCS_BYTES, 4 * parsed.words() + Packet.VCRC_BYTES);
        }
        assertEquals(158, frames.size());
    }

    private Packet rebuild(Packet parsed) {
        Packet fresh = pool.take(Bth.OPCODE.get(parsed.headers, parsed.bthAt()), true, parsed.payloadBytes());
        var layouts = new ArrayList<>(List.of(Grh.LAYOUT, Bth.LAYOUT));
        layouts.addAll(parsed.opcode().extensions());
        int at = Lrh.BYTES;
        for (Layout layout : layouts) {
            for (Member field : layout.members()) {
                if (!field.equals(Grh.PAYLOAD_BYTES) && !field.equals(Bth.PAD)) {
                    field.write(fresh.headers, at, field.read(parsed.headers, at));
                }
            }
            at += layout.bytes();
        }
        System.arraycopy(parsed.heldPayload(), 0, fresh.heldPayload(), 0, parsed.payloadBytes());
        return fresh;
    }

    @Test
    void whatASocketGivesIsEnoughToFindTheIdentificationAndToSendTheSameDatagram() throws Exception {
        for (byte[] frame : Captures.softRoceFrames()) {
            codec.decode(frame, envelope, pool);
            Datagram datagram = datagramOf(frame);

            Packet packet = codec.decodeDatagram(datagram, pool);

            assertEquals(envelope.identification, datagram.identification);
            byte[] sent = new byte[frame.length];
            Arrays.fill(sent, (byte) -1);
            System.arraycopy(frame, 0, sent, 0, DATAGRAM_AT);
            System.arraycopy(
                    packet.heldPayload(),
                    0,
                    sent,
                    DATAGRAM_AT + RoceCodec.transportHeaderBytes(packet),
                    packet.payloadBytes());
            codec.completeDatagram(packet, envelope, ByteBuffer.wrap(sent), DATAGRAM_AT);
            assertArrayEquals(frame, sent);
        }
    }

    @Test
    void everyIdentificationIsFoundInTheLongestPacket() throws Exception {
        Packet packet = packet(IpGids.of(0x0A00_0001), Opcode.WRITE_ONLY_IMMEDIATE, Mtu.MAX_BYTES);
        for (envelope.identification = 0; envelope.identification <= 0xFFFF; envelope.identification += 51) {
            Datagram datagram = datagramOf(requireNonNull(codec.encode(packet, envelope)));
            codec.decodeDatagram(datagram, pool).release();
            assertEquals(envelope.identification, datagram.identification);
        }
    }

    @Test
    void aboutOneRandomDatagramIn65536HasAnIcrcThatFits() {
        var random = new SplittableRandom(1);
        byte[] frame = requireNonNull(codec.encode(packet(IpGids.of(1), Opcode.SEND_ONLY, 8), envelope));
        Datagram datagram = datagramOf(frame);
        int fitting = 0;
        for (int i = 0; i < 8 << 16; i++) {
            datagram.buffer.putLong(DATAGRAM_AT + Bth.BYTES, random.nextLong());
            try {
                codec.decodeDatagram(datagram, pool).release();
                fitting++;
            } catch (MalformedException refusal) {
                assertTrue(refusal.failedCrc());
            }
        }
        assertTrue(fitting >= 2 && fitting <= 20, fitting + " fitted");
    }

    @Test
    void aFrameThatIsCutShortOrHasAFlippedBitIsRefused() throws Exception {
        for (Gid gid : List.of(IpGids.of(0x0A00_0001), new Gid(Grh.LINK_LOCAL_PREFIX, 1))) {
            Packet packet = packet(gid, Opcode.UD_SEND, 61);
            byte[] frame = requireNonNull(codec.encode(packet, envelope));
            assertArrayEquals(frame, codec.encode(codec.decode(frame, envelope, pool), envelope));
            for (int length = 0; length < frame.length; length++) {
                byte[] start = Arrays.copyOf(frame, length);
                assertThrows(MalformedException.class, () -> codec.decode(start, envelope, pool));
            }
            for (int bit = 8 * codec.headers(packet, envelope).length; bit < 8 * frame.length; bit++) {
                byte[] damaged = frame.clone();
                damaged[bit / 8] ^= (byte) (1 << bit % 8);
                assertThrows(MalformedException.class, () -> codec.decode(damaged, envelope, pool));
            }
        }
    }

    private Packet packet(Gid both, Opcode opcode, int payloadBytes) {
        Packet packet = pool.take(opcode.code(), true, payloadBytes);
        List.of(Grh.SOURCE_PREFIX, Grh.DESTINATION_PREFIX)
                .forEach(field -> field.set(packet.headers, Lrh.BYTES, both.prefix()));
        List.of(Grh.SOURCE_GUID, Grh.DESTINATION_GUID)
                .forEach(field -> field.set(packet.headers, Lrh.BYTES, both.guid()));
        new SplittableRandom(2).nextBytes(packet.heldPayload());
        return packet;
    }

    private static Datagram datagramOf(byte[] frame) {
        var datagram = new Datagram(ByteBuffer.wrap(frame), Ipv4.DESTINATION.get(frame, EthernetHeader.BYTES));
        datagram.at = DATAGRAM_AT;
        datagram.length = frame.length - DATAGRAM_AT;
        datagram.source = Ipv4.SOURCE.get(frame, EthernetHeader.BYTES);
        datagram.sourcePort = Udp.SOURCE_PORT.get(frame, DATAGRAM_AT - Udp.BYTES);
        datagram.typeOfService = Ipv4.TYPE_OF_SERVICE.get(frame, EthernetHeader.BYTES);
        datagram.timeToLive = Ipv4.TIME_TO_LIVE.get(frame, EthernetHeader.BYTES);
        return datagram;
    }
}
