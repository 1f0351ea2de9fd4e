package muslin.abi;

/** The interface of {@code rdma/ib_user_mad.h}. */
public final class Umad {
    public static final int ABI_VERSION = 5;

    public static final int REGISTER_AGENT = 0xC01C_1B01;
    public static final int UNREGISTER_AGENT = 0x4004_1B02;
    public static final int ENABLE_PKEY = 0x1B03;
    public static final int REGISTER_AGENT2 = 0xC028_1B04;

    /** The only flag of the second form of registration: the program runs RMPP itself. */
    public static final int USER_RMPP = 1;

    public static final Struct HEADER = new Struct("ib_user_mad_hdr")
            .u32("id status timeout_ms retries length qpn qkey")
            .u16("lid")
            .u8("sl path_bits grh_present gid_index hop_limit traffic_class")
            .array("gid", 1, 16)
            .u32("flow_label")
            .u16("pkey_index")
            .array("reserved", 1, 6);
    public static final Struct REGISTRATION = new Struct("ib_user_mad_reg_req")
            .u32("id")
            .array("method_mask", 4, 4)
            .u8("qpn mgmt_class mgmt_class_version")
            .array("oui", 1, 3)
            .u8("rmpp_version");
    public static final Struct REGISTRATION_2 = new Struct("ib_user_mad_reg_req2")
            .u32("id qpn")
            .u8("mgmt_class mgmt_class_version")
            .u16("res")
            .u32("flags")
            .array("method_mask", 8, 2)
            .u32("oui")
            .u8("rmpp_version")
            .array("reserved", 1, 3);

    private Umad() {}
}
