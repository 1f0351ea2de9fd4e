package muslin.kernel;

import muslin.adapter.AdapterPort;
import muslin.cm.IpEndpoint;
import muslin.cm.Memberships;
import muslin.cm.Path;
import muslin.cm.PortSpace;
import muslin.cm.SaClient;
import muslin.engine.Cause;
import muslin.wire.MadPort;
import muslin.wire.ib.Gid;
import org.jspecify.annotations.Nullable;

/** A port that asks the subnet administrator. Its host's one IP address stands in for IPoIB. */
final class SubnetCmPort extends CmPort {
    private final SaClient sa;
    private final Memberships memberships;

    SubnetCmPort(HostKernel kernel, RdmaCm host, AdapterPort port, MadPort mads) {
        super(kernel, host, port, mads);
        sa = new SaClient(kernel.engine, mads, address);
        memberships = new Memberships(sa);
    }

    @Override
    int ipv4() {
        return kernel.machine.ipv4(kernel.host);
    }

    @Override
    Gid gid() {
        return Gid.of(address);
    }

    @Override
    @Nullable
    Gid neighbour(int ipv4) {
        HostKernel neighbour = kernel.machine.kernelAt(ipv4);
        return neighbour == null ? null : neighbour.cm.port().gid();
    }

    @Override
    Cause whyNoNeighbour(IpEndpoint end) {
        return Cause.of("no host of this fabric has that address");
    }

    @Override
    Gid mgid(PortSpace space, IpEndpoint group) {
        return space.mgid(group, address.pkey(0));
    }

    @Override
    SaClient.Query findPath(
            Gid destination, long serviceId, int typeOfService, long timeoutPs, SaClient.Answer<Path> answer) {
        return sa.findPath(destination, serviceId, typeOfService, timeoutPs, answer);
    }

    @Override
    SaClient.Query join(Gid mgid, int qkey, SaClient.Answer<Memberships.Group> answer) {
        return memberships.join(mgid, qkey, answer)::leave;
    }
}
