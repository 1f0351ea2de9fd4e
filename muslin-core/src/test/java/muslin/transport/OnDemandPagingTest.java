package muslin.transport;

import static muslin.transport.Script.MTU;
import static muslin.transport.Status.LOC_PROT_ERR;
import static muslin.transport.Status.SUCCESS;
import static muslin.wire.Opcode.READ_REQUEST;
import static muslin.wire.Opcode.READ_RESPONSE_ONLY;
import static muslin.wire.Opcode.SEND_ONLY;
import static muslin.wire.Opcode.WRITE_FIRST;
import static muslin.wire.Opcode.WRITE_ONLY;

import muslin.wire.Aeth;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OnDemandPagingTest {
    @AutoClose
    private final Script qp = new Script(QpType.RC).connect();

    private final WatchedMemory memory = qp.station.memory;
    private final int key = qp.station
            .register(0, Long.MAX_VALUE, Access.ALL | Access.ON_DEMAND)
            .key();

    @Test
    void writeThatEndsInAHoleChangesNothing() {
        memory.unreadableFrom = MTU;
        qp.deliver(qp.reth(WRITE_FIRST, 0, MTU, 0, MTU + 1, key))
                .expectNak(0, Aeth.NAK_ACCESS)
                .expectMemoryUntouched();
    }

    @Test
    void readOnlyPageCanBeReadButNotWritten() {
        memory.readOnlyFrom = 0;
        qp.deliver(qp.reth(READ_REQUEST, 0, 0, 0, 8, key)).expect(READ_RESPONSE_ONLY, 0);
        qp.deliver(qp.reth(WRITE_ONLY, 1, 8, 0, 8, key))
                .expectNak(1, Aeth.NAK_ACCESS)
                .expectMemoryUntouched();
    }

    @Test
    void receiveNeedsItsPagesOnlyWhenTheMessageComes() {
        memory.unreadableFrom = 0;
        qp.postReceive(8, key).postReceive(8, key);
        memory.unreadableFrom = Long.MAX_VALUE;
        qp.data(SEND_ONLY, 0, 8).expectAck(0).expectReceived(SUCCESS);
        memory.readOnlyFrom = 7;
        qp.data(SEND_ONLY, 1, 8).expectNak(1, Aeth.NAK_OPERATION).expectReceived(LOC_PROT_ERR);
    }
}
