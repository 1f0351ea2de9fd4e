package muslin.kernel;

import static muslin.kernel.KernelException.require;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import muslin.abi.Errno;
import muslin.abi.Struct;
import muslin.abi.StructValue;
import muslin.abi.Umad;
import muslin.fabric.Port;
import muslin.wire.Mad;
import muslin.wire.PortAddress;
import muslin.wire.Route;
import org.jspecify.annotations.Nullable;

/** {@code /dev/infiniband/umadN}: single MADs, with the kernel's retries and time-outs. */
final class UmadFile extends EventFile {
    private static final int MAX_AGENTS = 32;
    private static final int SHORTEST_MAD = 36;

    private final UmadPort port;
    private final @Nullable UmadAgent[] agents = new UmadAgent[MAX_AGENTS];
    private int headerBytes = Umad.HEADER.slot("pkey_index").offset();
    private boolean used;

    UmadFile(Machine machine, UmadPort port) throws KernelException {
        super(machine);
        this.port = port;
    }

    @Override
    public void describe(StructValue traits) {
        traits.set("device", device(HostKernel.MAJOR, port.minor));
    }

    @Override
    public long ioctl(Caller caller, int request, long argument) throws KernelException {
        switch (request) {
            case Umad.ENABLE_PKEY -> {
                require(!used, Errno.EINVAL, "an agent has been registered already");
                headerBytes = Umad.HEADER.bytes();
            }
            case Umad.REGISTER_AGENT -> register(caller, argument, Umad.REGISTRATION);
            case Umad.REGISTER_AGENT2 -> {
                headerBytes = used ? headerBytes : Umad.HEADER.bytes();
                register(caller, argument, Umad.REGISTRATION_2);
            }
            case Umad.UNREGISTER_AGENT -> {
                long id = Umad.HEADER
                        .from(caller.copyIn(argument, Integer.BYTES), 0)
                        .get("id");
                agent(id, Errno.EINVAL).close();
                agents[(int) id] = null;
            }
            default -> super.ioctl(caller, request, argument);
        }
        return 0;
    }

    private void register(Caller caller, long argument, Struct form) throws KernelException {
        StructValue request = form.from(caller.copyIn(argument, form.bytes()), 0);
        int id = Arrays.asList(agents).indexOf(null);
        require(request.get("qpn") <= Mad.GENERAL_QPN, Errno.EINVAL, "MADs use QP0 or QP1");
        require(id >= 0, Errno.ENOMEM, "the descriptor has no room for another agent");
        caller.copyOut(argument, request.set("id", id).bytes(), Integer.BYTES);
        agents[id] = new UmadAgent(
                this,
                port,
                id,
                new UmadAgent.Claim(
                        request.getInt("qpn"),
                        request.getInt("mgmt_class"),
                        request.getInt("mgmt_class_version"),
                        BitSet.valueOf(request.array("method_mask"))));
        used = true;
    }

    private UmadAgent agent(long id, int errno) throws KernelException {
        UmadAgent agent = id < MAX_AGENTS ? agents[(int) id] : null;
        if (agent == null) {
            throw new KernelException(errno, "no such agent");
        }
        return agent;
    }

    @Override
    public long write(Caller caller, long address, long length) throws KernelException {
        require(length >= headerBytes + SHORTEST_MAD && length <= headerBytes + Mad.BYTES, Errno.EINVAL, "not one MAD");
        byte[] written = caller.copyIn(address, (int) length);
        StructValue header = Umad.HEADER.from(Arrays.copyOf(written, headerBytes), 0);
        UmadAgent agent = agent(header.get("id"), Errno.EIO);
        require(header.get("pkey_index") < PortAddress.PKEYS, Errno.EINVAL, "no P_Key has that index");
        ByteBuffer gid = header.array("gid");
        var route = new Route(
                port.number,
                header.getNetwork("lid"),
                header.getInt("sl") % Port.LANES,
                header.getInt("path_bits"),
                0,
                header.isSet("grh_present")
                        ? new Route.Global(
                                gid.getLong(),
                                gid.getLong(),
                                header.getInt("gid_index"),
                                header.getInt("traffic_class"),
                                header.getNetwork("flow_label"),
                                header.getInt("hop_limit"))
                        : null);
        byte[] bytes = Arrays.copyOfRange(written, headerBytes, headerBytes + Mad.BYTES);
        // QP1's own Q_Key stands in for any controlled one.
        int qkey = header.getNetwork("qkey") < 0 ? Mad.GENERAL_QKEY : header.getNetwork("qkey");
        agent.send(new Mad(bytes, route, header.getNetwork("qpn"), qkey, header.getInt("pkey_index")), header);
        return length;
    }

    void deliver(int agentId, Mad mad) {
        Route route = mad.route();
        StructValue header = Umad.HEADER
                .blank()
                .set("id", agentId)
                .set("length", headerBytes + Mad.BYTES)
                .setNetwork("qpn", mad.peerQpn())
                .setNetwork("lid", route.dlid())
                .set("sl", route.sl())
                .set("path_bits", route.pathBits())
                .set("pkey_index", mad.pkeyIndex());
        Route.Global global = route.global();
        if (global != null) {
            header.set("grh_present", true)
                    .set("hop_limit", global.hopLimit())
                    .set("traffic_class", global.trafficClass())
                    .setNetwork("flow_label", global.flowLabel());
            header.array("gid").putLong(global.prefix()).putLong(global.guid());
        }
        deliver(header, mad.bytes(), Mad.BYTES);
    }

    void deliver(StructValue header, byte[] mad, int madBytes) {
        post(
                ByteBuffer.allocate(headerBytes + madBytes)
                        .put(header.bytes(), 0, headerBytes)
                        .put(mad, 0, madBytes)
                        .array(),
                null);
    }

    @Override
    public void close() {
        for (UmadAgent agent : agents) {
            if (agent != null) {
                agent.close();
            }
        }
        super.close();
    }
}
