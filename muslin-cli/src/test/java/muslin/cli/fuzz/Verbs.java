package muslin.cli.fuzz;

import java.io.ByteArrayOutputStream;
import java.lang.foreign.ValueLayout;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import muslin.abi.Rxe;
import muslin.abi.Struct;
import muslin.abi.StructValue;
import muslin.abi.Uverbs;
import muslin.kernel.KernelException;
import muslin.kernel.Machine;
import muslin.transport.Access;
import muslin.transport.QpState;
import muslin.transport.QpType;
import muslin.wire.Route;

/** One host's open device with an object of each kind, driven as libibverbs and the rxe provider would. */
final class Verbs {
    static final int QKEY = 0x11;
    private static final int REPLY_WORDS = 128;
    private static final int PRODUCER_AT = Rxe.RING.slot("producer_index").offset();

    /** The masks of the steps to Init, RTR and RTS. */
    private static final Map<QpType, List<Integer>> MASKS = Map.of(
            QpType.RC, List.of(0x39, 0x12_9181, 0x1_2E01),
            QpType.UC, List.of(0x39, 0x10_1181, 0x1_0001),
            QpType.UD, List.of(0x71, 0x1, 0x1_0001));

    /** A ring that requests are posted to. */
    final class Ring {
        private final long offset;
        private int produced;

        private Ring(long offset) {
            this.offset = offset;
        }

        void post(StructValue request, byte[] tail) throws KernelException {
            var area = (Machine.Area) script.program.file(fd).backing();
            int slotShift = area.memory().get(ValueLayout.JAVA_INT, offset);
            long slotAt = offset + Rxe.RING.bytes() + ((long) produced++ << slotShift);
            script.add(Step.of(Step.Action.STORE, fd, Step.word(slotAt), request.bytes(), tail));
            script.add(Step.of(Step.Action.STORE, fd, Step.word(offset + PRODUCER_AT), Step.word(produced)));
        }
    }

    record Qp(QpType type, long handle, long number, Ring sends, Ring receives) {}

    final int fd;
    final int channel;
    final long pd;
    final long cq;
    final long srq;
    final long ah;
    final StructValue region;
    final StructValue window;
    final Map<QpType, Qp> qps = new EnumMap<>(QpType.class);

    private final Script script;
    private final Route route;
    private final Ring sharedReceives;

    Verbs(Script script, int host) throws KernelException {
        this.script = script;
        route = script.program.routeFrom(host);
        fd = script.open(host, "uverbs0");
        call(Uverbs.GET_CONTEXT, request(Uverbs.RESPONSE_ONLY));
        call(Uverbs.CREATE_COMP_CHANNEL, request(Uverbs.RESPONSE_ONLY));
        channel = script.program.files.size() - 1;
        pd = createPd();
        region = register(Access.ALL | Access.BIND);
        window = allocateWindow(2);
        cq = createCq();
        srq = createSrq();
        sharedReceives = new Ring(reply(Rxe.SRQ_MAPPING, Uverbs.SRQ.bytes()).get("mi.offset"));
        ah = createAh();
        for (QpType type : QpType.values()) {
            qps.put(type, createQp(type));
        }
    }

    static StructValue request(Struct struct) {
        return struct.blank().set("response", Program.REPLY_AT);
    }

    void call(int command, StructValue... parts) throws KernelException {
        var body = new ByteArrayOutputStream();
        Stream.of(parts).forEach(part -> body.writeBytes(part.bytes()));
        StructValue header = Uverbs.HEADER
                .blank()
                .set("command", command)
                .set("in_words", (Uverbs.HEADER.bytes() + body.size()) / 4)
                .set("out_words", REPLY_WORDS);
        script.write(fd, header.bytes(), body.toByteArray());
    }

    void callExtended(int command, StructValue body) throws KernelException {
        StructValue header = Uverbs.HEADER
                .blank()
                .set("command", command | Uverbs.EXTENDED)
                .set("in_words", body.bytes().length / 8)
                .set("out_words", REPLY_WORDS / 2);
        script.write(
                fd,
                header.bytes(),
                request(Uverbs.EX_HEADER).set("provider_out_words", 4).bytes(),
                body.bytes());
    }

    private StructValue reply(Struct struct, int offset) throws KernelException {
        return script.program.reply(struct, offset);
    }

    long createPd() throws KernelException {
        call(Uverbs.ALLOC_PD, request(Uverbs.RESPONSE_ONLY));
        return reply(Uverbs.PD_HANDLE, 0).get("pd_handle");
    }

