package muslin.cli.fuzz;

import java.util.List;
import java.util.Map;
import muslin.abi.Struct;
import muslin.abi.StructValue;
import muslin.abi.Ucma;
import muslin.cluster.FabricKind;
import muslin.cm.PortSpace;
import muslin.kernel.KernelException;
import muslin.wire.PortAddress;
import muslin.wire.ib.Gid;
import muslin.wire.ib.PathRecord;

/** rdma_cm's commands, and the CM's and the SA's MADs. The second host listens, and the first has routes to it. */
final class CmTarget extends ProgramTarget<Map<PortSpace, CmTarget.Ids>> {
    record Ids(long client, long listener) {}

    private static final int CLIENT = 0;
    private static final int SERVER = 1;
    private static final int PORT = 7000;
    private static final int AF_INET = 2;
    private static final int PRIMARY_PATH = 0x2B;

    @Override
    Map<PortSpace, Ids> open(Script script) throws KernelException {
        script.open(CLIENT, "rdma_cm");
        script.open(SERVER, "rdma_cm");
        return Map.of(
                PortSpace.TCP,
                prepare(script, PortSpace.TCP, PORT),
                PortSpace.UDP,
                prepare(script, PortSpace.UDP, PORT));
    }

    @Override
    boolean forges() {
        return true;
    }

    @Override
    List<Example<Map<PortSpace, Ids>>> examples(FabricKind kind) {
        return List.of(
                (_, script) -> prepare(script, PortSpace.TCP, PORT + 1),
                (ids, script) -> converse(script, ids.get(PortSpace.TCP)),
                (ids, script) -> {
                    long request = connect(script, ids.get(PortSpace.TCP));
                    call(
                            script,
                            SERVER,
                            Ucma.REJECT,
                            Ucma.REJECTION.blank().set("id", request).set("private_data_len", 4));
                    awaitEvent(script, CLIENT);
                },
                (ids, script) -> accept(script, connect(script, ids.get(PortSpace.UDP))),
                (ids, script) -> joinAndLeave(script, ids.get(PortSpace.UDP).client),
                (_, script) -> connectByOwnPath(script),
                (ids, script) -> adjust(script, ids.get(PortSpace.TCP).client));
    }

    private static void call(Script script, int fd, int command, StructValue body) throws KernelException {
        script.write(fd, header(command, body), body.bytes());
    }

    private static byte[] header(int command, StructValue body) {
        return Ucma.HEADER
                .blank()
                .set("cmd", command)
                .set("in", body.bytes().length)
                .set("out", 512)
                .bytes();
    }

    private static void resolveAddress(Script script, long id, int port) throws KernelException {
        call(
                script,
                CLIENT,
                Ucma.RESOLVE_IP,
                at(Ucma.ADDRESS_RESOLUTION.blank(), "dst_addr", Program.NETWORK + 2, port)
                        .set("id", id));
        awaitEvent(script, CLIENT);
    }

    private static StructValue at(StructValue command, String member, int ipv4, int port) {
        return command.set(member + ".sin6_family", AF_INET)
                .setNetwork(member + ".sin6_flowinfo", ipv4)
                .setNetwork(member + ".sin6_port", port);
    }

    private static long create(Script script, int fd, PortSpace space) throws KernelException {
        call(
                script,
                fd,
                Ucma.CREATE_ID,
                Verbs.request(Ucma.CREATION).set("ps", space.serviceId(0) >> 16).set("uid", 1));
        return script.program.reply(Ucma.CREATED, 0).get("id");
    }

    /** Returns the id that the event is about. */
    private static long awaitEvent(Script script, int fd) throws KernelException {
        script.pause();
        call(script, fd, Ucma.GET_EVENT, Verbs.request(Ucma.EVENT_QUERY));
        return script.program.reply(Ucma.EVENT, 0).get("id");
    }

    private static Ids prepare(Script script, PortSpace space, int port) throws KernelException {
        var ids = new Ids(create(script, CLIENT, space), create(script, SERVER, space));
        call(
                script,
                SERVER,
                Ucma.BIND_IP,
                at(Verbs.request(Ucma.BINDING), "addr", 0, port).set("id", ids.listener));
        call(
                script,
                SERVER,
                Ucma.LISTEN,
                Ucma.LISTENING.blank().set("id", ids.listener).set("backlog", 2));
        resolveAddress(script, ids.client, port);
        call(
                script,
                CLIENT,
                Ucma.RESOLVE_ROUTE,
                Ucma.ROUTE_RESOLUTION.blank().set("id", ids.client).set("timeout_ms", 1000));
        awaitEvent(script, CLIENT);
        return ids;
    }

    private static StructValue terms(Struct command, long id) {
        return command.blank()
                .set("id", id)
                .set("conn_param.valid", 1)
                .set("conn_param.qp_num", 0x100)
                .set("conn_param.private_data_len", 8);
    }

