package muslin.kernel;

import muslin.adapter.AdapterPort;
import muslin.cm.ConnectionManager;
import muslin.cm.Memberships;
import muslin.cm.SaClient;
import muslin.engine.Engine;
import muslin.fabric.PortState;
import muslin.wire.MadPort;
import muslin.wire.PortAddress;

/** What rdma_cm has at one port of a host. */
final class CmPort {
    final long adapterGuid;
    final PortAddress address;
    final ConnectionManager manager;
    final SaClient sa;
    final Memberships memberships;
    private final AdapterPort port;

    CmPort(Engine engine, RdmaCm host, AdapterPort port, MadPort mads) {
        this.port = port;
        adapterGuid = port.link().node().guid();
        address = port.address();
        manager = new ConnectionManager(
                engine,
                mads,
                address,
                adapterGuid,
                (service, peers, request) -> host.offer(this, service, peers, request));
        sa = new SaClient(engine, mads, address);
        memberships = new Memberships(sa);
    }

    boolean isActive() {
        return port.link().state() == PortState.ACTIVE;
    }
}
