package muslin.transport;

import static muslin.transport.Script.OWN_LID;
import static muslin.transport.Script.PEER_LID;
import static muslin.transport.Script.PEER_QPN;
import static muslin.transport.Script.TIMEOUT_PS;
import static muslin.transport.Status.RETRY_EXC_ERR;
import static muslin.transport.Status.SUCCESS;
import static muslin.transport.TransportCounter.PKT_DROPS;
import static muslin.wire.Opcode.ACKNOWLEDGE;
import static muslin.wire.Opcode.SEND_ONLY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import muslin.transport.QpAttributes.Migration;
import muslin.wire.Bth;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.Pkey;
import muslin.wire.Route;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which packets reach a QP, how its own are addressed, and path migration. */
class RcPathTest {
    private static final int ALTERNATE_LID = 20;
    private static final long SUBNET = 0xFEC0_0000_0000_0001L;

    @AutoClose
    private final Script qp = new Script(QpType.RC);

    @Test
    void packetForAnAbsentQpIsCountedAsDropped() {
        qp.connect().deliver(Script.with(qp.write(0), Bth.DESTINATION_QPN, 0x9999));
        qp.expectSilence().expectCount(PKT_DROPS, 1);
    }

    @Test
    void qpInResetInitOrErrorDropsAndCounts() throws VerbsException {
        qp.deliver(qp.write(0)).expectCount(PKT_DROPS, 1);
        qp.station.bringTo(QpState.INIT, qp.attributes);
        qp.deliver(qp.write(0)).expectCount(PKT_DROPS, 2);
        qp.start().modify(QpState.ERROR, 0);
        qp.deliver(qp.write(0)).expectCount(PKT_DROPS, 3).expectSilence().expectMemoryUntouched();
    }

    @Test
    void packetOffThePathIsDroppedUncounted() {
        qp.connect().deliver(from(PEER_LID + 1, qp.write(0)));
        qp.deliver(global(Grh.LINK_LOCAL_PREFIX, FakePort.guidOf(OWN_LID)));
        qp.station.deliver(qp.station.secondPort, qp.write(0));
        qp.expectSilence().expectMemoryUntouched().expectCount(PKT_DROPS, 0);
        qp.deliver(qp.write(0)).expectAck(0);
    }

    @Test
    void responseOffThePathConfirmsNothing() {
        qp.connect().post(Operation.SEND, 8).expect(SEND_ONLY, 0);
        qp.deliver(from(PEER_LID + 1, qp.aeth(ACKNOWLEDGE, 0, 0, 1))).expectCompleted();
        qp.ack(0).expectCompleted(SUCCESS);
    }

    @Test
    void globalPathNeedsAGrhWhoseGidsFit() {
        long own = FakePort.guidOf(OWN_LID);
        qp.station.port.address().assign(SUBNET, OWN_LID, 0, 1);
        var peer = new Route.Global(SUBNET, FakePort.guidOf(PEER_LID), 0, 3, 77, 9);
        qp.attributes.route = new Route(1, PEER_LID, 0, 0, 0, peer);
        qp.start().postReceive(8).postReceive(8);
        Packet wrongGuid = global(SUBNET, own);
        Grh.SOURCE_GUID.set(wrongGuid.headers, Lrh.BYTES, 1);
        Packet wrongPrefix = global(SUBNET, own);
        Grh.SOURCE_PREFIX.set(wrongPrefix.headers, Lrh.BYTES, SUBNET + 1);
        qp.deliver(qp.write(0), global(SUBNET, own + 1), global(SUBNET + 1, own), wrongGuid, wrongPrefix);
        qp.expectSilence().expectCount(PKT_DROPS, 0);

        qp.deliver(global(SUBNET, own)).expectAck(0);
        assertEquals(peer.guid(), Grh.DESTINATION_GUID.get(qp.last.headers, Lrh.BYTES));
        assertEquals(own, Grh.SOURCE_GUID.get(qp.last.headers, Lrh.BYTES));
        assertEquals(77, Grh.FLOW_LABEL.get(qp.last.headers, Lrh.BYTES));
        qp.deliver(global(Grh.LINK_LOCAL_PREFIX, own)).expectAck(0);
    }

    @ParameterizedTest
    @CsvSource({
        "0xFFFF,0xFFFF,true",
        "0x7FFF,0xFFFF,true",
        "0x7FFF,0x7FFF,false",
        "0x8001,0x8002,false",
        "0x8000,0x8000,false"
    })
    void pkeysMatchInOnePartitionWithAFullMember(int one, int other, boolean match) {
        assertEquals(match, Pkey.matches(one, other));
        assertEquals(match, Pkey.matches(other, one));
    }

