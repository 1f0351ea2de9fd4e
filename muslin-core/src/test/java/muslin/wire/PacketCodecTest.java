package muslin.wire;

import static muslin.wire.Opcode.SEND_ONLY;
import static muslin.wire.Opcode.WRITE_ONLY;
import static muslin.wire.Opcode.WRITE_ONLY_IMMEDIATE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PacketCodecTest {
    private final PacketPool pool = new PacketPool();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyOpcodeAndPaddingSurvivesTheWire(boolean global) throws Exception {
        for (Opcode opcode : Opcode.values()) {
            for (int bytes : new int[] {0, 1, 2, 3, 4096}) {
                byte[] wire = encode(opcode, global, bytes);
                Packet packet = PacketCodec.decode(wire, pool);
                assertEquals(
                        List.of(opcode, global, bytes),
                        List.of(packet.opcode(), packet.isGlobal(), packet.payloadBytes()));
                assertArrayEquals(wire, PacketCodec.encode(packet));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anyFlippedBitOrWrongLengthIsRefused(boolean global) {
        byte[] wire = encode(WRITE_ONLY_IMMEDIATE, global, 21);
        for (int bit = 0; bit < wire.length * 8; bit++) {
            byte[] damaged = wire.clone();
            damaged[bit / 8] ^= (byte) (1 << (bit % 8));
            expectRefusal(damaged);
        }
        for (int length = 0; length < wire.length; length++) {
            expectRefusal(Arrays.copyOf(wire, length));
        }
        expectRefusal(Arrays.copyOf(wire, wire.length + 4));
    }

    @Test
    void icrcSeesDamageThatASwitchResealedButNotAChangeOfLane() throws Exception {
        byte[] wire = encode(SEND_ONLY, false, 8);
        Lrh.VL.set(wire, 0, 3);
        Bth.FECN.set(wire, Lrh.BYTES, true);
        Packet packet = PacketCodec.decode(withVcrc(wire), pool);
        assertEquals(3, packet.vl());
        packet.release();
        wire[Lrh.BYTES + Bth.BYTES] ^= 1;
        expectRefusal(withVcrc(wire));
    }

    @Test
    void headersThatDoNotFitAreRefusedDespiteGoodChecksums() {
        for (Consumer<byte[]> spoil : List.<Consumer<byte[]>>of(
                headers -> Lrh.NEXT_HEADER.set(headers, 0, 0),
                headers -> Lrh.NEXT_HEADER.set(headers, 0, Lrh.NEXT_IS_GRH),
                headers -> Bth.OPCODE.set(headers, Lrh.BYTES, WRITE_ONLY.code()),
                headers -> Bth.PAD.set(headers, Lrh.BYTES, 1))) {
            Packet packet = new PacketPool().take(SEND_ONLY.code(), false, 0);
            spoil.accept(packet.headers);
            expectRefusal(PacketCodec.encode(packet));
        }
    }

    @Test
    void packetCannotBeReleasedTwice() {
        Packet packet = pool.take(0, false, 0);
        packet.release();
        assertThrows(IllegalStateException.class, packet::release);
    }

    private static byte[] encode(Opcode opcode, boolean global, int bytes) {
        Packet packet = new PacketPool().take(opcode.code(), global, bytes);
        new SplittableRandom(bytes).nextBytes(packet.heldPayload());
        return PacketCodec.encode(packet);
    }

    private static byte[] withVcrc(byte[] wire) {
        int at = wire.length - Packet.VCRC_BYTES;
        return ByteBuffer.wrap(wire)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putShort(at, Crc.variant(wire, at))
                .array();
    }

    private void expectRefusal(byte[] wire) {
        assertThrows(Framing.MalformedException.class, () -> PacketCodec.decode(wire, pool));
        assertEquals(0, pool.inUse());
    }
}
