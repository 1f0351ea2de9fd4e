package muslin.cluster;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import muslin.adapter.Adapter;
import muslin.adapter.AdapterPort;
import muslin.transport.Access;
import muslin.transport.CompletionQueue;
import muslin.transport.HostMemory;
import muslin.transport.Limits;
import muslin.transport.MemoryRegion;
import muslin.transport.PostedRequests;
import muslin.transport.ProtectionDomain;
import muslin.transport.QpAttributes;
import muslin.transport.QpConfig;
import muslin.transport.QpSnapshot;
import muslin.transport.QpState;
import muslin.transport.QpType;
import muslin.transport.QueuePair;
import muslin.transport.ReceiveRequest;
import muslin.transport.SegmentMemory;
import muslin.transport.SendRequest;
import muslin.transport.Status;
import muslin.transport.VerbsException;
import muslin.transport.WorkRequest;
import muslin.wire.Mtu;

/** An RC queue pair with one registered buffer, for traffic that no program drives. */
public final class Endpoint {
    /** About a second, which even the slowest link's answers beat. */
    public static final int USUAL_TIMEOUT_CODE = 18;

    private static final int DEPTH = 128;

    private final Adapter adapter;
    private final AdapterPort port;
    private final MemoryRegion region;
    private final QueuePair qp;
    private final PostedRequests<SendRequest> sends = new PostedRequests<>(DEPTH);
    private final PostedRequests<ReceiveRequest> receives = new PostedRequests<>(DEPTH);

    /** The listener runs while completions are being reported: it may post, but nothing more. */
    public Endpoint(Host host, MemorySegment buffer, Consumer<WorkRequest> onCompletion) throws VerbsException {
        this(host, new SegmentMemory(buffer), buffer.byteSize(), onCompletion);
    }

    /** The buffer is the memory's first bytes. */
    public Endpoint(Host host, HostMemory memory, long bytes, Consumer<WorkRequest> onCompletion)
            throws VerbsException {
        adapter = host.adapter();
        port = firstCabled(adapter);
        var domain = new ProtectionDomain();
        var completions = new CompletionQueue(completed -> {
            onCompletion.accept(completed);
            return true;
        });
        qp = adapter.transport()
                .createQp(new QpConfig(
                        QpType.RC,
                        domain,
                        new QpConfig.Capacity(DEPTH, DEPTH, 1, 1, 0),
                        true,
                        sends,
                        completions,
                        receives,
                        completions,
                        _ -> {}));
        region = adapter.transport().keys().register(domain, memory, 0, 0, bytes, Access.ALL);
    }

    private static AdapterPort firstCabled(Adapter adapter) {
        for (AdapterPort candidate : adapter.endPorts()) {
            if (candidate.link().peer() != null) {
                return candidate;
            }
        }
        return adapter.endPort(1);
    }

    public void connectTo(Endpoint peer, int sl) throws VerbsException {
        connectTo(peer, sl, USUAL_TIMEOUT_CODE);
    }

    public void connectTo(Endpoint peer, int sl, int timeoutCode) throws VerbsException {
        if (peer.port.address().lid() == 0) {
            throw new VerbsException(
                    VerbsException.Reason.INVALID,
                    peer.adapter.name() + " has no LID: no subnet manager has reached it");
        }
        var attributes = new QpAttributes();
        attributes.port = port.link().number();
        attributes.access = Access.ALL;
        attributes.route = port.address().addressing().routeBetween(port.address(), peer.port.address(), sl);
        attributes.peerQpn = peer.qp.number();
        attributes.mtuCode = Mtu.MAX_CODE;
        attributes.maxReads = Limits.READS_IN_FLIGHT;
        attributes.minRnrTimer = 1;
        attributes.timeout = timeoutCode;
        attributes.retryCount = 7;
        attributes.rnrRetry = 7;
        for (QpState state : List.of(QpState.INIT, QpState.READY_TO_RECEIVE, QpState.READY_TO_SEND)) {
            attributes.state = state;
            qp.modify(attributes, qp.attributesNeededFor(state));
        }
    }

    public int key() {
        return region.key();
    }

    /** False if the send queue is full. */
    public boolean post(Consumer<SendRequest> request) {
        boolean posted = sends.post(request);
        qp.doorbell();
        return posted;
    }

    public boolean postReceive(Consumer<ReceiveRequest> request) {
        return receives.post(request);
    }

    /** Why a request has completed with the status, in words. */
    public String explain(Status status) {
        return status + ": " + QpSnapshot.of(qp).trouble();
    }

    public void close() {
        adapter.transport().destroy(qp);
        adapter.transport().keys().deregister(region);
    }
}
