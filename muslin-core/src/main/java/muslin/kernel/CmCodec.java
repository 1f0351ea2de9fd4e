package muslin.kernel;

import java.nio.ByteBuffer;
import muslin.abi.Errno;
import muslin.abi.StructValue;
import muslin.abi.Ucma;
import muslin.cm.CmEvent;
import muslin.cm.IpEndpoint;
import muslin.cm.Path;
import muslin.cm.PortSpace;
import muslin.cm.Terms;
import muslin.transport.QpAttributes;
import muslin.wire.Route;
import muslin.wire.ib.Gid;
import muslin.wire.ib.Sa;
import org.jspecify.annotations.Nullable;

/** Addresses, paths, terms and events as rdma_cm spells them. */
final class CmCodec {
    private static final int AF_INET = 2;
    private static final int AF_INET6 = 10;
    private static final int MAX_RETRY_COUNT = 7;
    private static final String PRIMARY = "ib_route[0].";

    private CmCodec() {}

    static IpEndpoint address(StructValue from, String member) throws KernelException {
        int port = from.getNetwork(member + ".sin6_port");
        ByteBuffer address = from.array(member + ".sin6_addr");
        return switch (from.getInt(member + ".sin6_family")) {
            case AF_INET -> IpEndpoint.v4(from.getNetwork(member + ".sin6_flowinfo"), port);
            case AF_INET6 -> new IpEndpoint(true, address.getLong(), address.getLong(), port);
            default -> throw new KernelException(Errno.EINVAL, "not an IP address");
        };
    }

    static void putAddress(StructValue to, String member, @Nullable IpEndpoint end) {
        if (end == null) {
            return;
        }
        to.set(member + ".sin6_family", end.v6() ? AF_INET6 : AF_INET).setNetwork(member + ".sin6_port", end.port());
        if (end.v6()) {
            to.array(member + ".sin6_addr").putLong(end.high()).putLong(end.low());
        } else {
            to.setNetwork(member + ".sin6_flowinfo", end.ipv4());
        }
    }

    /** What is known of a route before the SA has been asked. */
    static void putEnds(StructValue route, Gid source, Gid destination, int pkey) {
        route.array(PRIMARY + "sgid").putLong(source.prefix()).putLong(source.guid());
        route.array(PRIMARY + "dgid").putLong(destination.prefix()).putLong(destination.guid());
        route.setNetwork(PRIMARY + "pkey", pkey);
    }

    static void putPath(StructValue route, Path path) {
        putEnds(route, path.source(), path.destination(), path.pkey());
        route.set("num_paths", 1)
                .setNetwork(PRIMARY + "dlid", path.dlid())
                .setNetwork(PRIMARY + "slid", path.slid())
                .setNetwork(PRIMARY + "flow_label", path.flowLabel())
                .set(PRIMARY + "reversible", true)
                .set(PRIMARY + "hop_limit", path.hopLimit())
                .set(PRIMARY + "traffic_class", path.trafficClass())
                .set(PRIMARY + "sl", path.sl())
                .set(PRIMARY + "mtu_selector", Sa.EXACTLY)
                .set(PRIMARY + "mtu", path.mtu())
                .set(PRIMARY + "rate_selector", Sa.EXACTLY)
                .set(PRIMARY + "rate", path.rate())
                .set(PRIMARY + "packet_life_time_selector", Sa.EXACTLY)
                .set(PRIMARY + "packet_life_time", path.lifetime());
    }

    /** With IP addresses the port space decides the Q_Key, whatever the command says. */
    static Terms terms(StructValue command, PortSpace space) throws KernelException {
        KernelException.require(command.isSet("conn_param.valid"), Errno.EINVAL, "the command has no parameters");
        return new Terms(
                command.getInt("conn_param.qp_num") & 0xFF_FFFF,
                space.qkey(),
                command.getInt("conn_param.responder_resources"),
                command.getInt("conn_param.initiator_depth"),
                command.isSet("conn_param.flow_control"),
                Math.min(MAX_RETRY_COUNT, command.getInt("conn_param.retry_count")),
                Math.min(MAX_RETRY_COUNT, command.getInt("conn_param.rnr_retry_count")),
                command.isSet("conn_param.srq"),
                privateData(command, "conn_param."));
    }

    static byte[] privateData(StructValue from, String prefix) {
        byte[] data = new byte[from.getInt(prefix + "private_data_len")];
        from.array(prefix + "private_data").get(data);
        return data;
    }

    static StructValue event(long uid, int id, CmEvent event, int status) {
        return Ucma.EVENT
                .blank()
                .set("uid", uid)
                .set("id", id)
                .set("event", event.ordinal())
                .set("status", status);
    }

    /** The reader sees the peer's limits from its own side: what the peer initiates, it responds to. */
    static StructValue withConnectedTerms(StructValue event, Terms peers) {
        return withData(event, "param.conn.", peers)
                .set("param.conn.responder_resources", peers.initiatorDepth())
                .set("param.conn.initiator_depth", peers.responderResources())
                .set("param.conn.flow_control", peers.flowControl())
                .set("param.conn.retry_count", peers.retryCount())
                .set("param.conn.rnr_retry_count", peers.rnrRetry())
                .set("param.conn.srq", peers.srq());
    }

    static StructValue withDatagramTerms(StructValue event, Terms peers, Route route) {
        Routes.write(event, "param.ud.ah_attr.", "param.ud.ah_attr.grh.", route);
        return withData(event, "param.ud.", peers).set("param.ud.qkey", peers.qkey());
    }

    private static StructValue withData(StructValue event, String prefix, Terms peers) {
        event.array(prefix + "private_data").put(peers.privateData());
        return event.set(prefix + "private_data_len", peers.privateData().length)
                .set(prefix + "qp_num", peers.qpn());
    }

    static StructValue qpAttributes(QpAttributes attributes, int mask) {
        StructValue reply = QpCodec.withSettings(Ucma.QP_ATTRIBUTES.blank(), attributes);
        Routes.write(reply, "ah_attr.", "ah_attr.grh.", attributes.route);
        return reply.set("qp_attr_mask", mask);
    }
}
