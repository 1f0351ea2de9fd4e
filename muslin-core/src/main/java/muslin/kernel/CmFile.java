package muslin.kernel;

import static muslin.kernel.KernelException.require;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import muslin.abi.Errno;
import muslin.abi.StructValue;
import muslin.abi.Ucma;
import muslin.cm.Connection;
import muslin.cm.PortSpace;
import muslin.engine.Engine;
import muslin.transport.VerbsException;
import muslin.wire.ib.Cm;

/** {@code /dev/infiniband/rdma_cm}: an event channel, and the commands for its ids. */
final class CmFile extends EventFile {
    static final String NAME = "rdma_cm";
    static final int MAJOR = 10;
    static final int MINOR = 121;

    private static final int QP_TYPE_RC = 2;
    private static final int QP_TYPE_UD = 4;
    private static final int COMMUNICATION_ESTABLISHED = 4;

    final Set<CmId> ids = new LinkedHashSet<>();
    private final RdmaCm host;

    CmFile(Machine machine, RdmaCm host) throws KernelException {
        super(machine);
        this.host = host;
    }

    @Override
    public void describe(StructValue traits) {
        traits.set("device", device(MAJOR, MINOR));
    }

    @Override
    public long read(Caller caller, long address, long length) throws KernelException {
        throw new KernelException(Errno.EINVAL, "events are fetched by a command");
    }

    @Override
    public long write(Caller caller, long address, long length) throws KernelException {
        var call = new CmCall(caller, address, length);
        try {
            execute(call);
        } catch (VerbsException refusal) {
            throw host.refusals().cmCall(call, new KernelException(refusal));
        } catch (KernelException refusal) {
            throw host.refusals().cmCall(call, refusal);
        }
        return length;
    }

    private void execute(CmCall call) throws KernelException, VerbsException {
        switch (call.command) {
            case Ucma.CREATE_ID -> create(call, call.body(Ucma.CREATION, Ucma.CREATED.bytes()));
            case Ucma.DESTROY_ID -> destroy(call, call.body(Ucma.DESTRUCTION, Ucma.EVENT_COUNT.bytes()));
            case Ucma.MIGRATE_ID -> migrate(call, call.body(Ucma.MIGRATION, Ucma.EVENT_COUNT.bytes()));
            case Ucma.GET_EVENT -> {
                StructValue query =
                        call.body(Ucma.EVENT_QUERY, Ucma.EVENT.slot("reserved").offset());
                take(call.caller, query.get("response"), call.replyBytes);
            }
            case Ucma.SET_OPTION -> {
                StructValue option = call.body(Ucma.OPTION);
                id(option).options.set(id(option), call.caller, option);
            }
            case Ucma.BIND_IP -> {
                StructValue binding = call.body(Ucma.BINDING);
                id(binding).bind(CmCodec.address(binding, "addr"));
                host.refusals().succeeded("rdma_bind_addr", call.caller);
            }
            case Ucma.LISTEN -> {
                StructValue listening = call.body(Ucma.LISTENING);
                id(listening).listen(listening.get("backlog"));
            }
            case Ucma.RESOLVE_IP -> {
                StructValue ends = call.body(Ucma.ADDRESS_RESOLUTION);
                id(ends).resolveAddress(
                                ends.isSet("src_addr.sin6_family") ? CmCodec.address(ends, "src_addr") : null,
                                CmCodec.address(ends, "dst_addr"));
            }
            case Ucma.RESOLVE_ROUTE -> {
                StructValue resolution = call.body(Ucma.ROUTE_RESOLUTION);
                require(resolution.isSet("timeout_ms"), Errno.EINVAL, "the query needs time");
                id(resolution).resolveRoute(resolution.get("timeout_ms") * Engine.MILLISECOND);
            }
            case Ucma.QUERY_ROUTE -> {
                StructValue query = call.body(
                        Ucma.ROUTE_QUERY, Ucma.ROUTE.slot("ibdev_index").offset());
                call.reply(query, id(query).describeRoute());
            }
            case Ucma.INIT_QP_ATTR -> {
                StructValue query = call.body(Ucma.QP_QUERY, Ucma.QP_ATTRIBUTES.bytes());
                call.reply(query, CmQpAttributes.describe(id(query), query.get("qp_state")));
            }
            case Ucma.CONNECT -> {
                StructValue request = call.body(Ucma.CONNECTION);
                id(request).connect(CmCodec.terms(request, id(request).space));
            }
            case Ucma.ACCEPT -> accept(call.body(Ucma.ACCEPTANCE));
            case Ucma.REJECT -> reject(call.body(Ucma.REJECTION));
            case Ucma.NOTIFY -> notify(call.body(Ucma.NOTIFICATION));
            case Ucma.DISCONNECT -> connection(call.body(Ucma.DISCONNECTION)).disconnect();
            case Ucma.JOIN_IP_MCAST -> join(call, call.body(Ucma.JOINING, Ucma.CREATED.bytes()));
            case Ucma.LEAVE_MCAST -> leave(call, call.body(Ucma.DESTRUCTION, Ucma.EVENT_COUNT.bytes()));
            case Ucma.GET_OPTION -> throw new KernelException(Errno.ENOSYS, "options cannot be read");
            // The library tries one of these when it starts, and keeps to the others once it is refused.
            case Ucma.QUERY, Ucma.BIND, Ucma.RESOLVE_ADDR, Ucma.JOIN_MCAST ->
                throw new KernelException(Errno.EOPNOTSUPP, "the commands that came with AF_IB are not supported");
            default -> throw new KernelException(Errno.EINVAL, "no such command");
        }
    }

