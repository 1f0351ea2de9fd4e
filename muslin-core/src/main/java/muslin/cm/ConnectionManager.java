package muslin.cm;

import static muslin.wire.ib.Cm.AT;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import muslin.engine.Engine;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Mtu;
import muslin.wire.PortAddress;
import muslin.wire.ib.Cm;
import muslin.wire.ib.Cm.Message;
import muslin.wire.ib.CmRequest;
import org.jspecify.annotations.Nullable;

/** The communication manager of one port: starts conversations, and leads each arriving message to its own. */
public final class ConnectionManager implements MadPort.Listener {
    /** Is offered each new request, which it must reject, drop or find an owner for. */
    public interface Services {
        void offer(long serviceId, Terms peers, Conversation request);
    }

    /** The name that a request's sender gave it. */
    private record Origin(int lid, int id) {
        static Origin of(Conversation request) {
            return new Origin(request.route.dlid(), request.remoteId);
        }
    }

    private static final int PSNS = 1 << 24;

    final Engine engine;
    final MadPort mads;
    final PortAddress address;
    final long adapterGuid;
    private final Services services;
    private final SplittableRandom random;
    private final Map<Integer, Conversation> byLocalId = new HashMap<>();
    private final Map<Origin, Conversation> byOrigin = new HashMap<>();
    private int lastId;
    private long lastTransaction;

    public ConnectionManager(Engine engine, MadPort mads, PortAddress address, long adapterGuid, Services services) {
        this.engine = engine;
        this.mads = mads;
        this.address = address;
        this.adapterGuid = adapterGuid;
        this.services = services;
        random = new SplittableRandom(address.guid());
        lastId = random.nextInt();
        lastTransaction = random.nextLong();
        mads.listen(this);
    }

    /** The port must have the path's P_Key, and the private data must fit a REQ. */
    public Connection connect(Path path, long serviceId, Terms own, Conversation.Owner owner) {
        var connection = new Connection(this, path);
        connection.reportTo(owner);
        byLocalId.put(connection.localId, connection);
        connection.request(serviceId, own);
        return connection;
    }

    /** Asks for the QP of a datagram service. The port must have the path's P_Key, and the data must fit a SIDR_REQ. */
    public Conversation lookUp(Path path, long serviceId, byte[] privateData, Conversation.Owner owner) {
        var lookup = new ServiceLookup(this, path, serviceId);
        lookup.reportTo(owner);
        byLocalId.put(lookup.localId, lookup);
        lookup.ask(privateData);
        return lookup;
    }

    public int conversationCount() {
        return byLocalId.size();
    }

    @Override
    public boolean take(Mad mad) {
        Message message = Messages.kindOf(mad);
        if (message == null) {
            return false;
        }
        Conversation known = find(message, mad);
        if (known != null) {
            known.receive(message, mad);
        } else if (message == Message.REQ) {
            admitConnection(mad);
        } else if (message == Message.SIDR_REQ) {
            var lookup = new ServiceLookup(this, mad);
            admit(lookup.serviceId(), Terms.NONE.withPrivateData(Messages.privateData(message, mad.bytes())), lookup);
        } else if (message == Message.DREQ) {
            agreeToDisconnect(mad);
        }
        return true;
    }

    private @Nullable Conversation find(Message message, Mad mad) {
        int first = Cm.LOCAL_ID.get(mad.bytes(), AT);
        int second = Cm.REMOTE_ID.get(mad.bytes(), AT);
        // A REJ names no id of ours if its sender gave up before our answer came.
        if (message == Message.REQ || message == Message.SIDR_REQ || (message == Message.REJ && second == 0)) {
            return byOrigin.get(new Origin(mad.route().dlid(), first));
        }
        return byLocalId.get(message == Message.SIDR_REP ? first : second);
    }

    private void admitConnection(Mad request) {
        var connection = new Connection(this, request);
        if (CmRequest.TRANSPORT.get(request.bytes(), AT) != CmRequest.TRANSPORT_RC) {
            connection.reject(Cm.REJECT_TRANSPORT, new byte[0]);
        } else if (!Mtu.isValid(connection.path().mtu(), address.mtuCap())) {
            connection.reject(Cm.REJECT_MTU, new byte[0]);
        } else {
            admit(CmRequest.SERVICE_ID.get(request.bytes(), AT), connection.peers(), connection);
        }
    }

    private void admit(long serviceId, Terms peers, Conversation request) {
        byLocalId.put(request.localId, request);
        byOrigin.put(Origin.of(request), request);
        services.offer(serviceId, peers, request);
    }

    /** A DREP needs nothing but the DREQ, so a connection that has been forgotten can still be ended. */
    void agreeToDisconnect(Mad request) {
        byte[] asked = request.bytes();
        int own = Cm.REMOTE_ID.get(asked, AT);
        int peers = Cm.LOCAL_ID.get(asked, AT);
        byte[] reply = Messages.create(Message.DREP, Mad.TRANSACTION.get(asked, 0), own, peers, new byte[0]);
        mads.send(Mad.general(reply, request.route(), request.pkeyIndex()));
    }

    void forget(Conversation conversation) {
        byLocalId.remove(conversation.localId, conversation);
        byOrigin.remove(Origin.of(conversation), conversation);
    }

    int newId() {
        do {
            lastId++;
        } while (lastId == 0 || byLocalId.containsKey(lastId));
        return lastId;
    }

    long newTransaction() {
        return ++lastTransaction;
    }

    int newPsn() {
        return random.nextInt(PSNS);
    }
}
