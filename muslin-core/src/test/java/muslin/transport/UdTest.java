package muslin.transport;

import static muslin.transport.Script.OWN_LID;
import static muslin.transport.Script.PEER_LID;
import static muslin.transport.Script.PEER_QPN;
import static muslin.transport.Status.LOC_LEN_ERR;
import static muslin.transport.Status.LOC_QP_OP_ERR;
import static muslin.transport.Status.SUCCESS;
import static muslin.transport.Status.WR_FLUSH_ERR;
import static muslin.transport.TransportCounter.PKT_DROPS;
import static muslin.wire.Opcode.SEND_ONLY;
import static muslin.wire.Opcode.UD_SEND;
import static muslin.wire.Opcode.UD_SEND_IMMEDIATE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import muslin.wire.Bth;
import muslin.wire.Deth;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import muslin.wire.Route;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UdTest {
    private static final int QKEY = 0x1111;
    private static final MulticastGroups.Group GROUP = new MulticastGroups.Group(0xFF12L << 48, 7, 0xC001);

    @AutoClose
    private final Script qp = new Script(QpType.UD);

    @BeforeEach
    void start() {
        qp.attributes.qkey = QKEY;
        qp.start();
    }

    @Test
    void datagramCarriesItsOwnAddressAndCompletesUnanswered() {
        send(Operation.SEND, 4096, 7).expect(UD_SEND, 0).bth(Bth.DESTINATION_QPN, PEER_QPN);
        qp.having(Deth.QKEY, 7).having(Deth.SOURCE_QPN, qp.station.qp.number()).expectCompleted(SUCCESS);
        assertEquals(List.of(33, 5), List.of(qp.last.dlid(), qp.last.sl()));
        send(Operation.SEND_IMMEDIATE, 0, 0x8000_0007)
                .expect(UD_SEND_IMMEDIATE, 1)
                .having(Deth.QKEY, QKEY);
    }

    @Test
    void bufferMayBeReusedOnceTheSendIsComplete() {
        qp.station.memory.bytes[0] = 1;
        send(Operation.SEND, 8, QKEY).expect(UD_SEND, 0).expectCompleted(SUCCESS);
        qp.station.memory.bytes[0] = 2;
        assertTrue(qp.last.fetchPayload());
        assertEquals(1, qp.last.heldPayload()[0]);
    }

    @ParameterizedTest
    @CsvSource({"SEND,4097,LOC_LEN_ERR", "WRITE,8,LOC_QP_OP_ERR", "SEND,2000,LOC_PROT_ERR"})
    void failedSendStopsOnlyTheSendQueue(Operation operation, int bytes, Status status) throws VerbsException {
        qp.station.memory.unreadableFrom = 1000;
        send(operation, bytes, QKEY);
        send(Operation.SEND, 8, QKEY).expectSilence().expectCompleted(status, WR_FLUSH_ERR);
        qp.expectState(QpState.SEND_QUEUE_ERROR)
                .postReceive(48)
                .deliver(datagram(QKEY, null))
                .expectReceived(SUCCESS);
        qp.modify(QpState.READY_TO_SEND, 0);
        send(Operation.SEND, 8, QKEY).expect(UD_SEND, 0).expectCompleted(SUCCESS);
    }

    @Test
    void sendWithoutAnAddressFails() {
        qp.post(Operation.SEND, 8).expectSilence().expectCompleted(LOC_QP_OP_ERR);
    }

    @Test
    void payloadLandsAfterRoomForAGrh() {
        var details = new ArrayList<Object>();
        qp.station.onCompletion = done -> {
            var receive = (ReceiveRequest) done;
            details.add(List.of(receive.length, receive.sourceQpn, receive.sourceLid, receive.hasGrh));
        };
        qp.postReceive(48).deliver(datagram(QKEY, null)).expectReceived(SUCCESS).expectSilence();
        assertEquals(List.of(new WatchedMemory.Span(40, 8)), qp.station.memory.writes);

        Packet global = datagram(QKEY, new Route.Global(Grh.LINK_LOCAL_PREFIX, FakePort.guidOf(OWN_LID), 0, 1, 2, 3));
        byte[] grh = Arrays.copyOfRange(global.headers, 8, 48);
        qp.postReceive(48).deliver(global).expectReceived(SUCCESS);
        assertArrayEquals(grh, qp.station.memory.slice(0, 40));
        assertEquals(List.of(List.of(48, PEER_QPN, PEER_LID, false), List.of(48, PEER_QPN, PEER_LID, true)), details);
    }

    @Test
    void unwantedDatagramsAreDroppedAndCounted() {
        qp.deliver(datagram(QKEY, null)).postReceive(48).deliver(datagram(QKEY + 1, null));
        qp.deliver(Script.with(datagram(QKEY, null), Bth.PKEY, 0x8002)).data(SEND_ONLY, 0, 8);
        qp.expectSilence().expectReceived().expectCount(PKT_DROPS, 4);
        assertEquals(1, qp.station.port.address().qkeyViolations());
    }

    @Test
    void datagramBeyondTheBufferFailsTheReceive() {
        qp.postReceive(47)
                .deliver(datagram(QKEY, null))
                .expectReceived(LOC_LEN_ERR)
                .expectMemoryUntouched();
    }

    @Test
    void multicastReachesEachAttachedQpOnce() throws VerbsException {
        MulticastGroups groups = qp.station.transport.groups();
        QueuePair other = qp.station.addQp(qp.attributes);
        qp.postReceive(48).postReceive(48).postReceive(48).postReceive(48);
        for (QueuePair member : List.of(qp.station.qp, other, other)) {
            groups.attach(member, GROUP);
        }
        qp.deliver(multicast(GROUP.suffix())).expectReceived(SUCCESS, SUCCESS);
        qp.deliver(multicast(GROUP.suffix() + 1)).expectReceived().expectCount(PKT_DROPS, 1);
        groups.detach(other, GROUP);
        qp.deliver(multicast(GROUP.suffix())).expectReceived(SUCCESS);
        assertThrows(VerbsException.class, () -> groups.detach(other, GROUP));
    }

    @Test
    void onlyMulticastAddressesCanBeJoined() {
        for (var group : List.of(
                new MulticastGroups.Group(Grh.LINK_LOCAL_PREFIX, 1, GROUP.lid()),
                new MulticastGroups.Group(GROUP.prefix(), 1, 0xBFFF),
                new MulticastGroups.Group(GROUP.prefix(), 1, 0xFFFF))) {
            assertThrows(
                    VerbsException.class, () -> qp.station.transport.groups().attach(qp.station.qp, group));
        }
    }

    private Packet multicast(long suffix) {
        Packet packet = datagram(QKEY, new Route.Global(GROUP.prefix(), suffix, 0, 0, 0, 1));
        Lrh.DLID.set(packet.headers, 0, GROUP.lid());
        return Script.with(packet, Bth.DESTINATION_QPN, MulticastGroups.QPN);
    }

    private Script send(Operation operation, int bytes, int qkey) {
        return qp.post(operation, bytes, request -> {
            request.route = Route.local(1, 33, 5);
            request.remoteQpn = PEER_QPN;
            request.remoteQkey = qkey;
        });
    }

    private Packet datagram(int qkey, Route.Global to) {
        Packet packet = qp.packet(UD_SEND.code(), 77, 8, to);
        Deth.QKEY.set(packet.headers, packet.extensionAt(), qkey);
        Deth.SOURCE_QPN.set(packet.headers, packet.extensionAt(), PEER_QPN);
        return packet;
    }
}