    StructValue register(int rights) throws KernelException {
        call(
                Uverbs.REG_MR,
                request(Uverbs.REGISTRATION)
                        .set("start", Program.DATA_AT)
                        .set("hca_va", Program.DATA_AT)
                        .set("length", Program.DATA_BYTES)
                        .set("pd_handle", pd)
                        .set("access_flags", rights));
        return reply(Uverbs.REGION, 0);
    }

    StructValue allocateWindow(int type) throws KernelException {
        call(Uverbs.ALLOC_MW, request(Uverbs.MW_ALLOCATION).set("pd_handle", pd).set("mw_type", type));
        return reply(Uverbs.WINDOW, 0);
    }

    long createCq() throws KernelException {
        call(Uverbs.CREATE_CQ, request(Uverbs.CQ_CREATION).set("cqe", 15).set("comp_channel", channel));
        return reply(Uverbs.CQ, 0).get("cq_handle");
    }

    long createSrq() throws KernelException {
        call(
                Uverbs.CREATE_SRQ,
                request(Uverbs.SRQ_CREATION)
                        .set("pd_handle", pd)
                        .set("max_wr", 7)
                        .set("max_sge", 2));
        return reply(Uverbs.SRQ, 0).get("srq_handle");
    }

    long createAh() throws KernelException {
        call(Uverbs.CREATE_AH, routed(request(Uverbs.AH_CREATION).set("pd_handle", pd), "attr.", "attr.grh."));
        return reply(Uverbs.AH_HANDLE, 0).get("ah_handle");
    }

    StructValue routed(StructValue command, String local, String global) {
        Route.Global grh = route.global();
        if (grh != null) {
            command.set(local + "is_global", 1)
                    .set(global + "sgid_index", grh.sgidIndex())
                    .set(global + "hop_limit", 1);
            command.array(global + "dgid").putLong(grh.prefix()).putLong(grh.guid());
        }
        return command.set(local + "port_num", 1).set(local + "dlid", route.dlid());
    }

    /** The UD QPs take their receives from the SRQ. */
    StructValue describeQp(StructValue command, QpType type) {
        return command.set("pd_handle", pd)
                .set("send_cq_handle", cq)
                .set("recv_cq_handle", cq)
                .set("srq_handle", srq)
                .set("is_srq", type == QpType.UD)
                .set("qp_type", 2 + type.ordinal())
                .set("max_send_wr", 7)
                .set("max_recv_wr", 7)
                .set("max_send_sge", 2)
                .set("max_recv_sge", 2)
                .set("max_inline_data", 32);
    }

    Qp createQp(QpType type) throws KernelException {
        call(Uverbs.CREATE_QP, describeQp(request(Uverbs.QP_CREATION), type));
        StructValue made = reply(Uverbs.QP, 0);
        StructValue rings = reply(Rxe.QP_MAPPINGS, Uverbs.QP.bytes());
        return new Qp(
                type,
                made.get("qp_handle"),
                made.get("qpn"),
                new Ring(rings.get("sq_mi.offset")),
                type == QpType.UD ? sharedReceives : new Ring(rings.get("rq_mi.offset")));
    }

    StructValue change(Qp qp, QpState state, int mask) {
        return routed(routed(Uverbs.QP_MODIFICATION.blank(), "dest.", "dest."), "alt_dest.", "alt_dest.")
                .set("qp_handle", qp.handle)
                .set("qp_state", state.ordinal())
                .set("attr_mask", mask)
                .set("port_num", 1)
                .set("alt_port_num", 1)
                .set("qkey", QKEY)
                .set("qp_access_flags", Access.ALL)
                .set("path_mtu", 1)
                .set("max_rd_atomic", 2)
                .set("max_dest_rd_atomic", 2)
                .set("min_rnr_timer", 1)
                .set("timeout", 4)
                .set("retry_cnt", 3)
                .set("rnr_retry", 3);
    }

    void connect(Qp qp, Qp peer) throws KernelException {
        for (int step = 0; step < 3; step++) {
            call(
                    Uverbs.MODIFY_QP,
                    change(qp, QpState.values()[step + 1], MASKS.get(qp.type).get(step))
                            .set("dest_qp_num", peer.number));
        }
    }

    byte[] entry(int bytes) {
        return Rxe.SCATTER_ENTRY
                .blank()
                .set("addr", Program.DATA_AT)
                .set("length", bytes)
                .set("lkey", region.get("lkey"))
                .bytes();
    }

    void postReceive(Qp qp) throws KernelException {
        qp.receives.post(Rxe.RECEIVE.blank().set("dma.num_sge", 1), entry(1024));
    }

    void postSend(Qp qp, StructValue request, byte[] tail) throws KernelException {
        qp.sends.post(request, tail);
        call(Uverbs.POST_SEND, request(Uverbs.SEND_POSTING).set("qp_handle", qp.handle));
    }
}
