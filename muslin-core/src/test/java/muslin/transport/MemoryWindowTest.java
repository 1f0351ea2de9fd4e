package muslin.transport;

import static muslin.transport.Script.MTU;
import static muslin.transport.Status.LOC_PROT_ERR;
import static muslin.transport.Status.LOC_QP_OP_ERR;
import static muslin.transport.Status.MW_BIND_ERR;
import static muslin.transport.Status.SUCCESS;
import static muslin.transport.Status.WR_FLUSH_ERR;
import static muslin.wire.Opcode.SEND_FIRST;
import static muslin.wire.Opcode.SEND_LAST_INVALIDATE;
import static muslin.wire.Opcode.SEND_ONLY;
import static muslin.wire.Opcode.SEND_ONLY_INVALIDATE;
import static muslin.wire.Opcode.WRITE_ONLY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import muslin.wire.Aeth;
import muslin.wire.Ieth;
import muslin.wire.Packet;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryWindowTest {
    private static final int START = 1000;
    private static final int BYTES = 100;

    @AutoClose
    private final Script qp = new Script(QpType.RC).connect();

    private final MemoryRegion region = qp.station.register(START, BYTES, Access.LOCAL_WRITE | Access.BIND);
    private final MemoryWindow one = qp.station.allocateWindow(MemoryWindow.Type.ONE);
    private final MemoryWindow two = qp.station.allocateWindow(MemoryWindow.Type.TWO);

    @Test
    void bindSendsNothingAndOpensTheRangeUnderANewKey() {
        int oldKey = open(one, Access.REMOTE_WRITE) ^ 1;
        qp.deliver(write(0, START + BYTES - 8, one.key())).expectAck(0);
        qp.deliver(write(1, START, oldKey)).expectNak(1, Aeth.NAK_ACCESS);
        assertEquals(List.of(new WatchedMemory.Span(START + BYTES - 8, 8)), qp.station.memory.writes);
    }

    @ParameterizedTest
    @CsvSource({"999,2", "1093,2", "1000,4"})
    void accessBeyondTheWindowOrItsRightsIsRefused(int address, int rights) {
        expectRefused(write(0, address, open(two, rights)));
    }

    @Test
    void unboundWindowGrantsNothing() {
        expectRefused(write(0, START, one.key()));
    }

    @Test
    void windowsKeyIsNoLocalKey() {
        int key = open(one, Access.ALL);
        qp.post(Operation.SEND, 0, request -> request.addEntry(START, 8, key));
        qp.expectSilence().expectCompleted(LOC_PROT_ERR);
    }

    @Test
    void zeroBasedWindowIsAddressedByOffset() {
        qp.deliver(write(0, 8, open(two, Access.REMOTE_WRITE | Access.ZERO_BASED)))
                .expectAck(0)
                .expectReceived();
        assertEquals(List.of(new WatchedMemory.Span(START + 8, 8)), qp.station.memory.writes);
    }

    // The region lacks the right to bind, then the local write right; the window is too long, empty or zero-based.
    @ParameterizedTest
    @CsvSource({"ONE,1,100,4", "ONE,16,100,2", "TWO,17,101,4", "TWO,17,0,4", "ONE,17,100,36"})
    void impossibleBindFailsTheQp(MemoryWindow.Type type, int regionRights, int bytes, int rights) {
        bind(qp.station.allocateWindow(type), qp.station.register(START, BYTES, regionRights), bytes, rights);
        qp.post(Operation.SEND, 8).expectSilence().expectCompleted(MW_BIND_ERR, WR_FLUSH_ERR);
    }

    @Test
    void openType2WindowCannotBeBoundAgain() {
        open(two, Access.REMOTE_WRITE);
        bind(two, region, BYTES, Access.REMOTE_READ).expectSilence().expectCompleted(MW_BIND_ERR);
    }

    @Test
    void regionIsHeldUntilAnEmptyBindClosesItsWindow() throws VerbsException {
        open(one, Access.REMOTE_WRITE);
        assertThrows(VerbsException.class, () -> region.requireUnused("region"));
        bind(one, region, 0, 0).expectSilence().expectCompleted(SUCCESS);
        region.requireUnused("region");
        expectRefused(write(0, START, one.key()));
    }

    @Test
    void bindKeepsItsPlaceInTheSendQueueAndTakesNoPsn() {
        qp.post(Operation.SEND, 8);
        bind(two, region, BYTES, Access.REMOTE_WRITE).post(Operation.SEND, 8);
        qp.expect(SEND_ONLY, 0).advance(Script.TIMEOUT_PS).expect(SEND_ONLY, 0).expectCompleted();
        qp.ack(0).expect(SEND_ONLY, 1).ack(1).expectCompleted(SUCCESS, SUCCESS, SUCCESS);
    }

    @Test
    void type1WindowServesTheWholeDomainAndType2OneQp() {
        QueuePair other = qp.station.addQp(qp.attributes);
        qp.deliver(Script.addressedTo(other, write(0, START, open(one, Access.REMOTE_WRITE))))
                .expectAck(0);
        qp.deliver(Script.addressedTo(other, write(1, START, open(two, Access.REMOTE_WRITE))));
        qp.expectNak(1, Aeth.NAK_ACCESS);
    }

    @Test
    void localInvalidationClosesAType2WindowAndNoOther() {
        int closed = open(two, Access.REMOTE_WRITE);
        int kept = open(one, Access.REMOTE_WRITE);
        qp.post(Operation.LOCAL_INVALIDATE, 0, request -> request.immediate = closed);
        qp.expectSilence().expectCompleted(SUCCESS);
        assertNull(two.viewFor(qp.station.qp));
        qp.post(Operation.LOCAL_INVALIDATE, 0, request -> request.immediate = kept);
        qp.expectSilence().expectCompleted(LOC_QP_OP_ERR);
    }

    @Test
    void keyToInvalidateTravelsInTheLastPacket() {
        qp.post(Operation.SEND_INVALIDATE, MTU + 1, request -> request.immediate = 0x1234_5678);
        qp.expect(SEND_FIRST, 0).expect(SEND_LAST_INVALIDATE, 1).having(Ieth.RKEY, 0x1234_5678);
    }

    @Test
    void peerClosesAType2WindowWithItsSend() {
        int key = open(two, Access.REMOTE_WRITE);
        qp.station.onCompletion = done -> assertTrue(((ReceiveRequest) done).invalidated && done.immediate == key);
        qp.postReceive(8).deliver(invalidating(key)).expectAck(0).expectReceived(SUCCESS);
        qp.deliver(write(1, START, key)).expectNak(1, Aeth.NAK_ACCESS);
    }

    @Test
    void peerCannotInvalidateARegion() {
        qp.postReceive(8);
        expectRefused(invalidating(region.key()));
    }

    @Test
    void peerOfAnotherQpCannotCloseTheWindow() {
        int key = open(two, Access.REMOTE_WRITE);
        qp.postReceive(8);
        expectRefused(Script.addressedTo(qp.station.addQp(qp.attributes), invalidating(key)));
        qp.deliver(write(0, START, key)).expectAck(0);
    }

    private Script bind(MemoryWindow window, MemoryRegion onto, int bytes, int rights) {
        var binding = new SendRequest.Binding(window.key(), window.key() ^ 1, onto.key(), START, bytes, rights);
        return qp.post(Operation.BIND_WINDOW, 0, request -> request.binding = binding);
    }

    private int open(MemoryWindow window, int rights) {
        bind(window, region, BYTES, rights).expectSilence().expectCompleted(SUCCESS);
        return window.key();
    }

    private Packet write(int psn, long address, int key) {
        return qp.reth(WRITE_ONLY, psn, 8, address, 8, key);
    }

    private Packet invalidating(int key) {
        Packet packet = qp.packet(SEND_ONLY_INVALIDATE, 0, 8);
        Ieth.RKEY.set(packet.headers, packet.extensionAt(), key);
        return packet;
    }

    private void expectRefused(Packet request) {
        qp.deliver(request).expectNak(0, Aeth.NAK_ACCESS).expectMemoryUntouched();
    }
}
