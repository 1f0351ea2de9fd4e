package muslin.abi;

/** The write() commands of {@code rdma/ib_user_verbs.h}. */
public final class Uverbs {
    public static final int ABI_VERSION = 6;
    public static final int EXTENDED = 0x8000_0000;

    public static final int GET_CONTEXT = 0;
    public static final int QUERY_DEVICE = 1;
    public static final int QUERY_PORT = 2;
    public static final int ALLOC_PD = 3;
    public static final int DEALLOC_PD = 4;
    public static final int CREATE_AH = 5;
    public static final int DESTROY_AH = 8;
    public static final int REG_MR = 9;
    public static final int DEREG_MR = 13;
    public static final int ALLOC_MW = 14;
    public static final int DEALLOC_MW = 16;
    public static final int CREATE_COMP_CHANNEL = 17;
    public static final int CREATE_CQ = 18;
    public static final int RESIZE_CQ = 19;
    public static final int DESTROY_CQ = 20;
    public static final int REQ_NOTIFY_CQ = 23;
    public static final int CREATE_QP = 24;
    public static final int QUERY_QP = 25;
    public static final int MODIFY_QP = 26;
    public static final int DESTROY_QP = 27;
    public static final int POST_SEND = 28;
    public static final int ATTACH_MCAST = 30;
    public static final int DETACH_MCAST = 31;
    public static final int CREATE_SRQ = 32;
    public static final int MODIFY_SRQ = 33;
    public static final int QUERY_SRQ = 34;
    public static final int DESTROY_SRQ = 35;
    public static final int CREATE_XSRQ = 39;

    public static final Struct HEADER = struct("cmd_hdr").u32("command").u16("in_words out_words");
    public static final Struct EX_HEADER = struct("ex_cmd_hdr")
            .u64("response")
            .u16("provider_in_words provider_out_words")
            .u32("cmd_hdr_reserved");

    public static final Struct ASYNC_EVENT =
            struct("async_event_desc").u64("element").u32("event_type reserved");
    public static final Struct COMPLETION_EVENT = struct("comp_event_desc").u64("cq_handle");

    /** Several commands are no more than this. */
    public static final Struct RESPONSE_ONLY = struct("get_context").u64("response");

    public static final Struct CONTEXT = struct("get_context_resp").u32("async_fd num_comp_vectors");
    public static final Struct DEVICE = struct("query_device_resp")
            .u64("fw_ver node_guid sys_image_guid max_mr_size page_size_cap")
            .u32("vendor_id vendor_part_id hw_ver max_qp max_qp_wr device_cap_flags max_sge max_sge_rd max_cq max_cqe")
            .u32("max_mr max_pd max_qp_rd_atom max_ee_rd_atom max_res_rd_atom max_qp_init_rd_atom max_ee_init_rd_atom")
            .u32("atomic_cap max_ee max_rdd max_mw max_raw_ipv6_qp max_raw_ethy_qp max_mcast_grp max_mcast_qp_attach")
            .u32("max_total_mcast_qp_attach max_ah max_fmr max_map_per_fmr max_srq max_srq_wr max_srq_sge")
            .u16("max_pkeys")
            .u8("local_ca_ack_delay phys_port_cnt")
            .array("reserved", 1, 4);
    public static final Struct EX_QUERY_DEVICE = struct("ex_query_device").u32("comp_mask reserved");
    public static final Struct EX_DEVICE = struct("ex_query_device_resp")
            .nested("base", DEVICE)
            .u32("comp_mask response_length")
            .u64("odp_caps.general_caps")
            .u32("odp_caps.per_transport_caps.rc_odp_caps odp_caps.per_transport_caps.uc_odp_caps")
            .u32("odp_caps.per_transport_caps.ud_odp_caps odp_caps.reserved")
            .u64("timestamp_mask hca_core_clock device_cap_flags_ex")
            .at(304);
    public static final Struct PORT_QUERY =
            struct("query_port").u64("response").u8("port_num").array("reserved", 1, 7);
    public static final Struct PORT = struct("query_port_resp")
            .u32("port_cap_flags max_msg_sz bad_pkey_cntr qkey_viol_cntr gid_tbl_len")
            .u16("pkey_tbl_len lid sm_lid")
            .u8("state max_mtu active_mtu lmc max_vl_num sm_sl subnet_timeout init_type_reply")
            .u8("active_width active_speed phys_state link_layer flags reserved");

    public static final Struct PD_HANDLE = struct("dealloc_pd").u32("pd_handle");
    public static final Struct MR_HANDLE = struct("dereg_mr").u32("mr_handle");
    public static final Struct AH_HANDLE = struct("destroy_ah").u32("ah_handle");
    public static final Struct REGISTRATION =
            struct("reg_mr").u64("response start length hca_va").u32("pd_handle access_flags");
    public static final Struct REGION = struct("reg_mr_resp").u32("mr_handle lkey rkey");
    public static final Struct MW_ALLOCATION =
            struct("alloc_mw").u64("response").u32("pd_handle").u8("mw_type").array("reserved", 1, 3);
    public static final Struct WINDOW = struct("alloc_mw_resp").u32("mw_handle rkey");
    public static final Struct MW_HANDLE = struct("dealloc_mw").u32("mw_handle");
    public static final Struct AH_CREATION = struct("create_ah")
            .u64("response user_handle")
            .u32("pd_handle reserved")
            .array("attr.grh.dgid", 1, 16)
            .u32("attr.grh.flow_label")
            .u8("attr.grh.sgid_index attr.grh.hop_limit attr.grh.traffic_class attr.grh.reserved")
            .u16("attr.dlid")
            .u8("attr.sl attr.src_path_bits attr.static_rate attr.is_global attr.port_num attr.reserved");

