package muslin.cli.fuzz;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import muslin.abi.StructValue;
import muslin.abi.Umad;
import muslin.cluster.FabricKind;
import muslin.engine.Engine;
import muslin.kernel.KernelException;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import muslin.wire.Pkey;
import muslin.wire.Route;
import muslin.wire.ib.Congestion;
import muslin.wire.ib.DirectedRoute;
import muslin.wire.ib.NodeInfo;
import muslin.wire.ib.Rmpp;
import muslin.wire.ib.Sa;
import muslin.wire.ib.Vendor;
import muslin.wire.opa.OpaSmp;

/** umad's calls with RMPP, and MADs for the agents and the SA. Both hosts have the same agents. */
final class MadTargets extends ProgramTarget<Object> {
    private static final int SMP_AGENT = 0;
    private static final int GENERAL_AGENT = 1;
    private static final int RMPP_AGENT = 2;
    private static final int VENDOR_CLASS = 0x30;
    private static final int OUI = 0x1405;

    /** The second host's and the switch's. */
    private static final List<Integer> LIDS = List.of(2, 3);

    /** Omni-Path counts ports or blocks in the first byte. */
    private static final List<Integer> MODIFIERS =
            List.of(0x0101_0001, 0x0100_0001, 0x0100_0101, 0x0100_0000, 0x1_0001, 1, 0);

    private final boolean forAgents;

    private MadTargets(boolean forAgents) {
        this.forAgents = forAgents;
    }

    static Target umad() {
        return new MadTargets(false);
    }

    static Target agents() {
        return new MadTargets(true);
    }

    @Override
    Object open(Script script) throws KernelException {
        for (int host = 0; host < 2; host++) {
            int fd = script.open(host, "umad0");
            register(script, fd, Umad.REGISTRATION_2.blank());
            register(script, fd, Umad.REGISTRATION_2.blank().set("qpn", 1).set("rmpp_version", 1));
            register(script, fd, vendorAgent(VENDOR_CLASS));
        }
        return script;
    }

    private static StructValue vendorAgent(int managementClass) {
        StructValue agent = Umad.REGISTRATION_2
                .blank()
                .set("qpn", 1)
                .set("mgmt_class", managementClass)
                .set("mgmt_class_version", 1)
                .set("oui", OUI)
                .set("rmpp_version", 1);
        agent.array("method_mask").putLong(-1);
        return agent;
    }

    private static void register(Script script, int fd, StructValue agent) throws KernelException {
        script.add(Step.of(Step.Action.IOCTL, fd, Step.word(Umad.REGISTER_AGENT2), agent.bytes()));
    }

    @Override
    boolean forges() {
        return !forAgents;
    }

    @Override
    List<Example<Object>> examples(FabricKind kind) throws KernelException {
        if (!forAgents) {
            return List.of((_, script) -> changeAgents(script), (_, script) -> sendLongMessage(script));
        }
        var examples = new ArrayList<Example<Object>>();
        for (List<Step> steps : kind == FabricKind.ROCE ? List.<List<Step>>of() : explore(kind)) {
            examples.add((_, script) -> {
                for (Step step : steps) {
                    script.add(step);
                }
            });
        }
        return examples;
    }

    private static Step send(Script script, int agent, int lid, byte[] mad) {
        StructValue header = Umad.HEADER
                .blank()
                .set("id", agent)
                .set("timeout_ms", 100)
                .set("retries", 1)
                .setNetwork("qpn", agent == SMP_AGENT ? 0 : 1)
                .setNetwork("lid", lid)
                .set("pkey_index", script.program.port(0).address().pkeyIndexOf(Pkey.DEFAULT));
        Route.Global global = script.program.routeFrom(0).global();
        if (global != null) {
            header.set("grh_present", 1).set("gid_index", global.sgidIndex()).set("hop_limit", 1);
            header.array("gid").putLong(global.prefix()).putLong(global.guid());
        }
        return Step.of(Step.Action.WRITE, 0, header.bytes(), mad);
    }

    private static void changeAgents(Script script) throws KernelException {
        int fd = script.open(0, "umad0");
        script.add(Step.of(Step.Action.IOCTL, fd, Step.word(Umad.ENABLE_PKEY)));
        script.add(Step.of(
                Step.Action.IOCTL,
                fd,
                Step.word(Umad.REGISTER_AGENT),
                Umad.REGISTRATION.blank().bytes()));
        register(script, fd, vendorAgent(VENDOR_CLASS + 1).set("flags", Umad.USER_RMPP));
        script.add(Step.of(Step.Action.IOCTL, fd, Step.word(Umad.UNREGISTER_AGENT), Step.word(0)));
        script.open(1, "issm0");
        script.add(send(script, GENERAL_AGENT, 3, Mad.request(Sa.CLASS, Sa.VERSION, Sa.GET_TABLE, NodeInfo.ID, 1)));
        script.pause();
    }

    private static void sendLongMessage(Script script) throws KernelException {
        byte[] message = Arrays.copyOf(Mad.request(VENDOR_CLASS, 1, Mad.SET, 1, 1), 600);
        Rmpp.ACTIVE.set(message, 0, true);
        Vendor.OUI.set(message, 0, OUI);
        script.add(send(script, RMPP_AGENT, 2, message));
        script.pause();
        script.add(Step.of(Step.Action.READ, 1, Step.word(1024)));
    }

