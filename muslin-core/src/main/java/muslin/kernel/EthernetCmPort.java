package muslin.kernel;

import muslin.abi.Errno;
import muslin.adapter.AdapterPort;
import muslin.cluster.roce.Ethernet;
import muslin.cm.IpEndpoint;
import muslin.cm.Memberships;
import muslin.cm.Path;
import muslin.cm.PortSpace;
import muslin.cm.SaClient;
import muslin.engine.Cause;
import muslin.engine.Timer;
import muslin.wire.MadPort;
import muslin.wire.ib.Gid;
import muslin.wire.roce.IpGids;
import org.jspecify.annotations.Nullable;

/** A RoCE port. An IP address is its own GID, so there is nobody to ask for a path or a group. */
final class EthernetCmPort extends CmPort {
    /** As Linux takes it for RoCE. A connection's ACK time-out is twice this: half a second. */
    private static final int PACKET_LIFETIME = 16;

    private final Ethernet ethernet;

    EthernetCmPort(HostKernel kernel, RdmaCm host, AdapterPort port, MadPort mads) {
        super(kernel, host, port, mads);
        ethernet = Ethernet.of(address);
    }

    @Override
    int ipv4() {
        return ethernet.stationOf(address).ipv4();
    }

    @Override
    Gid gid() {
        return IpGids.of(ipv4());
    }

    @Override
    @Nullable
    Gid neighbour(int ipv4) {
        Gid gid = IpGids.of(ipv4);
        Ethernet.Station station = ethernet.stationAt(gid);
        if (station != null) {
            kernel.machine.kernelAt(kernel.machine.ipv4(station.host()));
        }
        return ethernet.reaches(gid) ? gid : null;
    }

    @Override
    Cause whyNoNeighbour(IpEndpoint end) {
        return end.hasIpv4()
                ? Cause.of("%s", ethernet.whyUnreached(IpGids.of(end.ipv4())))
                : Cause.of("rdma_cm reaches other hosts by IPv4 alone");
    }

    @Override
    Gid mgid(PortSpace space, IpEndpoint group) {
        return new Gid(group.high(), group.low());
    }

    @Override
    SaClient.Query findPath(
            Gid destination, long serviceId, int typeOfService, long timeoutPs, SaClient.Answer<Path> answer) {
        return soon(() -> answer.received(path(gid(), destination, typeOfService)));
    }

    @Override
    SaClient.Query join(Gid mgid, int qkey, SaClient.Answer<Memberships.Group> answer) {
        Gid own = IpGids.isIpv4(mgid.prefix(), mgid.guid()) ? gid() : Gid.of(address);
        return soon(
                IpGids.isMulticast(mgid.prefix(), mgid.guid())
                        ? () -> answer.received(new Memberships.Group(path(own, mgid, 0), qkey))
                        : () -> answer.failed(Errno.EINVAL));
    }

    private SaClient.Query soon(Runnable action) {
        var timer = new Timer(kernel.engine, action);
        timer.start(0);
        return timer::cancel;
    }

    private Path path(Gid source, Gid destination, int typeOfService) {
        int mtu = port.link().rules().mtuCode();
        return new Path(
                source,
                destination,
                0,
                0,
                0,
                Ethernet.HOP_LIMIT,
                typeOfService,
                address.pkey(0),
                0,
                mtu,
                0,
                PACKET_LIFETIME);
    }
}
