package muslin.kernel;

import muslin.adapter.AdapterPort;
import muslin.cm.ConnectionManager;
import muslin.cm.IpEndpoint;
import muslin.cm.Memberships;
import muslin.cm.Path;
import muslin.cm.PortSpace;
import muslin.cm.SaClient;
import muslin.engine.Cause;
import muslin.fabric.PortState;
import muslin.wire.MadPort;
import muslin.wire.PortAddress;
import muslin.wire.ib.Gid;
import org.jspecify.annotations.Nullable;

/** What rdma_cm has at one port of a host. A subclass finds the way from IP addresses to paths. */
abstract class CmPort {
    final HostKernel kernel;
    final AdapterPort port;
    final long adapterGuid;
    final PortAddress address;
    final ConnectionManager manager;

    CmPort(HostKernel kernel, RdmaCm host, AdapterPort port, MadPort mads) {
        this.kernel = kernel;
        this.port = port;
        adapterGuid = port.link().node().guid();
        address = port.address();
        manager = new ConnectionManager(
                kernel.engine,
                mads,
                address,
                adapterGuid,
                (service, peers, request) -> host.offer(this, service, peers, request));
    }

    final boolean isActive() {
        return port.link().state() == PortState.ACTIVE;
    }

    /** Several ports of a host may share it. */
    abstract int ipv4();

    abstract Gid gid();

    /** The GID of the port that has the address, whose host then answers even if no program has run there. */
    abstract @Nullable Gid neighbour(int ipv4);

    abstract Cause whyNoNeighbour(IpEndpoint end);

    abstract Gid mgid(PortSpace space, IpEndpoint group);

    /** The answer comes as an event of its own. */
    abstract SaClient.Query findPath(
            Gid destination, long serviceId, int typeOfService, long timeoutPs, SaClient.Answer<Path> answer);

    /** The same holds here. Cancelling leaves the group. */
    abstract SaClient.Query join(Gid mgid, int qkey, SaClient.Answer<Memberships.Group> answer);
}