    /** Returns the id of the request at the listener. */
    private static long connect(Script script, Ids ids) throws KernelException {
        call(script, CLIENT, Ucma.CONNECT, terms(Ucma.CONNECTION, ids.client));
        return awaitEvent(script, SERVER);
    }

    private static void accept(Script script, long request) throws KernelException {
        call(script, SERVER, Ucma.QUERY_ROUTE, Verbs.request(Ucma.ROUTE_QUERY).set("id", request));
        call(script, SERVER, Ucma.ACCEPT, terms(Ucma.ACCEPTANCE, request).set("uid", 2));
        awaitEvent(script, CLIENT);
    }

    private static void converse(Script script, Ids ids) throws KernelException {
        long request = connect(script, ids);
        accept(script, request);
        for (int state = 1; state <= 3; state++) {
            call(
                    script,
                    CLIENT,
                    Ucma.INIT_QP_ATTR,
                    Verbs.request(Ucma.QP_QUERY).set("id", ids.client).set("qp_state", state));
        }
        call(script, CLIENT, Ucma.ACCEPT, Ucma.ACCEPTANCE.blank().set("id", ids.client));
        call(
                script,
                SERVER,
                Ucma.NOTIFY,
                Ucma.NOTIFICATION.blank().set("id", request).set("event", 4));
        awaitEvent(script, SERVER);
        call(script, CLIENT, Ucma.DISCONNECT, Ucma.DISCONNECTION.blank().set("id", ids.client));
        awaitEvent(script, SERVER);
        call(script, SERVER, Ucma.DESTROY_ID, Verbs.request(Ucma.DESTRUCTION).set("id", request));
        awaitEvent(script, CLIENT);
    }

    private static void joinAndLeave(Script script, long id) throws KernelException {
        long bound = create(script, CLIENT, PortSpace.UDP);
        call(
                script,
                CLIENT,
                Ucma.BIND_IP,
                at(Verbs.request(Ucma.BINDING), "addr", Program.NETWORK + 1, 0).set("id", bound));
        call(
                script,
                CLIENT,
                Ucma.JOIN_IP_MCAST,
                at(Verbs.request(Ucma.JOINING), "addr", 0xE000_0101, 0).set("id", bound));
        long join = script.program.reply(Ucma.CREATED, 0).get("id");
        awaitEvent(script, CLIENT);
        call(script, CLIENT, Ucma.LEAVE_MCAST, Verbs.request(Ucma.DESTRUCTION).set("id", join));
        call(script, CLIENT, Ucma.DESTROY_ID, Verbs.request(Ucma.DESTRUCTION).set("id", id));
        script.pause();
    }

    private static void connectByOwnPath(Script script) throws KernelException {
        long id = create(script, CLIENT, PortSpace.UDP);
        resolveAddress(script, id, PORT);
        PortAddress own = script.program.port(CLIENT).address();
        PortAddress peer = script.program.port(SERVER).address();
        byte[] path = Ucma.PATH_OPTION.blank().set("flags", PRIMARY_PATH).bytes();
        int at = Ucma.PATH_OPTION.slot("path_rec").offset();
        PathRecord.SGID.set(path, at, Gid.of(own));
        PathRecord.DGID.set(path, at, Gid.of(peer));
        PathRecord.DLID.set(path, at, peer.lid());
        PathRecord.PKEY.set(path, at, own.pkey(0));
        PathRecord.HOP_LIMIT.set(path, at, 2);
        StructValue option =
                Ucma.OPTION.blank().set("id", id).set("level", Ucma.Option.IB).set("optname", Ucma.Option.IB_PATH);
        setOption(script, option, path);
        call(script, CLIENT, Ucma.CONNECT, terms(Ucma.CONNECTION, id));
        script.pause();
    }

    /** The value follows the command. */
    private static void setOption(Script script, StructValue option, byte[] value) throws KernelException {
        int valueAt = Program.COMMAND_AT + Ucma.HEADER.bytes() + Ucma.OPTION.bytes();
        script.write(
                CLIENT,
                header(Ucma.SET_OPTION, option),
                option.set("optval", valueAt).set("optlen", value.length).bytes(),
                value);
    }

    private static void adjust(Script script, long id) throws KernelException {
        for (int option : List.of(Ucma.Option.ID_TOS, Ucma.Option.ID_ACK_TIMEOUT)) {
            setOption(script, Ucma.OPTION.blank().set("id", id).set("optname", option), new byte[] {8});
        }
        call(
                script,
                script.open(CLIENT, "rdma_cm"),
                Ucma.MIGRATE_ID,
                Verbs.request(Ucma.MIGRATION).set("id", id).set("fd", CLIENT));
    }
}
