package muslin.cm;

import static muslin.wire.ib.Cm.AT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import muslin.bits.Field;
import muslin.engine.Engine;
import muslin.wire.Bth;
import muslin.wire.Captures;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Packet;
import muslin.wire.PacketCodec;
import muslin.wire.PacketPool;
import muslin.wire.PortAddress;
import muslin.wire.Route;
import muslin.wire.ib.Cm;
import muslin.wire.ib.CmReply;
import muslin.wire.ib.CmRequest;
import muslin.wire.ib.PathRecord;
import muslin.wire.ib.Sa;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Plays each side of a connection that two Linux hosts made: a path query, REQ, REP, the first send, and RTU. */
class CapturedMadsTest implements MadPort {
    private static final int PATH_REPLY = 32;
    private static final int REQ = 33;
    private static final int REP = 34;
    private static final int FIRST_SEND = 35;
    private static final int RTU = 36;

    /** How long an adapter may take to acknowledge. Muslin's take no time. */
    private static final Field TARGET_ACK_DELAY = new Field("TargetACKDelay", 208, 5);

    private final List<byte[]> sent = new ArrayList<>();
    private final List<Packet> packets = new ArrayList<>();
    private Path path;

    @BeforeEach
    void read() throws Exception {
        for (byte[] wire : Captures.packetsOf("sm-cm-ipoib.pcap")) {
            packets.add(PacketCodec.decode(wire, new PacketPool()));
        }
        path = Path.ofPathRecord(mad(PATH_REPLY), Sa.AT);
    }

    @Test
    void thePathRecordNamesThePortsThatThenTalk() {
        byte[] reply = mad(PATH_REPLY);
        assertEquals(List.of(packets.get(REQ).slid(), packets.get(REQ).dlid()), List.of(path.slid(), path.dlid()));
        assertEquals(PathRecord.LAYOUT.bytes(), Sa.RECORD_WORDS.get(reply, 0) * Long.BYTES);
        assertEquals(
                PathRecord.WITH_DGID | PathRecord.WITH_SGID | PathRecord.WITH_PATHS | PathRecord.WITH_PKEY,
                Sa.COMPONENTS.get(reply, 0) & ~PathRecord.WITH_TRAFFIC_CLASS);
        for (Field selector :
                List.of(PathRecord.MTU_SELECTOR, PathRecord.RATE_SELECTOR, PathRecord.LIFETIME_SELECTOR)) {
            assertEquals(Sa.EXACTLY, selector.get(reply, Sa.AT));
        }
    }

    @Test
    void theActiveSideSendsTheSameRequestAndThenFromTheSamePsn() {
        byte[] request = mad(REQ);
        ConnectionManager manager = manager(CmRequest.ADAPTER_GUID.get(request, AT), (_, _, _) -> {});

        Connection connection = manager.connect(
                path,
                CmRequest.SERVICE_ID.get(request, AT),
                Messages.termsOfRequest(request),
                Conversation.Owner.NOBODY);
        byte[] reply = mad(REP);
        Cm.REMOTE_ID.set(reply, AT, connection.localId);
        manager.take(arriving(reply));
        assertTrue(connection.confirm());

        assertSameBut(request, sent.get(0), Cm.LOCAL_ID, CmRequest.STARTING_PSN);
        assertSameBut(mad(RTU), sent.get(1), Cm.LOCAL_ID);
        Packet send = packets.get(FIRST_SEND);
        assertEquals(Bth.PSN.get(send.headers, send.bthAt()), connection.qpAttributes().sendPsn);
        assertEquals(Bth.DESTINATION_QPN.get(send.headers, send.bthAt()), connection.qpAttributes().peerQpn);
    }

    @Test
    void thePassiveSideSendsTheSameReply() {
        byte[] reply = mad(REP);

        manager(CmReply.ADAPTER_GUID.get(reply, AT), (_, _, request) -> request.accept(Messages.termsOfReply(reply)))
                .take(arriving(mad(REQ)));

        assertEquals(Mad.TRANSACTION.get(reply, 0), Mad.TRANSACTION.get(sent.getFirst(), 0));
        assertSameBut(reply, sent.getFirst(), Cm.LOCAL_ID, CmReply.STARTING_PSN, TARGET_ACK_DELAY);
    }

    /** The fields that each sender chooses freely are taken from the capture. */
    private static void assertSameBut(byte[] captured, byte[] ours, Field... chosen) {
        Mad.TRANSACTION.set(ours, 0, Mad.TRANSACTION.get(captured, 0));
        for (Field field : chosen) {
            field.set(ours, AT, field.get(captured, AT));
        }
        assertArrayEquals(captured, ours);
    }

    private byte[] mad(int index) {
        return Arrays.copyOf(packets.get(index).heldPayload(), Mad.BYTES);
    }

    private static Mad arriving(byte[] bytes) {
        return Mad.general(bytes, Route.local(1, 1, 0), 0);
    }

    private ConnectionManager manager(long adapterGuid, ConnectionManager.Services services) {
        return new ConnectionManager(new Engine(), this, new PortAddress(1, adapterGuid + 1), adapterGuid, services);
    }

    @Override
    public void send(Mad mad) {
        sent.add(mad.bytes());
    }

    /** The tests hand over what arrives themselves. */
    @Override
    public void listen(Listener listener) {}
}
