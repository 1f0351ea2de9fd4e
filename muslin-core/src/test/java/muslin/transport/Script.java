package muslin.transport;

import static muslin.wire.Opcode.ACKNOWLEDGE;
import static muslin.wire.Opcode.ATOMIC_ACKNOWLEDGE;
import static muslin.wire.Opcode.FETCH_ADD;
import static muslin.wire.Opcode.READ_REQUEST;
import static muslin.wire.Opcode.WRITE_ONLY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import muslin.bits.Field;
import muslin.bits.Member;
import muslin.engine.Engine;
import muslin.wire.Aeth;
import muslin.wire.AtomicAckEth;
import muslin.wire.AtomicEth;
import muslin.wire.Bth;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import muslin.wire.Pkey;
import muslin.wire.Psn;
import muslin.wire.Reth;
import muslin.wire.Route;

/**
 * One QP and a hand-held clock, with the test in the part of the peer. PSNs are given relative to the first one, which
 * lies just before the wrap, so that every script crosses it.
 */
final class Script implements AutoCloseable {
    static final int MTU = 256;
    static final long TIMEOUT_PS = 4096 * Engine.NANOSECOND * 16;
    static final int OWN_LID = 4;
    static final int PEER_LID = 8;
    static final int PEER_QPN = 0x4321;

    /** Where the QP's own writes, reads and atomics aim. */
    static final long REMOTE = 0x7000_0000_1000L;

    /** Every payload byte that the peer sends. */
    static final byte FILL = 0x5A;

    private static final int FIRST_PSN = Psn.MASK - 1;

    final Engine engine = new Engine();
    final PacketPool packets = new PacketPool();
    final Dma dma = new Dma(engine, Engine.NANOSECOND);
    final Station station;
    final QpAttributes attributes = Tenant.pathTo(PEER_LID, PEER_QPN);

    /** How long a packet takes to leave. */
    long wirePs;

    /** The packet that was expected last. */
    Packet last;

    private int sendsPosted;
    private int receivesPosted;
    private int sendsSeen;
    private int receivesSeen;

    Script(QpType type) {
        this(type, false);
    }

    Script(QpType type, boolean sharesReceives) {
        station = new Station(engine, packets, dma, type, OWN_LID, 64 * 1024, sharesReceives);
        attributes.sendPsn = FIRST_PSN;
        attributes.receivePsn = FIRST_PSN;
    }

    Script start() {
        station.bringTo(QpState.READY_TO_SEND, attributes);
        return this;
    }

    /** Also lifts the credit limit, which most scripts are not about. */
    Script connect() {
        return start().deliver(aeth(ACKNOWLEDGE, -1, Aeth.UNLIMITED_CREDITS, 0));
    }

    Script modify(QpState state, int mask) throws VerbsException {
        attributes.state = state;
        station.qp.modify(attributes, QpAttributes.STATE | mask);
        return this;
    }

    Script post(Operation operation, int bytes) {
        return post(operation, bytes, _ -> {});
    }

    Script post(Operation operation, int bytes, Consumer<SendRequest> extras) {
        int id = sendsPosted++;
        station.post(request -> {
            request.id = id;
            request.operation = operation;
            request.signalled = true;
            request.remoteAddress = REMOTE;
            request.addEntry(0, bytes, station.region.key());
            extras.accept(request);
        });
        return this;
    }

    Script postReceive(int bytes) {
        return postReceive(bytes, station.region.key());
    }

    Script postReceive(int bytes, int key) {
        int id = receivesPosted++;
        station.postReceive(request -> {
            request.id = id;
            request.addEntry(0, bytes, key);
        });
        return this;
    }

    Packet packet(Opcode opcode, int psn, int bytes) {
        int service = station.qp.config().type() == QpType.UC ? Opcode.TRANSPORT_UC : 0;
        return packet(opcode.code() | service, psn, bytes, null);
    }

    Packet packet(int opcode, int psn, int bytes, Route.Global to) {
        Packet packet = packets.take(opcode, to != null, bytes);
        new FakePort(1, PEER_LID).address().address(packet, new Route(1, OWN_LID, 0, 0, 0, to));
        Arrays.fill(packet.heldPayload(), FILL);
        with(packet, Bth.PKEY, Pkey.DEFAULT);
        with(packet, Bth.DESTINATION_QPN, station.qp.number());
        with(packet, Bth.ACK_REQUEST, packet.opcode().endsMessage() ? 1 : 0);
        return with(packet, Bth.PSN, Psn.add(FIRST_PSN, psn));
    }

    /** Sets a field of the BTH. */
    static Packet with(Packet packet, Field field, int value) {
        field.set(packet.headers, packet.bthAt(), value);
        return packet;
    }

    static Packet addressedTo(QueuePair other, Packet packet) {
        return with(packet, Bth.DESTINATION_QPN, other.number());
    }

    Packet reth(Opcode opcode, int psn, int bytes, long address, int length, int key) {
        Packet packet = packet(opcode, psn, bytes);
        Reth.ADDRESS.set(packet.headers, packet.extensionAt(), address);
        Reth.RKEY.set(packet.headers, packet.extensionAt(), key);
        Reth.LENGTH.set(packet.headers, packet.extensionAt(), length);
        return packet;
    }

