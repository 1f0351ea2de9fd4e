package muslin.kernel;

import java.util.ArrayList;
import java.util.List;
import muslin.adapter.AdapterPort;
import muslin.cm.Connection;
import muslin.cm.Conversation;
import muslin.cm.IpEndpoint;
import muslin.cm.IpRequest;
import muslin.cm.Terms;
import muslin.transport.KeyTable;
import muslin.wire.ib.Cm;
import org.jspecify.annotations.Nullable;

/** One host's share of rdma_cm: its ids, its ports, and its one IP address, which leads to its first active port. */
final class RdmaCm {
    private static final int MAX_IDS = 1 << 20;

    final KeyTable<CmId> ids = new KeyTable<>("rdma_cm ids", MAX_IDS, 0);
    final KeyTable<CmJoin> joins = new KeyTable<>("multicast joins", MAX_IDS, 0);
    final CmBindings bindings = new CmBindings();
    private final HostKernel kernel;
    private final List<CmPort> ports = new ArrayList<>();

    RdmaCm(HostKernel kernel) {
        this.kernel = kernel;
        for (AdapterPort port : kernel.host.ports()) {
            ports.add(new CmPort(kernel.engine, this, port, kernel.host.mads().get(ports.size())));
        }
    }

    Refusals refusals() {
        return kernel.refusals;
    }

    int ipv4() {
        return kernel.machine.ipv4(kernel.host);
    }

    boolean isOwn(IpEndpoint end) {
        return end.isUnspecific() || (end.hasIpv4() && end.ipv4() == ipv4());
    }

    CmPort port() {
        return ports.stream().filter(CmPort::isActive).findFirst().orElse(ports.getFirst());
    }

    /** Stands in for IPoIB's ARP. Null if no host has the address. */
    @Nullable
    CmPort portAt(IpEndpoint end) {
        if (isOwn(end)) {
            return port();
        }
        HostKernel neighbour = end.hasIpv4() ? kernel.machine.kernelAt(end.ipv4()) : null;
        return neighbour == null ? null : neighbour.cm.port();
    }

    void offer(CmPort port, long serviceId, Terms peers, Conversation conversation) {
        IpRequest request = IpRequest.unwrap(serviceId, peers);
        CmListener listener = request == null || !isOwn(request.destination())
                ? null
                : bindings.listenerFor(request.space(), request.destination());
        if (request != null && listener != null && listener.isConnected() == (conversation instanceof Connection)) {
            listener.admit(port, request, conversation);
        } else {
            conversation.reject(Cm.REJECT_SERVICE_ID, new byte[0]);
        }
    }
}
