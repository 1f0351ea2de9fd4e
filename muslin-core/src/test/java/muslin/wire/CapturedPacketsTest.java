package muslin.wire;

import static muslin.wire.Opcode.ACKNOWLEDGE;
import static muslin.wire.Opcode.UD_SEND;
import static muslin.wire.Opcode.UNKNOWN;
import static muslin.wire.Opcode.WRITE_ONLY;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import muslin.bits.Layout;
import muslin.bits.Member;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Packets from real adapters. Their licences keep them outside the project, in a folder beside the checkout. */
class CapturedPacketsTest {
    private static final Path CAPTURES =
            Path.of(System.getProperty("muslin.checkout", ".."), "../shared/data/topologies/captures");
    private static final int FILE_HEADER_BYTES = 24;
    private static final int RECORD_HEADER_BYTES = 16;
    private static final int ERF_HEADER_BYTES = 16;
    private static final int ERF_WIRE_LENGTH_AT = 14;

    private final PacketPool pool = new PacketPool();

    @BeforeEach
    void needCaptures() {
        if (!Files.isDirectory(CAPTURES)) {
            String reason = "there are no captures in " + CAPTURES;
            assertNull(System.getenv("CI"), reason);
            System.err.println("Skipped: " + reason);
            Assumptions.abort(reason);
        }
    }

    @ParameterizedTest
    @CsvSource({"sm-cm-ipoib.pcap,43,6", "rc-rdma-write.pcap,77,0"})
    void packetsAreRebuiltByteForByteFromTheirFields(String file, int count, int withGrh) throws Exception {
        List<byte[]> captured = packetsOf(file);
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
        for (byte[] wire : packetsOf("rc-rdma-write.pcap")) {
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

    private static List<byte[]> packetsOf(String name) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(CAPTURES.resolve(name)));
        ByteBuffer pcap = file.duplicate()
                .order(file.getInt(0) >>> 16 == 0xA1B2 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        var packets = new ArrayList<byte[]>();
        for (int at = FILE_HEADER_BYTES; at < file.limit(); at += RECORD_HEADER_BYTES + pcap.getInt(at + 8)) {
            int erfAt = at + RECORD_HEADER_BYTES;
            byte[] wire = new byte[file.getShort(erfAt + ERF_WIRE_LENGTH_AT)];
            file.get(erfAt + ERF_HEADER_BYTES, wire);
            packets.add(wire);
        }
        return packets;
    }
}