    @Test
    void wrongPkeyIsCountedAfterTheGidsAndBeforeTheSlid() {
        qp.connect().deliver(Script.with(global(SUBNET, 1), Bth.PKEY, 0x8001)).expectCount(PKT_DROPS, 0);
        qp.deliver(from(PEER_LID + 1, Script.with(qp.write(0), Bth.PKEY, 0x8001)));
        qp.expectSilence().expectCount(PKT_DROPS, 1);
        assertEquals(1, qp.station.port.address().pkeyViolations());
    }

    @Test
    void requestsAndAcksTakeTheirAddressesFromThePath() {
        qp.station.port.address().assign(Grh.LINK_LOCAL_PREFIX, OWN_LID, 2, 1);
        qp.attributes.route = new Route(1, PEER_LID, 11, 3, 0, null);
        qp.connect().post(Operation.SEND, 8).deliver(qp.write(0));
        for (Opcode opcode : List.of(ACKNOWLEDGE, SEND_ONLY)) {
            qp.expect(opcode, 0).bth(Bth.PKEY, 0xFFFF).bth(Bth.DESTINATION_QPN, PEER_QPN);
            assertEquals(List.of(11, OWN_LID + 3, PEER_LID), List.of(qp.last.sl(), qp.last.slid(), qp.last.dlid()));
        }
    }

    @Test
    void armedQpMigratesOnARequestThatFitsTheAlternatePath() throws VerbsException {
        arm();
        qp.deliver(Script.with(qp.write(1), Bth.MIGRATED, 1)).expectSilence();
        assertEquals(Migration.ARMED, migration());

        qp.station.deliver(qp.station.secondPort, from(ALTERNATE_LID, Script.with(qp.write(1), Bth.MIGRATED, 1)));
        expectMigrated(ACKNOWLEDGE, 1);
    }

    @Test
    void armedQpOutOfRetriesMigratesAndGetsANewBudget() throws VerbsException {
        qp.attributes.retryCount = 1;
        arm();
        qp.post(Operation.SEND, 8)
                .expect(SEND_ONLY, 0)
                .advance(TIMEOUT_PS)
                .expect(SEND_ONLY, 0)
                .advance(TIMEOUT_PS);
        expectMigrated(SEND_ONLY, 0);
        qp.advance(TIMEOUT_PS).expect(SEND_ONLY, 0).expectCompleted();
        qp.advance(TIMEOUT_PS).expectCompleted(RETRY_EXC_ERR);
    }

    @Test
    void qpWithoutAnAlternatePathCannotBeArmed() {
        qp.connect().attributes.migration = QpAttributes.Migration.ARMED;
        assertThrows(VerbsException.class, () -> qp.modify(QpState.READY_TO_SEND, QpAttributes.MIGRATION));
    }

    private void arm() throws VerbsException {
        qp.attributes.alternateRoute = Route.local(2, ALTERNATE_LID, 0);
        qp.attributes.alternateTimeout = qp.attributes.timeout;
        qp.attributes.migration = Migration.REARM;
        qp.connect().modify(QpState.READY_TO_SEND, QpAttributes.ALTERNATE_PATH | QpAttributes.MIGRATION);
        qp.deliver(Script.with(qp.write(0), Bth.MIGRATED, 1)).expectAck(0);
        assertEquals(Migration.REARM, migration());
        qp.deliver(qp.write(0)).expectAck(0).bth(Bth.MIGRATED, 0).expectSilence();
        assertEquals(Migration.ARMED, migration());
    }

    private void expectMigrated(Opcode opcode, int psn) {
        qp.expect(opcode, psn).bth(Bth.MIGRATED, 1);
        assertEquals(List.of(OWN_LID + 1, ALTERNATE_LID), List.of(qp.last.slid(), qp.last.dlid()));
        assertEquals(List.of(AsyncEvent.PATH_MIG), qp.station.events);
        assertEquals(Migration.MIGRATED, migration());
    }

    private Migration migration() {
        return qp.station.qp.attributes().migration;
    }

    private Packet global(long prefix, long guid) {
        return qp.packet(SEND_ONLY.code(), 0, 8, new Route.Global(prefix, guid, 0, 0, 0, 1));
    }

    private static Packet from(int lid, Packet packet) {
        Lrh.SLID.set(packet.headers, 0, lid);
        return packet;
    }
}
