package muslin.transport;

import static muslin.transport.Script.MTU;
import static muslin.transport.Script.TIMEOUT_PS;
import static muslin.transport.Status.LOC_PROT_ERR;
import static muslin.transport.Status.REM_OP_ERR;
import static muslin.transport.Status.SUCCESS;
import static muslin.transport.Status.WR_FLUSH_ERR;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayDeque;
import java.util.List;
import java.util.SplittableRandom;
import muslin.engine.Engine;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How payload bytes get from one memory to another, and what happens when they cannot. */
class DmaTest {
    private static final long HOLD_PS = Engine.MICROSECOND;

    private final Engine engine = new Engine();
    private final PacketPool packets = new PacketPool();
    private final Dma dma = new Dma(engine, HOLD_PS);
    private final Station local = new Station(engine, packets, dma, QpType.RC, 2, 1 << 20);
    private final Station remote = new Station(engine, packets, dma, QpType.RC, 4, 1 << 20);
    private int localKey = local.region.key();

    @BeforeEach
    void connect() {
        local.bringTo(QpState.READY_TO_SEND, Tenant.pathTo(4, remote.qp.number()));
        remote.bringTo(QpState.READY_TO_SEND, Tenant.pathTo(2, local.qp.number()));
        new SplittableRandom(1).nextBytes(local.memory.bytes);
    }

    @AfterEach
    void poolIsWhole() {
        assertEquals(0, packets.inUse());
    }

    @Test
    void packetsAndMessagesJoinIntoOneCallAtEachEnd() {
        post(Operation.WRITE, 0, 4096);
        post(Operation.WRITE, 8192, 4096);
        Packet otherTraffic = packets.take(0, false, 0);
        exchange();
        otherTraffic.release();
        engine.advance(HOLD_PS - 1);
        assertEquals(List.of(), local.sent, "a completion overtook its bytes");
        engine.advance(1);
        assertEquals(List.of(span(0, 4096), span(8192, 4096)), local.memory.reads);
        assertEquals(List.of(1, 1), List.of(local.memory.calls, remote.memory.calls));
        assertEquals(List.of(SUCCESS, SUCCESS), statuses(local.sent));
    }

    @ParameterizedTest
    @CsvSource({"3,1000,960,43", "0,1024,960,64", "63,2,64,1", "70,9,70,9"})
    void lastCacheLineIsWrittenLastAndAlone(int address, int length, int lastAt, int lastLength) {
        post(Operation.WRITE, address, length);
        finish();
        assertEquals(span(lastAt, lastLength), remote.memory.writes.getLast());
        assertArrayEquals(local.memory.slice(address, length), remote.memory.slice(address, length));
    }

    @Test
    void messageThatNothingCanJoinIsNotHeld() {
        post(Operation.WRITE, 0, 8);
        exchange();
        engine.advance(0);
        assertArrayEquals(local.memory.slice(0, 8), remote.memory.slice(0, 8));
    }

    @Test
    void crewThatLagsAsFarAsItMayStillLandsEveryByteBeforeTheCompletion() {
        var waiting = new ArrayDeque<CopyBatch>();
        dma.employ(new CopyCrew() {
            @Override
            public void submit(CopyBatch batch, CopyBatch.Bench bench) {
                waiting.add(batch);
                assertTrue(waiting.size() <= DEPTH);
            }

            @Override
            public int unfinished() {
                return waiting.size();
            }

            @Override
            public void finishOldest(CopyBatch.Bench bench) {
                assertEquals(List.of(), local.sent);
                CopyCrew.ALONE.submit(waiting.remove(), bench);
            }
        });
        post(Operation.WRITE, 0, 1 << 20);
        finish();
        assertEquals(List.of(SUCCESS), statuses(local.sent));
        assertArrayEquals(local.memory.bytes, remote.memory.bytes);
    }

    @Test
    void messageLargerThanABatchArrivesWhole() {
        post(Operation.WRITE, 0, 1 << 20);
        finish();
        assertArrayEquals(local.memory.bytes, remote.memory.bytes);
    }

