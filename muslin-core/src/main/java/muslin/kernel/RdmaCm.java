package muslin.kernel;

import java.util.ArrayList;
import java.util.List;
import muslin.abi.Errno;
import muslin.adapter.AdapterPort;
import muslin.cm.Connection;
import muslin.cm.Conversation;
import muslin.cm.IpEndpoint;
import muslin.cm.IpRequest;
import muslin.cm.PortSpace;
import muslin.cm.Terms;
import muslin.transport.KeyTable;
import muslin.transport.Limits;
import muslin.wire.ib.Cm;
import muslin.wire.ib.Gid;
import org.jspecify.annotations.Nullable;

/** One host's share of rdma_cm: its ids and its ports. An address that several ports share leads to the first active one. */
final class RdmaCm {
    private static final int MAX_IDS = 1 << 20;

    private static final int COMMON_PORTS = 24_000;

    final KeyTable<CmId> ids = new KeyTable<>("rdma_cm ids", 2 * MAX_IDS, 0);
    final KeyTable<CmJoin> joins = new KeyTable<>("multicast joins", 2 * Limits.GROUPS, 0);
    final Quota idQuota = new Quota("the host's rdma_cm ids", Errno.ENOMEM, MAX_IDS, 2 * MAX_IDS);
    final Quota joinQuota = new Quota("the host's multicast joins", Errno.ENOMEM, Limits.GROUPS, 2 * Limits.GROUPS);
    final Quota portQuota = new Quota("the host's ports", Errno.EADDRNOTAVAIL, COMMON_PORTS, CmBindings.EPHEMERALS);
    final CmBindings bindings = new CmBindings();
    private final HostKernel kernel;
    private final List<CmPort> ports = new ArrayList<>();

    RdmaCm(HostKernel kernel) {
        this.kernel = kernel;
        for (AdapterPort port : kernel.host.ports()) {
            ports.add(kernel.driver.newCmPort(
                    kernel, this, port, kernel.host.mads().get(ports.size())));
        }
    }

    Refusals refusals() {
        return kernel.refusals;
    }

    boolean isOwn(IpEndpoint end) {
        return ports.stream().anyMatch(port -> has(port, end));
    }

    private static boolean has(CmPort port, IpEndpoint end) {
        return end.isUnspecific() || (end.hasIpv4() && end.ipv4() == port.ipv4());
    }

    CmPort port() {
        return portAt(IpEndpoint.ANY);
    }

    /** The address must be this host's own. */
    CmPort portAt(IpEndpoint end) {
        List<CmPort> having = ports.stream().filter(port -> has(port, end)).toList();
        return having.stream().filter(CmPort::isActive).findFirst().orElse(having.getFirst());
    }

    /** Stands in for ARP. Null if nothing that the port reaches has the address. */
    @Nullable
    Gid resolve(CmPort from, PortSpace space, IpEndpoint end) {
        if (end.isMulticast()) {
            return from.mgid(space, end);
        }
        return isOwn(end) ? portAt(end).gid() : end.hasIpv4() ? from.neighbour(end.ipv4()) : null;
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