    Packet write(int psn) {
        return reth(WRITE_ONLY, psn, 8, 0, 8, station.region.key());
    }

    Packet read(int psn, long address, int length) {
        return reth(READ_REQUEST, psn, 0, address, length, station.region.key());
    }

    Packet atomic(Opcode opcode, int psn, long address, long swapOrAdd, long compare) {
        Packet packet = packet(opcode, psn, 0);
        AtomicEth.ADDRESS.set(packet.headers, packet.extensionAt(), address);
        AtomicEth.RKEY.set(packet.headers, packet.extensionAt(), station.region.key());
        AtomicEth.SWAP_OR_ADD.set(packet.headers, packet.extensionAt(), swapOrAdd);
        AtomicEth.COMPARE.set(packet.headers, packet.extensionAt(), compare);
        return packet;
    }

    Packet addOne(int psn) {
        return atomic(FETCH_ADD, psn, 0, 1, 0);
    }

    Packet aeth(Opcode opcode, int psn, int syndrome, int msn) {
        Packet packet = packet(opcode, psn, 0);
        Aeth.SYNDROME.set(packet.headers, packet.extensionAt(), syndrome);
        Aeth.MSN.set(packet.headers, packet.extensionAt(), msn);
        return packet;
    }

    Script ack(int psn) {
        return answer(psn, 0);
    }

    Script answer(int psn, int syndrome) {
        return deliver(aeth(ACKNOWLEDGE, psn, syndrome, 0));
    }

    Script data(Opcode opcode, int psn, int bytes) {
        return deliver(packet(opcode, psn, bytes));
    }

    Script deliver(Packet... batch) {
        station.deliver(station.port, batch);
        return this;
    }

    Script advance(long durationPs) {
        engine.advance(durationPs);
        return this;
    }

    private Packet pull() {
        if (last != null) {
            last.release();
        }
        last = station.port.pull(engine.nowPs() + wirePs);
        last = last != null ? last : station.secondPort.pull(engine.nowPs() + wirePs);
        return last;
    }

    Script expect(Opcode opcode, int psn) {
        assertNotNull(pull(), "silence instead of " + opcode + " " + psn);
        assertEquals(opcode + " " + psn, last.opcode() + " " + Psn.distance(FIRST_PSN, last.psn()));
        return this;
    }

    /** A field of the last packet's BTH. */
    Script bth(Field field, int value) {
        assertEquals(value, field.get(last.headers, last.bthAt()), field.name());
        return this;
    }

    /** A field of the last packet's first extended header. */
    Script having(Member field, long value) {
        assertEquals(value, field.read(last.headers, last.extensionAt()), field.name());
        return this;
    }

    Script expectAck(int psn) {
        expect(ACKNOWLEDGE, psn);
        assertEquals(0, Aeth.SYNDROME.get(last.headers, last.extensionAt()) >> 5, "the kind of syndrome");
        return this;
    }

    Script expectNak(int psn, int syndrome) {
        return expect(ACKNOWLEDGE, psn).having(Aeth.SYNDROME, syndrome);
    }

    Script expectAtomicResult(int psn, long original) {
        expect(ATOMIC_ACKNOWLEDGE, psn);
        assertEquals(original, AtomicAckEth.ORIGINAL.get(last.headers, last.extensionAt() + 4));
        return this;
    }

    Script expectSilence() {
        assertNull(pull());
        return this;
    }

    /** That many packets leave, and no more. */
    Script expectPackets(int count) {
        for (int i = 0; i < count; i++) {
            assertNotNull(pull(), "only " + i + " packets");
        }
        return expectSilence();
    }

    /** The send completions since the last look, which must come in the order of posting. */
    Script expectCompleted(Status... statuses) {
        sendsSeen = checkNew(station.sent, sendsSeen, statuses);
        return this;
    }

    Script expectReceived(Status... statuses) {
        receivesSeen = checkNew(station.received, receivesSeen, statuses);
        return this;
    }

    private int checkNew(List<Tenant.Done> all, int seen, Status... statuses) {
        dma.flush();
        assertEquals(
                List.of(statuses),
                all.stream().skip(seen).map(Tenant.Done::status).toList());
        for (int i = seen; i < all.size(); i++) {
            assertEquals(i, all.get(i).id());
        }
        return all.size();
    }

    Script expectCount(TransportCounter counter, long value) {
        assertEquals(value, station.port.counters().get(counter), counter.label());
        return this;
    }

    Script expectState(QpState state) {
        assertEquals(state, station.qp.state());
        return this;
    }

    Script expectMemoryUntouched() {
        dma.flush();
        assertEquals(List.of(), station.memory.writes);
        return this;
    }

    @Override
    public void close() {
        station.transport.destroy(station.qp);
        while (pull() != null) {
            // Acknowledgements that the script did not look at.
        }
        assertEquals(0, packets.inUse(), "packets leaked");
    }
}
