package muslin.abi;

/** The commands of {@code rdma/rdma_user_cm.h} that take IP addresses. */
public final class Ucma {
    public static final int ABI_VERSION = 4;

    public static final int CREATE_ID = 0;
    public static final int DESTROY_ID = 1;
    public static final int BIND_IP = 2;
    public static final int RESOLVE_IP = 3;
    public static final int RESOLVE_ROUTE = 4;
    public static final int QUERY_ROUTE = 5;
    public static final int CONNECT = 6;
    public static final int LISTEN = 7;
    public static final int ACCEPT = 8;
    public static final int REJECT = 9;
    public static final int DISCONNECT = 10;
    public static final int INIT_QP_ATTR = 11;
    public static final int GET_EVENT = 12;
    public static final int GET_OPTION = 13;
    public static final int SET_OPTION = 14;
    public static final int NOTIFY = 15;
    public static final int JOIN_IP_MCAST = 16;
    public static final int LEAVE_MCAST = 17;
    public static final int MIGRATE_ID = 18;
    public static final int QUERY = 19;
    public static final int BIND = 20;
    public static final int RESOLVE_ADDR = 21;
    public static final int JOIN_MCAST = 22;

    /** The two levels of options, and the options of each. */
    public static final class Option {
        public static final int ID = 0;
        public static final int ID_TOS = 0;
        public static final int ID_REUSEADDR = 1;
        public static final int ID_AFONLY = 2;
        public static final int ID_ACK_TIMEOUT = 3;
        public static final int IB = 1;
        public static final int IB_PATH = 1;

        private Option() {}
    }

    /** Holds either family: a {@code sockaddr_in} has its address where this has the flow information. */
    public static final Struct ADDRESS = new Struct("sockaddr_in6")
            .u16("sin6_family sin6_port")
            .u32("sin6_flowinfo")
            .array("sin6_addr", 4, 4)
            .u32("sin6_scope_id");

    public static final Struct PATH = new Struct("ib_user_path_rec")
            .array("dgid", 1, 16)
            .array("sgid", 1, 16)
            .u16("dlid slid")
            .u32("raw_traffic flow_label reversible mtu")
            .u16("pkey")
            .u8("hop_limit traffic_class numb_path sl mtu_selector rate_selector rate")
            .u8("packet_life_time_selector packet_life_time preference");
    public static final Struct PATH_OPTION =
            new Struct("ib_path_rec_data").u32("flags reserved").array("path_rec", 4, 16);
    public static final Struct ADDRESS_VECTOR = new Struct("ib_uverbs_ah_attr")
            .array("grh.dgid", 4, 4)
            .u32("grh.flow_label")
            .u8("grh.sgid_index grh.hop_limit grh.traffic_class grh.reserved")
            .u16("dlid")
            .u8("sl src_path_bits static_rate is_global port_num reserved");
    public static final Struct QP_ATTRIBUTES = new Struct("ib_uverbs_qp_attr")
            .u32("qp_attr_mask qp_state cur_qp_state path_mtu path_mig_state")
            .u32("qkey rq_psn sq_psn dest_qp_num qp_access_flags")
            .nested("ah_attr", ADDRESS_VECTOR)
            .at(124)
            .u16("pkey_index alt_pkey_index")
            .u8("en_sqd_async_notify sq_draining max_rd_atomic max_dest_rd_atomic min_rnr_timer port_num")
            .u8("timeout retry_cnt rnr_retry")
            .at(144);

    public static final Struct CONNECTED_TERMS = struct("conn_param")
            .u32("qp_num qkey")
            .array("private_data", 1, 256)
            .u8("private_data_len srq responder_resources initiator_depth")
            .u8("flow_control retry_count rnr_retry_count valid");
    public static final Struct DATAGRAM_TERMS = struct("ud_param")
            .u32("qp_num qkey")
            .nested("ah_attr", ADDRESS_VECTOR)
            .array("private_data", 1, 256)
            .u8("private_data_len")
            .array("reserved", 1, 7);

    /** Older libraries end their commands and events before this. */
    public static final Struct ECE = struct("ece").u32("vendor_id attr_mod");

    public static final Struct HEADER = struct("cmd_hdr").u32("cmd").u16("in out");
    public static final Struct CREATION =
            struct("create_id").u64("uid response").u16("ps").u8("qp_type").array("reserved", 1, 5);
    public static final Struct CREATED = struct("create_id_resp").u32("id");
    public static final Struct DESTRUCTION =
            struct("destroy_id").u64("response").u32("id reserved");
    public static final Struct EVENT_COUNT = struct("destroy_id_resp").u32("events_reported");
    public static final Struct BINDING =
            struct("bind_ip").u64("response").nested("addr", ADDRESS).u32("id");
    public static final Struct ADDRESS_RESOLUTION = struct("resolve_ip")
            .nested("src_addr", ADDRESS)
            .nested("dst_addr", ADDRESS)
            .u32("id timeout_ms");
    public static final Struct ROUTE_RESOLUTION = struct("resolve_route").u32("id timeout_ms");
    public static final Struct ROUTE_QUERY = struct("query").u64("response").u32("id option");
    public static final Struct ROUTE = struct("query_route_resp")
            .u64("node_guid")
            .nested("ib_route[0]", PATH)
            .nested("ib_route[1]", PATH)
            .nested("src_addr", ADDRESS)
            .nested("dst_addr", ADDRESS)
            .u32("num_paths")
            .u8("port_num")
            .array("reserved", 1, 3)
            .u32("ibdev_index reserved1");
    public static final Struct CONNECTION = struct("connect")
            .nested("conn_param", CONNECTED_TERMS)
            .u32("id reserved")
            .nested("ece", ECE);
    public static final Struct LISTENING = struct("listen").u32("id backlog");
    public static final Struct ACCEPTANCE = struct("accept")
            .u64("uid")
            .nested("conn_param", CONNECTED_TERMS)
            .u32("id reserved")
            .nested("ece", ECE);
    public static final Struct REJECTION = struct("reject")
            .u32("id")
            .u8("private_data_len reason")
            .array("reserved", 1, 2)
            .array("private_data", 1, 256);
    public static final Struct DISCONNECTION = struct("disconnect").u32("id");
    public static final Struct QP_QUERY = struct("init_qp_attr").u64("response").u32("id qp_state");
    public static final Struct NOTIFICATION = struct("notify").u32("id event");
    public static final Struct JOINING =
            struct("join_ip_mcast").u64("response uid").nested("addr", ADDRESS).u32("id");
    public static final Struct EVENT_QUERY = struct("get_event").u64("response");
    public static final Struct EVENT = struct("event_resp")
            .u64("uid")
            .u32("id event status")
            .nested("param.conn", CONNECTED_TERMS)
            .at(20)
            .nested("param.ud", DATAGRAM_TERMS)
            .u32("reserved")
            .nested("ece", ECE);
    public static final Struct OPTION = struct("set_option").u64("optval").u32("id level optname optlen");
    public static final Struct MIGRATION = struct("migrate_id").u64("response").u32("id fd");

    private Ucma() {}

    private static Struct struct(String name) {
        return new Struct("rdma_ucm_" + name);
    }
}
