package muslin.cm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import muslin.engine.Engine;
import muslin.transport.QpAttributes;
import muslin.wire.ib.Cm;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Connections and service lookups between two pods. A try lasts between six and seven seconds. */
class ConnectionTest {
    private static final Terms ASKED = new Terms(0x111, 0, 4, 8, true, 6, 5, false, new byte[] {1, 2});
    private static final Terms GRANTED = new Terms(0x222, 9, 2, 3, true, 0, 7, false, new byte[] {3, 4});

    private final Peers peers = new Peers();
    private final Peers.Peer client = peers.on(16);
    private final Peers.Peer server = peers.on(1);
    private Path path;
    private Connection active;

    @BeforeEach
    void findPath() {
        path = client.pathTo(server);
        peers.expectWire("PATH");
    }

    @AfterEach
    void nothingIsLeft() {
        if (active != null) {
            active.close();
        }
        server.requests.forEach(Conversation::close);
        peers.pass(10);
        assertEquals(List.of(0, 0), List.of(client.manager.conversationCount(), server.manager.conversationCount()));
        assertEquals(Engine.NEVER, peers.engine.untilNextEventPs());
    }

    private void request() {
        active = client.manager.connect(path, Peers.SERVICE, ASKED, client);
        peers.settle();
    }

    private Connection passive() {
        assertEquals(1, server.requests.size());
        return (Connection) server.requests.getFirst();
    }

    private void establish() {
        request();
        assertTrue(passive().accept(GRANTED));
        client.expectEvents("CONNECT_RESPONSE");
        assertTrue(active.confirm());
        peers.expectWire("REQ REP RTU");
        server.expectEvents("ESTABLISHED");
    }

    @Test
    void threeMadsGiveBothQpsMatchingAttributes() {
        establish();

        QpAttributes near = active.qpAttributes();
        QpAttributes far = passive().qpAttributes();
        assertEquals(List.of(0x222, 0x111), List.of(near.peerQpn, far.peerQpn));
        assertEquals(List.of(server.address.lid(), client.address.lid()), List.of(near.route.dlid(), far.route.dlid()));
        assertEquals(List.of(near.sendPsn, near.receivePsn), List.of(far.receivePsn, far.sendPsn));
        assertEquals(List.of(2, 3, 3, 2), List.of(near.maxReads, near.maxPeerReads, far.maxReads, far.maxPeerReads));
        assertEquals(List.of(6, 6, 7, 5), List.of(near.retryCount, far.retryCount, near.rnrRetry, far.rnrRetry));
        assertEquals(List.of(19, 19, 5, 5), List.of(near.timeout, far.timeout, near.mtuCode, far.mtuCode));
        assertEquals(4, client.told.privateData()[1]);
    }

    @Test
    void aLostRequestIsRepeatedAfterItsTimeOut() {
        peers.lose("REQ", 1);
        request();
        peers.pass(6);
        peers.expectWire("(REQ)");
        peers.pass(1);
        peers.expectWire("REQ");
        assertEquals(Connection.State.REQ_RECEIVED, passive().state());
    }

    @Test
    void aLostReplyIsRepeatedAndTheRequestIsNotTakenForANewOne() {
        peers.lose("REP", 1);
        request();
        passive().accept(GRANTED);
        peers.pass(7);
        peers.expectWire("REQ (REP) REQ REP");
        client.expectEvents("CONNECT_RESPONSE");
        assertEquals(Connection.State.REP_SENT, passive().state());
    }

    @Test
    void aLostRtuIsSentAgainWhenTheReplyIs() {
        peers.lose("RTU", 1);
        request();
        passive().accept(GRANTED);
        peers.settle();
        active.confirm();
        server.expectEvents("");
        peers.pass(60);
        peers.expectWire("REQ REP (RTU) REP RTU");
        client.expectEvents("CONNECT_RESPONSE");
        server.expectEvents("ESTABLISHED");
    }

    @Test
    void sixteenUnansweredRequestsMeanUnreachable() {
        peers.lose("REQ", 16);
        request();
        peers.pass(103);
        client.expectEvents("");
        peers.pass(1);
        client.expectEvents("UNREACHABLE:-110");
        peers.expectWire("(REQ) ".repeat(16).strip());
    }

    @Test
    void aSlowServerAsksForTime() {
        request();
        peers.pass(70);
        peers.expectWire("REQ REQ MRA");
        assertTrue(passive().accept(GRANTED));
        client.expectEvents("CONNECT_RESPONSE");
    }

    @Test
    void aServiceThatNobodyOffersIsRejected() {
        active = client.manager.connect(path, Peers.SERVICE + 1, ASKED, client);
        peers.expectWire("REQ REJ");
        client.expectEvents("REJECTED:8");
    }

    @Test
    void aRejectionCarriesItsPrivateData() {
        request();
        assertFalse(passive().reject(Cm.REJECT_CONSUMER, new byte[149]));
        assertTrue(passive().reject(Cm.REJECT_CONSUMER, new byte[] {42}));
        client.expectEvents("REJECTED:28");
        assertEquals(42, client.told.privateData()[0]);
    }

    @Test
    void aRequestThatIsWithdrawnCannotBeAccepted() {
        request();
        active.close();
        server.expectEvents("REJECTED:4");
        assertFalse(passive().accept(GRANTED));
    }

    @Test
    void lostDisconnectMessagesAreRepeatedAndTimeWaitEnds() {
        establish();
        peers.lose("DREQ", 1);
        peers.lose("DREP", 1);
        active.disconnect();
        peers.pass(7);
        server.expectEvents("DISCONNECTED");
        passive().disconnect();
        client.expectEvents("");
        peers.pass(10);
        peers.expectWire("(DREQ) DREQ (DREP) DREQ DREP");
        client.expectEvents("DISCONNECTED TIMEWAIT_EXIT");
        server.expectEvents("TIMEWAIT_EXIT");
    }

    @Test
    void bothSidesMayDisconnectAtOnce() {
        establish();
        active.disconnect();
        passive().disconnect();
        peers.expectWire("DREQ DREQ DREP DREP");
        client.expectEvents("DISCONNECTED");
        server.expectEvents("DISCONNECTED");
    }

    @Test
    void aDisconnectThatIsNeverAnsweredEndsAllTheSame() {
        establish();
        active.disconnect();
        peers.pass(104);
        client.expectEvents("DISCONNECTED:-110");
        server.expectEvents("DISCONNECTED");
    }

    @Test
    void anOwnerThatGoesAwayLeavesItsPeerDisconnected() {
        establish();
        peers.lose("DREQ", 1);
        passive().close();
        peers.pass(7);
        client.expectEvents("DISCONNECTED");
    }

    @Test
    void aLookupIsRepeatedAndFindsTheQpAndItsKey() {
        peers.lose("SIDR_REQ", 1);
        client.manager.lookUp(path, Peers.SERVICE, new byte[] {7}, client);
        peers.pass(10);
        assertEquals(
                List.of(1, 7), List.of(server.requests.size(), (int) server.told.privateData()[0]));
        server.requests.getFirst().accept(GRANTED);
        peers.expectWire("(SIDR_REQ) SIDR_REQ SIDR_REQ SIDR_REP");
        client.expectEvents("ESTABLISHED");
        assertEquals(List.of(0x222, 9), List.of(client.told.qpn(), client.told.qkey()));
    }
}
