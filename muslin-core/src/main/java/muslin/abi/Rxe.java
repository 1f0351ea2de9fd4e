package muslin.abi;

/** The rings and replies of {@code rdma/rdma_user_rxe.h}. Muslin's devices use the stock rxe provider. */
public final class Rxe {
    public static final int ABI_VERSION = 2;

    public static final Struct MAPPING = new Struct("mminfo").u64("offset").u32("size pad");
    public static final Struct QP_MAPPINGS =
            new Struct("rxe_create_qp_resp").nested("rq_mi", MAPPING).nested("sq_mi", MAPPING);
    public static final Struct SRQ_MAPPING =
            new Struct("rxe_create_srq_resp").nested("mi", MAPPING).u32("srq_num reserved");
    public static final Struct SRQ_MODIFICATION = new Struct("rxe_modify_srq_cmd").u64("mmap_info_addr");
    public static final Struct AH_NUMBER = new Struct("rxe_create_ah_resp").u32("ah_num reserved");
    public static final Struct RING = new Struct("rxe_queue_buf")
            .u32("log2_elem_size index_mask")
            .array("pad_1", 4, 30)
            .u32("producer_index")
            .array("pad_2", 4, 31)
            .u32("consumer_index")
            .array("pad_3", 4, 31);
    public static final Struct SCATTER_ENTRY = new Struct("rxe_sge").u64("addr").u32("length lkey");

    /** Scatter entries, or inline data, follow either kind of request. */
    public static final Struct SEND = new Struct("rxe_send_wqe")
            .u64("wr.wr_id")
            .at(12)
            .u32("wr.opcode wr.send_flags wr.ex.imm_data")
            .u64("wr.wr.rdma.remote_addr")
            .u32("wr.wr.rdma.rkey")
            .at(24)
            .u64("wr.wr.atomic.remote_addr wr.wr.atomic.compare_add wr.wr.atomic.swap")
            .u32("wr.wr.atomic.rkey")
            .at(24)
            .u32("wr.wr.ud.remote_qpn wr.wr.ud.remote_qkey")
            .at(24)
            .u64("wr.wr.mw.addr wr.wr.mw.length")
            .u32("wr.wr.mw.mr_lkey wr.wr.mw.mw_rkey wr.wr.mw.rkey wr.wr.mw.access")
            .at(36)
            .u32("wr.wr.ud.ah_num")
            .at(184)
            .u32("dma.length dma.resid dma.cur_sge dma.num_sge dma.sge_offset dma.reserved");

    public static final Struct RECEIVE = new Struct("rxe_recv_wqe")
            .u64("wr_id")
            .at(16)
            .u32("dma.length dma.resid dma.cur_sge dma.num_sge dma.sge_offset dma.reserved");

    private Rxe() {}
}