    @Test
    void manySmallPiecesFitTheBatch() {
        for (int i = 0; i < 200; i++) {
            long first = 64L * i;
            local.post(request -> {
                request.operation = Operation.WRITE;
                request.remoteAddress = first + 48;
                request.remoteKey = remote.region.key();
                for (int entry = 0; entry < Limits.SCATTER_ENTRIES; entry++) {
                    request.addEntry(first + 2L * entry, 1, localKey);
                }
            });
        }
        finish();
        for (int i = 0; i < 200 * 32; i++) {
            assertEquals(local.memory.bytes[2 * i], remote.memory.bytes[i / 32 * 64 + 48 + i % 32]);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void unreadableSourceNeverYieldsASuccess(boolean copiesAtOnce) {
        local.memory.unreadableFrom = 5000;
        for (int address : new int[] {0, 4096, 2048}) {
            remote.postReceive(request -> request.addEntry(address, 1024, remote.region.key()));
            post(Operation.SEND, address, 1024);
        }
        while (copiesAtOnce && carryBothWays()) {
            dma.flush();
        }
        finish();
        assertEquals(List.of(SUCCESS, LOC_PROT_ERR, WR_FLUSH_ERR), statuses(local.sent));
        assertArrayEquals(new byte[1024], remote.memory.slice(2048, 1024));
        assertEquals(QpState.ERROR, local.qp.state());
        remote.qp.fail(null);
        dma.flush();
        assertEquals(List.of(SUCCESS, WR_FLUSH_ERR, WR_FLUSH_ERR), statuses(remote.received));
    }

    @ParameterizedTest
    @CsvSource({"true,REM_OP_ERR", "false,RETRY_EXC_ERR"})
    void readOfUnreadableMemoryFails(boolean ownerLives, Status status) {
        remote.memory.unreadableFrom = 5000;
        remote.memory.alive = ownerLives;
        post(Operation.READ, 0, 1024);
        post(Operation.READ, 4096, 1024);
        post(Operation.READ, 2048, 1024);
        finish();
        assertEquals(List.of(SUCCESS, status, WR_FLUSH_ERR), statuses(local.sent));
    }

    @ParameterizedTest
    @CsvSource({
        "WRITE,true,LOC_PROT_ERR",
        "WRITE,false,REM_ACCESS_ERR",
        "READ,true,LOC_PROT_ERR",
        "READ,false,RETRY_EXC_ERR"
    })
    void nothingIsTouchedAfterDeregistration(Operation operation, boolean atRequester, Status status) {
        Station owner = atRequester ? local : remote;
        post(operation, 0, 4096);
        carry(local, remote);
        carry(remote, local);
        Station sender = operation == Operation.READ ? remote : local;
        Station receiver = operation == Operation.READ ? local : remote;
        Packet inFlight = sender.port.pull(engine.nowPs());
        owner.transport.keys().deregister(owner.region);
        int calls = owner.memory.calls;
        receiver.deliver(receiver.port, inFlight);
        finish();
        assertEquals(calls, owner.memory.calls);
        assertEquals(List.of(status), statuses(local.sent));
    }

    @Test
    void receiveBufferIsNotTouchedAfterDeregistration() {
        remote.postReceive(request -> request.addEntry(0, 1024, remote.region.key()));
        post(Operation.SEND, 0, 1024);
        carry(local, remote);
        remote.transport.keys().deregister(remote.region);
        finish();
        assertEquals(List.of(span(0, MTU)), remote.memory.writes);
        assertEquals(List.of(LOC_PROT_ERR), statuses(remote.received));
        assertEquals(List.of(REM_OP_ERR), statuses(local.sent));
    }

    @Test
    void packetOfADestroyedQpCarriesNothing() {
        post(Operation.WRITE, 0, 8);
        Packet inFlight = local.port.pull(0);
        local.transport.destroy(local.qp);
        remote.deliver(remote.port, inFlight);
        finish();
        assertEquals(0, local.memory.calls + remote.memory.calls);
    }

    @Test
    void regionIsAddressedByItsIova() throws VerbsException {
        localKey = local.transport
                .keys()
                .register(local.domain, local.memory, 500, 0, 8, Access.ALL)
                .key();
        post(Operation.WRITE, 0, 8);
        finish();
        assertArrayEquals(local.memory.slice(500, 8), remote.memory.slice(0, 8));
    }

    private void post(Operation operation, int address, int length) {
        local.post(request -> {
            request.operation = operation;
            request.signalled = true;
            request.remoteAddress = address;
            request.remoteKey = remote.region.key();
            request.addEntry(address, length, localKey);
        });
    }

    private boolean carry(Station from, Station to) {
        Packet packet = from.port.pull(engine.nowPs());
        if (packet != null) {
            to.deliver(to.port, packet);
        }
        return packet != null;
    }

    private boolean carryBothWays() {
        boolean forth = carry(local, remote);
        return carry(remote, local) || forth;
    }

    private void exchange() {
        boolean busy = true;
        while (busy) {
            busy = carryBothWays();
        }
    }

    /** Long enough for every retry. */
    private void finish() {
        for (int i = 0; i < 10; i++) {
            exchange();
            engine.advance(TIMEOUT_PS);
        }
    }

    private static WatchedMemory.Span span(long address, int length) {
        return new WatchedMemory.Span(address, length);
    }

    private static List<Status> statuses(List<Tenant.Done> completions) {
        return completions.stream().map(Tenant.Done::status).toList();
    }
}