    public static final Struct CHANNEL = struct("create_comp_channel_resp").u32("fd");
    public static final Struct CQ_CREATION =
            struct("create_cq").u64("response user_handle").u32("cqe comp_vector comp_channel reserved");
    public static final Struct EX_CQ_CREATION =
            struct("ex_create_cq").u64("user_handle").u32("cqe comp_vector comp_channel comp_mask flags reserved");
    public static final Struct CQ = struct("create_cq_resp").u32("cq_handle cqe");
    public static final Struct CQ_RESIZING = struct("resize_cq").u64("response").u32("cq_handle cqe");
    public static final Struct CQ_SIZE = struct("resize_cq_resp").u32("cqe reserved");
    public static final Struct CQ_ARMING = struct("req_notify_cq").u32("cq_handle solicited_only");
    public static final Struct CQ_DESTRUCTION =
            struct("destroy_cq").u64("response").u32("cq_handle reserved");
    public static final Struct CQ_EVENTS = struct("destroy_cq_resp").u32("comp_events_reported async_events_reported");
    public static final Struct COMPLETION = struct("wc")
            .u64("wr_id")
            .u32("status opcode vendor_err byte_len ex.imm_data qp_num src_qp wc_flags")
            .u16("pkey_index slid")
            .u8("sl dlid_path_bits port_num reserved");

    private static final String QP_HANDLES = "pd_handle send_cq_handle recv_cq_handle srq_handle";
    private static final String QP_SIZES = "max_send_wr max_recv_wr max_send_sge max_recv_sge max_inline_data";
    private static final String QP_KEYS = "qkey rq_psn sq_psn dest_qp_num qp_access_flags";
    private static final String QP_STATES = "qp_state cur_qp_state path_mtu path_mig_state";
    private static final String QP_LIMITS = "max_rd_atomic max_dest_rd_atomic min_rnr_timer port_num timeout"
            + " retry_cnt rnr_retry alt_port_num alt_timeout";

    public static final Struct QP_CREATION = struct("create_qp")
            .u64("response user_handle")
            .u32(QP_HANDLES)
            .u32(QP_SIZES)
            .u8("sq_sig_all qp_type is_srq reserved");
    public static final Struct EX_QP_CREATION = struct("ex_create_qp")
            .u64("user_handle")
            .u32(QP_HANDLES)
            .u32(QP_SIZES)
            .u8("sq_sig_all qp_type is_srq reserved")
            .u32("comp_mask create_flags rwq_ind_tbl_handle source_qpn");
    public static final Struct QP =
            struct("create_qp_resp").u32("qp_handle qpn").u32(QP_SIZES).u32("reserved");
    public static final Struct DESTINATION = struct("qp_dest")
            .array("dgid", 1, 16)
            .u32("flow_label")
            .u16("dlid reserved")
            .u8("sgid_index hop_limit traffic_class sl src_path_bits static_rate is_global port_num");
    public static final Struct QP_MODIFICATION = struct("modify_qp")
            .nested("dest", DESTINATION)
            .nested("alt_dest", DESTINATION)
            .u32("qp_handle attr_mask")
            .u32(QP_KEYS)
            .u16("pkey_index alt_pkey_index")
            .u8(QP_STATES)
            .u8("en_sqd_async_notify")
            .u8(QP_LIMITS)
            .array("reserved", 1, 2);
    public static final Struct QP_QUERY = struct("query_qp").u64("response").u32("qp_handle attr_mask");
    public static final Struct QP_ATTRIBUTES = struct("query_qp_resp")
            .nested("dest", DESTINATION)
            .nested("alt_dest", DESTINATION)
            .u32(QP_SIZES)
            .u32(QP_KEYS)
            .u16("pkey_index alt_pkey_index")
            .u8(QP_STATES)
            .u8("sq_draining")
            .u8(QP_LIMITS)
            .u8("sq_sig_all")
            .array("reserved", 1, 5);
    public static final Struct QP_DESTRUCTION =
            struct("destroy_qp").u64("response").u32("qp_handle reserved");
    public static final Struct EVENT_COUNT = struct("destroy_qp_resp").u32("events_reported");
    public static final Struct SEND_POSTING =
            struct("post_send").u64("response").u32("qp_handle wr_count sge_count wqe_size");

    public static final Struct MEMBERSHIP =
            struct("attach_mcast").array("gid", 1, 16).u32("qp_handle").u16("mlid reserved");

    public static final Struct SRQ_CREATION =
            struct("create_srq").u64("response user_handle").u32("pd_handle max_wr max_sge srq_limit");
    public static final Struct TYPED_SRQ_CREATION = struct("create_xsrq")
            .u64("response user_handle")
            .u32("srq_type pd_handle max_wr max_sge srq_limit max_num_tags xrcd_handle cq_handle");
    public static final Struct SRQ = struct("create_srq_resp").u32("srq_handle max_wr max_sge srqn");
    public static final Struct SRQ_MODIFICATION = struct("modify_srq").u32("srq_handle attr_mask max_wr srq_limit");
    public static final Struct SRQ_REFERENCE =
            struct("query_srq").u64("response").u32("srq_handle reserved");
    public static final Struct SRQ_ATTRIBUTES = struct("query_srq_resp").u32("max_wr max_sge srq_limit reserved");

    /** What the extended create commands add to the plain reply. */
    public static final Struct EX_TRAILER = struct("ex_modify_qp_resp").u32("comp_mask response_length");

    private Uverbs() {}

    private static Struct struct(String name) {
        return new Struct("ib_uverbs_" + name);
    }
}