    /** Asks for every attribute. Each that is known gives a seed of the request, and of a Set of what it returned. */
    private List<List<Step>> explore(FabricKind kind) throws KernelException {
        var script = new Script(kind);
        open(script);
        var found = new ArrayList<List<Step>>();
        for (int managementClass :
                List.of(Mad.CLASS_SUBNET, Mad.CLASS_DIRECTED, Mad.CLASS_PERFORMANCE, Congestion.CLASS, Sa.CLASS)) {
            int agent = Mad.isSubnetClass(managementClass) ? SMP_AGENT : GENERAL_AGENT;
            for (int lid : LIDS) {
                for (int attribute : IntStream.concat(IntStream.range(1, 0x100), IntStream.of(0xFF90))
                        .toArray()) {
                    int to = managementClass == Mad.CLASS_DIRECTED ? Lrh.PERMISSIVE_LID : lid;
                    byte[] mad = get(kind, managementClass, attribute, lid);
                    byte[] reply = askWell(script, agent, to, mad);
                    if (reply != null) {
                        found.add(List.of(
                                send(script, agent, to, mad), Step.PAUSE, send(script, agent, to, sequel(mad, reply))));
                        if (kind == FabricKind.OMNI_PATH && managementClass == Mad.CLASS_SUBNET) {
                            found.add(List.of(send(script, agent, to, aggregate(sequel(mad, reply)))));
                        }
                    }
                }
            }
        }
        script.program.exit();
        return found;
    }

    /** Gives the request a modifier that the agent takes, if there is one. Null if the attribute is unknown. */
    private static byte[] askWell(Script script, int agent, int lid, byte[] mad) throws KernelException {
        byte[] reply = null;
        for (int modifier : MODIFIERS) {
            Mad.MODIFIER.set(mad, 0, modifier);
            reply = ask(script, send(script, agent, lid, mad));
            int status = reply == null ? Mad.BAD_VERSION : Mad.STATUS.get(reply, 0);
            if (status == Mad.BAD_VERSION || status == Mad.UNSUPPORTED_ATTRIBUTE) {
                return null;
            } else if (status != Mad.INVALID_VALUE) {
                break;
            }
        }
        return reply;
    }

    /** A Set of what a Get has returned, or for the SA a query by the first fields of that. */
    private static byte[] sequel(byte[] get, byte[] reply) {
        byte[] mad = Arrays.copyOf(reply, Math.max(reply.length, Mad.BYTES));
        boolean forSa = Mad.CLASS.get(get, 0) == Sa.CLASS;
        System.arraycopy(get, 0, mad, 0, forSa ? Sa.AT : Mad.HEADER.bytes());
        Mad.METHOD.set(mad, 0, forSa ? Sa.GET_TABLE : Mad.SET);
        Mad.TRANSACTION.set(mad, 0, 0);
        if (forSa) {
            Sa.COMPONENTS.set(mad, 0, 1);
        }
        return mad;
    }

    private static byte[] aggregate(byte[] single) {
        int dataAt = DirectedRoute.omniPathDataAt(Mad.CLASS_SUBNET);
        int flits = Math.min(127, (single.length - dataAt) / Long.BYTES);
        int innerAt = dataAt + OpaSmp.SEGMENT.bytes();
        byte[] mad = Arrays.copyOf(single, innerAt + flits * Long.BYTES);
        System.arraycopy(single, dataAt, mad, innerAt, flits * Long.BYTES);
        OpaSmp.SEGMENT_ATTRIBUTE.set(mad, dataAt, Mad.ATTRIBUTE.get(single, 0));
        OpaSmp.SEGMENT_MODIFIER.set(mad, dataAt, Mad.MODIFIER.get(single, 0));
        OpaSmp.SEGMENT_FLITS.set(mad, dataAt, flits);
        Mad.ATTRIBUTE.set(mad, 0, OpaSmp.AGGREGATE);
        Mad.MODIFIER.set(mad, 0, 1);
        return mad;
    }

    private static byte[] get(FabricKind kind, int managementClass, int attribute, int lid) {
        int version = managementClass == Sa.CLASS
                ? Sa.VERSION
                : managementClass == Congestion.CLASS ? Congestion.CLASS_VERSION : 1;
        byte[] mad = Mad.request(
                managementClass, version, Mad.GET, attribute, managementClass << 24 | lid << 16 | attribute);
        boolean omniPath = kind == FabricKind.OMNI_PATH && managementClass != Sa.CLASS;
        if (omniPath) {
            Mad.BASE_VERSION.set(mad, 0, Mad.OMNI_PATH_VERSION);
            Mad.CLASS_VERSION.set(mad, 0, Mad.OMNI_PATH_VERSION);
        }
        if (managementClass == Mad.CLASS_PERFORMANCE) {
            // Port 1, by its number or as the last byte of a mask.
            mad[omniPath ? Mad.HEADER.bytes() + 31 : Mad.DATA_AT + 1] = (byte) (omniPath ? 2 : 1);
        }
        if (managementClass == Mad.CLASS_DIRECTED) {
            Mad.HOP_COUNT.set(mad, 0, lid == LIDS.getFirst() ? 2 : 1);
            ByteBuffer.wrap(mad)
                    .putLong(32, omniPath ? -1 : -1L << 32)
                    .put(omniPath ? 41 : DirectedRoute.INITIAL_PATH_AT + 1, new byte[] {1, 2});
        }
        return mad;
    }

    /** The answer, or null. */
    private static byte[] ask(Script script, Step request) throws KernelException {
        Program program = script.program;
        program.passed.clear();
        request.perform(program);
        program.cluster.engine().advance(Engine.SECOND);
        byte[] record = program.passed.poll();
        if (record == null) {
            // A descriptor takes only so many before it must be read.
            long length = program.file(0).read(program, Program.REPLY_AT, Program.DATA_BYTES);
            record = program.copyIn(Program.REPLY_AT, (int) length);
        }
        return Umad.HEADER.from(record, 0).isSet("status")
                ? null
                : Arrays.copyOfRange(record, Umad.HEADER.bytes(), record.length);
    }
}
