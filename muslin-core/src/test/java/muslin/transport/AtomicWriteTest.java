package muslin.transport;

import static muslin.transport.Status.SUCCESS;
import static muslin.wire.Opcode.ATOMIC_WRITE;
import static muslin.wire.Opcode.READ_RESPONSE_ONLY;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import muslin.wire.Aeth;
import muslin.wire.Packet;
import muslin.wire.Reth;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AtomicWriteTest {
    @AutoClose
    private final Script qp = new Script(QpType.RC).connect();

    @Test
    void requestCarriesItsWordAndOnlyAnEmptyReadResponseCompletesIt() {
        qp.post(Operation.ATOMIC_WRITE, 0, request -> request.inline(8)[7] = 9);
        qp.expect(ATOMIC_WRITE, 0).having(Reth.ADDRESS, Script.REMOTE).having(Reth.LENGTH, 8);
        assertEquals(9, qp.last.heldPayload()[7]);
        qp.ack(0).expectCompleted().expect(ATOMIC_WRITE, 0);
        qp.data(READ_RESPONSE_ONLY, 0, 0).expectCompleted(SUCCESS);
    }

    @Test
    void responderStoresTheWordOnceAndAnswersEachCopy() {
        qp.deliver(request(16, 8)).expect(READ_RESPONSE_ONLY, 0);
        qp.deliver(request(16, 8)).expect(READ_RESPONSE_ONLY, 0).expectReceived();
        assertEquals(0, qp.last.payloadBytes());
        assertEquals(List.of(new WatchedMemory.Span(16, 8)), qp.station.memory.writes);
    }

    @ParameterizedTest
    @CsvSource({"4,8", "8,4", "8,16"})
    void anythingButOneAlignedWordIsInvalid(int address, int bytes) {
        qp.deliver(request(address, bytes))
                .expectNak(0, Aeth.NAK_INVALID_REQUEST)
                .expectMemoryUntouched();
    }

    private Packet request(long address, int bytes) {
        return qp.reth(ATOMIC_WRITE, 0, bytes, address, bytes, qp.station.region.key());
    }
}
