package muslin.wire;

import static muslin.wire.Opcode.ACKNOWLEDGE;
import static muslin.wire.Opcode.UD_SEND;
import static muslin.wire.Opcode.UNKNOWN;
import static muslin.wire.Opcode.WRITE_ONLY;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import muslin.bits.Layout;
import muslin.bits.Member;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The headers, against packets from real adapters. */
class CapturedPacketsTest {
    private final PacketPool pool = new PacketPool();

    @ParameterizedTest
    @CsvSource({"sm-cm-ipoib.pcap,43,6", "rc-rdma-write.pcap,77,0"})
    void packetsAreRebuiltByteForByteFromTheirFields(String file, int count, int withGrh) throws Exception {
        List<byte[]> captured = Captures.packetsOf(file);
        int global = 0;
        for (byte[] wire : captured) {
            Packet parsed = PacketCodec.decode(wire, pool);
            assertNotEquals(UNKNOWN, parsed.opcode());
            global += parsed.isGlobal() ? 1 : 0;
            assertArrayEquals(wire, PacketCodec.encode(rebuild(parsed)), parsed::toString);
        }
        assertEquals(List.of(count, withGrh), List.of(captured.size(), global));
    }

    @Test
    void capturedWritesMeanWhatTheirFieldsSay() throws Exception {
        var opcodes = new HashMap<Opcode, Integer>();
        for (byte[] wire : Captures.packetsOf("rc-rdma-write.pcap")) {
            Packet packet = PacketCodec.decode(wire, pool);
            opcodes.merge(packet.opcode(), 1, Integer::sum);
            if (packet.opcode() == WRITE_ONLY) {
                assertEquals(packet.payloadBytes(), Reth.LENGTH.get(packet.headers, packet.extensionAt()));
            }
        }
        assertEquals(Map.of(WRITE_ONLY, 40, ACKNOWLEDGE, 33, UD_SEND, 4), opcodes);
    }

    private Packet rebuild(Packet parsed) {
        Packet dirty = pool.take(0, false, Mtu.MAX_BYTES);
        Arrays.fill(dirty.headers, (byte) -1);
        Arrays.fill(dirty.heldPayload(), (byte) -1);
        dirty.release();
        Packet fresh = pool.take(parsed.opcode().code(), parsed.isGlobal(), parsed.payloadBytes());
        assertSame(dirty, fresh);

        var layouts = new ArrayList<>(parsed.isGlobal() ? List.of(Lrh.LAYOUT, Grh.LAYOUT) : List.of(Lrh.LAYOUT));
        layouts.add(Bth.LAYOUT);
        layouts.addAll(parsed.opcode().extensions());
        // These follow from the opcode and the payload, so the packet must work them out for itself.
        Set<Member> derived =
                Set.of(Lrh.NEXT_HEADER, Lrh.PACKET_WORDS, Grh.VERSION, Grh.NEXT_HEADER, Grh.PAYLOAD_BYTES, Bth.PAD);
        int at = 0;
        for (Layout layout : layouts) {
            for (Member field : layout.members()) {
                if (!derived.contains(field)) {
                    field.write(fresh.headers, at, field.read(parsed.headers, at));
                }
            }
            at += layout.bytes();
        }
        System.arraycopy(parsed.heldPayload(), 0, fresh.heldPayload(), 0, parsed.payloadBytes());
        return fresh;
    }
}
