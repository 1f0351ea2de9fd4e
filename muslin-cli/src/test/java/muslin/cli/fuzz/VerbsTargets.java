package muslin.cli.fuzz;

import static muslin.cli.fuzz.Verbs.request;

import java.util.ArrayList;
import java.util.List;
import muslin.abi.Rxe;
import muslin.abi.StructValue;
import muslin.abi.Uverbs;
import muslin.cluster.FabricKind;
import muslin.kernel.KernelException;
import muslin.transport.Access;
import muslin.transport.QpAttributes;
import muslin.transport.QpState;
import muslin.transport.QpType;

/** uverbs commands, ring entries and packets, for two hosts with connected QPs of each type. */
final class VerbsTargets extends ProgramTarget<VerbsTargets.Pair> {
    record Pair(Verbs own, Verbs peer) {}

    private static final int SEND = 2;
    private static final int READ = 4;
    private static final int COMPARE_SWAP = 5;
    private static final int FETCH_ADD = 6;
    private static final int LOCAL_INVALIDATE = 7;
    private static final int BIND = 8;
    private static final int SEND_INVALIDATE = 9;
    private static final int ATOMIC_WRITE = 15;
    private static final int SIGNALLED = 2;

    private final List<Example<Pair>> examples;
    private final boolean forges;

    private VerbsTargets(List<Example<Pair>> examples, boolean forges) {
        this.examples = examples;
        this.forges = forges;
    }

    static Target commands() {
        return new VerbsTargets(
                List.of(
                        VerbsTargets::query,
                        VerbsTargets::createExtended,
                        VerbsTargets::resize,
                        VerbsTargets::changeStates,
                        VerbsTargets::multicast,
                        VerbsTargets::destroyAll,
                        (_, script) -> new Verbs(script, 0),
                        (pair, _) -> pair.own.connect(pair.own.createQp(QpType.RC), pair.peer.qps.get(QpType.RC))),
                false);
    }

    static Target rings() {
        return new VerbsTargets(requests(), false);
    }

    static Target packets() {
        return new VerbsTargets(requests(), true);
    }

    @Override
    Pair open(Script script) throws KernelException {
        var pair = new Pair(new Verbs(script, 0), new Verbs(script, 1));
        for (QpType type : QpType.values()) {
            pair.own.connect(pair.own.qps.get(type), pair.peer.qps.get(type));
            pair.peer.connect(pair.peer.qps.get(type), pair.own.qps.get(type));
            pair.peer.postReceive(pair.peer.qps.get(type));
        }
        return pair;
    }

    @Override
    List<Example<Pair>> examples(FabricKind kind) {
        return examples;
    }

    @Override
    boolean forges() {
        return forges;
    }

    private static List<Example<Pair>> requests() {
        var all = new ArrayList<Example<Pair>>();
        for (QpType type : QpType.values()) {
            for (int opcode = type == QpType.UD ? SEND : 0;
                    opcode < (type == QpType.RC ? LOCAL_INVALIDATE : READ);
                    opcode++) {
                int chosen = opcode;
                all.add((pair, script) -> {
                    pair.peer.postReceive(pair.peer.qps.get(type));
                    post(pair, type, chosen, 8);
                    script.pause();
                    post(pair, type, chosen, chosen >= COMPARE_SWAP ? 8 : 600);
                    script.pause();
                });
            }
        }
        all.add((pair, script) -> {
            pair.own.postSend(
                    pair.own.qps.get(QpType.RC),
                    work(pair, QpType.RC, ATOMIC_WRITE).set("dma.length", 8),
                    new byte[8]);
            script.pause();
        });
        all.add(VerbsTargets::useWindows);
        return all;
    }

    private static StructValue work(Pair pair, QpType type, int opcode) {
        StructValue work = Rxe.SEND.blank().set("wr.opcode", opcode).set("wr.send_flags", SIGNALLED);
        if (type == QpType.UD) {
            return work.set("wr.wr.ud.remote_qpn", pair.peer.qps.get(type).number())
                    .set("wr.wr.ud.remote_qkey", Verbs.QKEY)
                    .set("wr.wr.ud.ah_num", pair.own.ah);
        }
        return work.set("wr.wr.rdma.remote_addr", Program.DATA_AT)
                .set(
                        opcode == COMPARE_SWAP || opcode == FETCH_ADD ? "wr.wr.atomic.rkey" : "wr.wr.rdma.rkey",
                        pair.peer.region.get("rkey"));
    }

    private static void post(Pair pair, QpType type, int opcode, int bytes) throws KernelException {
        pair.own.postSend(
                pair.own.qps.get(type), work(pair, type, opcode).set("dma.num_sge", 1), pair.own.entry(bytes));
    }

    private static void useWindows(Pair pair, Script script) throws KernelException {
        for (Verbs side : List.of(pair.own, pair.peer)) {
            long key = side.window.get("rkey");
            side.postSend(
                    side.qps.get(QpType.RC),
                    Rxe.SEND
                            .blank()
                            .set("wr.opcode", BIND)
                            .set("wr.wr.mw.addr", Program.DATA_AT)
                            .set("wr.wr.mw.length", 512)
                            .set("wr.wr.mw.mr_lkey", side.region.get("lkey"))
                            .set("wr.wr.mw.mw_rkey", key)
                            .set("wr.wr.mw.rkey", key)
                            .set("wr.wr.mw.access", Access.REMOTE_READ),
                    new byte[0]);
        }
        script.pause();
        Verbs.Qp qp = pair.own.qps.get(QpType.RC);
        long peersKey = pair.peer.window.get("rkey");
        pair.own.postSend(
                qp,
                work(pair, QpType.RC, READ).set("wr.wr.rdma.rkey", peersKey).set("dma.num_sge", 1),
                pair.own.entry(8));
        pair.own.postSend(qp, work(pair, QpType.RC, SEND_INVALIDATE).set("wr.ex.imm_data", peersKey), new byte[0]);
        pair.own.postSend(
                qp,
                work(pair, QpType.RC, LOCAL_INVALIDATE).set("wr.ex.imm_data", pair.own.window.get("rkey")),
                new byte[0]);
        script.pause();
    }

