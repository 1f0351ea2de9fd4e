package muslin.kernel;

import muslin.abi.Errno;
import muslin.abi.StructValue;
import muslin.abi.Uverbs;
import muslin.transport.QpAttributes;
import muslin.transport.QpConfig;
import muslin.transport.QpState;
import muslin.transport.QueuePair;
import muslin.wire.Route;

/** QP attributes as uverbs spells them. */
final class QpCodec {
    private QpCodec() {}

    static QpAttributes read(StructValue command, int mask) throws KernelException {
        var read = new QpAttributes();
        read.state = constant(QpState.values(), command, "qp_state", mask & QpAttributes.STATE);
        read.currentState = constant(QpState.values(), command, "cur_qp_state", mask & QpAttributes.CURRENT_STATE);
        read.migration =
                constant(QpAttributes.Migration.values(), command, "path_mig_state", mask & QpAttributes.MIGRATION);
        read.drainedEvent = command.isSet("en_sqd_async_notify");
        read.access = command.getInt("qp_access_flags");
        read.pkeyIndex = command.getInt("pkey_index");
        read.port = command.getInt("port_num");
        read.qkey = command.getInt("qkey");
        read.route = Routes.read(command, "dest.", "dest.");
        read.mtuCode = command.getInt("path_mtu");
        read.timeout = command.getInt("timeout");
        read.retryCount = command.getInt("retry_cnt");
        read.rnrRetry = command.getInt("rnr_retry");
        read.receivePsn = command.getInt("rq_psn");
        read.sendPsn = command.getInt("sq_psn");
        read.maxReads = command.getInt("max_rd_atomic");
        read.maxPeerReads = command.getInt("max_dest_rd_atomic");
        read.minRnrTimer = command.getInt("min_rnr_timer");
        read.peerQpn = command.getInt("dest_qp_num");
        read.alternateRoute = Routes.read(command, "alt_dest.", "alt_dest.");
        read.alternatePkeyIndex = command.getInt("alt_pkey_index");
        read.alternateTimeout = command.getInt("alt_timeout");
        return read;
    }

    /** A member that the mask leaves out may hold anything. */
    private static <E> E constant(E[] constants, StructValue command, String member, int selected)
            throws KernelException {
        int code = selected == 0 ? 0 : command.getInt(member);
        KernelException.require(code < constants.length, Errno.EINVAL, "no such state");
        return constants[code];
    }

    static StructValue describe(QueuePair qp) {
        QpAttributes attributes = qp.attributes();
        StructValue reply = withCapacity(withSettings(Uverbs.QP_ATTRIBUTES.blank(), attributes), qp.capacity())
                .set("cur_qp_state", attributes.state.ordinal())
                .set("path_mig_state", attributes.migration.ordinal())
                .set("sq_draining", qp.isDraining())
                .set("sq_sig_all", qp.config().signalAll())
                .set("alt_port_num", attributes.alternateRoute.port())
                .set("alt_pkey_index", attributes.alternatePkeyIndex)
                .set("alt_timeout", attributes.alternateTimeout);
        Routes.write(reply, "dest.", "dest.", shown(qp, attributes.route));
        Routes.write(reply, "alt_dest.", "alt_dest.", shown(qp, attributes.alternateRoute));
        return reply;
    }

    private static Route shown(QueuePair qp, Route route) {
        return route.withDlid(qp.addressing().shownLid(route.dlid()));
    }

    /** The members that rdma_cm's reply has too. */
    static StructValue withSettings(StructValue reply, QpAttributes attributes) {
        return reply.set("qp_state", attributes.state.ordinal())
                .set("qp_access_flags", attributes.access)
                .set("pkey_index", attributes.pkeyIndex)
                .set("port_num", attributes.port)
                .set("qkey", attributes.qkey)
                .set("path_mtu", attributes.mtuCode)
                .set("timeout", attributes.timeout)
                .set("retry_cnt", attributes.retryCount)
                .set("rnr_retry", attributes.rnrRetry)
                .set("rq_psn", attributes.receivePsn)
                .set("sq_psn", attributes.sendPsn)
                .set("max_rd_atomic", attributes.maxReads)
                .set("max_dest_rd_atomic", attributes.maxPeerReads)
                .set("min_rnr_timer", attributes.minRnrTimer)
                .set("dest_qp_num", attributes.peerQpn);
    }

    static StructValue withCapacity(StructValue reply, QpConfig.Capacity capacity) {
        return reply.set("max_send_wr", capacity.sends())
                .set("max_recv_wr", capacity.receives())
                .set("max_send_sge", capacity.sendEntries())
                .set("max_recv_sge", capacity.receiveEntries())
                .set("max_inline_data", capacity.inlineBytes());
    }
}