    CmId create(int pid, long uid, PortSpace space, boolean connected) throws KernelException, VerbsException {
        host.idQuota.take(pid, 1);
        CmId id = host.ids.add(handle -> new CmId(host, this, pid, handle, uid, space, connected));
        ids.add(id);
        return id;
    }

    private void create(CmCall call, StructValue request) throws KernelException, VerbsException {
        PortSpace space = PortSpace.of(request.get("ps"));
        if (space == null) {
            throw new KernelException(Errno.EINVAL, "no such port space");
        }
        int type = switch (space) {
            case TCP -> QP_TYPE_RC;
            case UDP, IPOIB -> QP_TYPE_UD;
            case IB -> request.getInt("qp_type");
        };
        require(type == QP_TYPE_RC || type == QP_TYPE_UD, Errno.EOPNOTSUPP, "ids are for RC and UD");
        CmId id = create(call.caller.pid(), request.get("uid"), space, type == QP_TYPE_RC);
        try {
            call.reply(request, Ucma.CREATED.blank().set("id", id.handle));
        } catch (KernelException unwritable) {
            id.destroy(call.caller);
            throw unwritable;
        }
    }

    private void destroy(CmCall call, StructValue request) throws KernelException {
        CmId id = id(request);
        id.destroy(call.caller);
        call.reply(request, eventCount(id.eventsRead()));
    }

    private void migrate(CmCall call, StructValue request) throws KernelException {
        OpenFile named = call.caller.file(request.getInt("fd"));
        if (!(named instanceof CmFile from)) {
            throw new KernelException(named == null ? Errno.ENOENT : Errno.EINVAL, "not an event channel");
        }
        CmId id = from.id(request);
        if (!equals(from)) {
            id.moveTo(this, call.caller);
        }
        call.reply(request, eventCount(id.eventsRead()));
    }

    /** With no parameters it is the active side's answer to a connect response. */
    private void accept(StructValue request) throws KernelException {
        CmId id = id(request);
        if (request.isSet("conn_param.valid")) {
            id.accept(request.get("uid"), CmCodec.terms(request, id.space));
        } else {
            require(connection(request).confirm(), Errno.EINVAL, "no response awaits an answer");
        }
    }

    private void reject(StructValue request) throws KernelException {
        int reason = request.isSet("reason") ? request.getInt("reason") : Cm.REJECT_CONSUMER;
        require(reason == Cm.REJECT_CONSUMER || reason == Cm.REJECT_VENDOR_OPTION, Errno.EINVAL, "not a user's reason");
        id(request).reject(reason, CmCodec.privateData(request, ""));
    }

    private void notify(StructValue request) throws KernelException {
        Connection connection = connection(request);
        require(request.get("event") == COMMUNICATION_ESTABLISHED, Errno.EINVAL, "no use for that event");
        require(connection.state() != Connection.State.ESTABLISHED, Errno.EISCONN, "the RTU has come already");
        require(connection.establish(), Errno.EINVAL, "no RTU is awaited");
    }

    private void join(CmCall call, StructValue request) throws KernelException, VerbsException {
        CmJoin join = id(request).join(request.get("uid"), CmCodec.address(request, "addr"));
        try {
            call.reply(request, Ucma.CREATED.blank().set("id", join.handle));
        } catch (KernelException unwritable) {
            join.id.leave(join, call.caller);
            throw unwritable;
        }
    }

    private void leave(CmCall call, StructValue request) throws KernelException {
        CmJoin join = host.joins.get(request.getInt("id"));
        if (join == null) {
            throw new KernelException(Errno.ENOENT, "no such join");
        }
        require(ids.contains(join.id), Errno.EINVAL, "the join is another channel's");
        join.id.leave(join, call.caller);
        call.reply(request, eventCount(join.events.read));
    }

    private CmId id(StructValue request) throws KernelException {
        CmId id = host.ids.get(request.getInt("id"));
        if (id == null) {
            throw new KernelException(Errno.ENOENT, "no such id");
        }
        require(ids.contains(id), Errno.EINVAL, "the id is another channel's");
        return id;
    }

    private Connection connection(StructValue request) throws KernelException {
        Connection connection = id(request).connection();
        if (connection == null) {
            throw new KernelException(Errno.EINVAL, "the id has no connection");
        }
        return connection;
    }

    private static StructValue eventCount(int read) {
        return Ucma.EVENT_COUNT.blank().set("events_reported", read);
    }

    @Override
    public void close() {
        // First, so that no id has to pick its events out of the queue.
        super.close();
        List.copyOf(ids).forEach(id -> id.destroy(null));
    }
}