    private static void query(Pair pair, Script script) throws KernelException {
        Verbs own = pair.own;
        own.call(Uverbs.QUERY_DEVICE, request(Uverbs.RESPONSE_ONLY));
        own.callExtended(Uverbs.QUERY_DEVICE, Uverbs.EX_QUERY_DEVICE.blank());
        own.call(Uverbs.QUERY_PORT, request(Uverbs.PORT_QUERY).set("port_num", 1));
        own.call(
                Uverbs.QUERY_QP,
                request(Uverbs.QP_QUERY).set("qp_handle", own.qps.get(QpType.RC).handle()));
        own.call(Uverbs.QUERY_SRQ, request(Uverbs.SRQ_REFERENCE).set("srq_handle", own.srq));
        own.call(Uverbs.REQ_NOTIFY_CQ, Uverbs.CQ_ARMING.blank().set("cq_handle", own.cq));
        post(pair, QpType.RC, SEND, 8);
        script.pause();
        script.add(Step.of(Step.Action.READ, own.channel, Step.word(8)));
    }

    private static void createExtended(Pair pair, Script script) throws KernelException {
        Verbs own = pair.own;
        own.callExtended(
                Uverbs.CREATE_CQ, Uverbs.EX_CQ_CREATION.blank().set("cqe", 3).set("comp_channel", -1));
        own.callExtended(Uverbs.CREATE_QP, own.describeQp(Uverbs.EX_QP_CREATION.blank(), QpType.UD));
        own.call(
                Uverbs.CREATE_XSRQ,
                request(Uverbs.TYPED_SRQ_CREATION).set("pd_handle", own.pd).set("max_wr", 1));
        own.register(Access.ALL | Access.ON_DEMAND);
        own.allocateWindow(1);
        script.add(Step.of(Step.Action.CLOSE, own.fd));
    }

    private static void resize(Pair pair, Script script) throws KernelException {
        Verbs peer = pair.peer;
        post(pair, QpType.RC, SEND, 8);
        script.pause();
        peer.call(
                Uverbs.RESIZE_CQ,
                request(Uverbs.CQ_RESIZING).set("cq_handle", peer.cq).set("cqe", 1));
        peer.call(
                Uverbs.MODIFY_SRQ,
                Uverbs.SRQ_MODIFICATION
                        .blank()
                        .set("srq_handle", peer.srq)
                        .set("attr_mask", 3)
                        .set("max_wr", 20)
                        .set("srq_limit", 1),
                Rxe.SRQ_MODIFICATION.blank().set("mmap_info_addr", Program.REPLY_AT));
        post(pair, QpType.UD, SEND, 8);
    }

    private static void changeStates(Pair pair, Script script) throws KernelException {
        Verbs own = pair.own;
        Verbs.Qp qp = own.qps.get(QpType.RC);
        int migration = QpAttributes.STATE | QpAttributes.ALTERNATE_PATH | QpAttributes.MIGRATION;
        own.call(
                Uverbs.MODIFY_QP,
                own.change(qp, QpState.READY_TO_SEND, migration).set("path_mig_state", 1));
        for (int state : new int[] {4, 3, 6, 0}) {
            post(pair, QpType.RC, READ, 600);
            own.call(Uverbs.MODIFY_QP, own.change(qp, QpState.values()[state], QpAttributes.STATE));
            script.pause();
        }
    }

    private static void multicast(Pair pair, Script script) throws KernelException {
        StructValue membership = Uverbs.MEMBERSHIP
                .blank()
                .set("qp_handle", pair.own.qps.get(QpType.UD).handle())
                .set("mlid", 0xC000);
        membership.array("gid").putLong(0xFF12L << 48).putLong(1);
        pair.own.call(Uverbs.ATTACH_MCAST, membership);
        post(pair, QpType.UD, SEND, 8);
        pair.own.call(Uverbs.DETACH_MCAST, membership);
        script.pause();
    }

    private static void destroyAll(Pair pair, Script script) throws KernelException {
        Verbs own = pair.own;
        post(pair, QpType.RC, READ, 600);
        script.add(Step.of(Step.Action.WAIT, 16));
        own.call(Uverbs.DEALLOC_MW, Uverbs.MW_HANDLE.blank().set("mw_handle", own.window.get("mw_handle")));
        own.call(Uverbs.DEREG_MR, Uverbs.MR_HANDLE.blank().set("mr_handle", own.region.get("mr_handle")));
        own.call(Uverbs.DESTROY_AH, Uverbs.AH_HANDLE.blank().set("ah_handle", own.ah));
        for (Verbs.Qp qp : own.qps.values()) {
            own.call(Uverbs.DESTROY_QP, request(Uverbs.QP_DESTRUCTION).set("qp_handle", qp.handle()));
        }
        own.call(Uverbs.DESTROY_SRQ, request(Uverbs.SRQ_REFERENCE).set("srq_handle", own.srq));
        own.call(Uverbs.DESTROY_CQ, request(Uverbs.CQ_DESTRUCTION).set("cq_handle", own.cq));
        own.call(Uverbs.DEALLOC_PD, Uverbs.PD_HANDLE.blank().set("pd_handle", own.pd));
    }
}
