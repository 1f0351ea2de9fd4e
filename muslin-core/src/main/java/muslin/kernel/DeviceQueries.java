package muslin.kernel;

import muslin.abi.Errno;
import muslin.abi.StructValue;
import muslin.abi.Uverbs;
import muslin.adapter.Adapter;
import muslin.adapter.AdapterPort;
import muslin.fabric.Port;
import muslin.mgmt.ib.PortView;
import muslin.transport.Limits;
import muslin.wire.Mtu;
import muslin.wire.PortAddress;

/** What the adapter says of itself and its ports. */
final class DeviceQueries {
    private static final int BAD_PKEY_COUNTER = 1 << 1;
    private static final int BAD_QKEY_COUNTER = 1 << 2;
    private static final int PATH_MIGRATION = 1 << 4;
    private static final int CURRENT_STATE_MODIFIER = 1 << 7;
    private static final int SYSTEM_IMAGE_GUID = 1 << 11;
    private static final int RNR_NAKS = 1 << 12;
    private static final int SRQ_RESIZE = 1 << 13;
    private static final int WINDOWS = 1 << 17;
    private static final int INVALIDATION = 1 << 21;
    private static final int WINDOWS_OF_TYPE_2B = 1 << 24;
    private static final long ATOMIC_WRITES = 1L << 40;
    private static final int CAPABILITIES = SRQ_RESIZE
            | WINDOWS
            | INVALIDATION
            | WINDOWS_OF_TYPE_2B
            | BAD_PKEY_COUNTER
            | BAD_QKEY_COUNTER
            | PATH_MIGRATION
            | CURRENT_STATE_MODIFIER
            | SYSTEM_IMAGE_GUID
            | RNR_NAKS;

    /** Atomics exclude each other, but not the processor. */
    private static final int ATOMIC_WITHIN_ADAPTER = 1;

    // On-demand paging, explicit and implicit, for all that each service can do.
    private static final int ON_DEMAND = 0x03;
    private static final int ON_DEMAND_RC = 0x3F;
    private static final int ON_DEMAND_UC = 0x27;
    private static final int ON_DEMAND_UD = 0x23;

    private static final long FIRMWARE_1_0_0 = 1L << 32;
    private static final int LINK_LAYER_INFINIBAND = 1;

    private DeviceQueries() {}

    static void device(Adapter adapter, Driver driver, UverbsCall call) throws KernelException {
        StructValue device = Uverbs.DEVICE
                .blank()
                .set("fw_ver", FIRMWARE_1_0_0)
                .setNetwork("node_guid", adapter.guid())
                .setNetwork("sys_image_guid", adapter.systemGuid())
                .set("max_mr_size", Long.MAX_VALUE)
                .set("page_size_cap", -4096)
                .set("vendor_id", adapter.vendorId())
                .set("vendor_part_id", adapter.deviceId())
                .set("device_cap_flags", CAPABILITIES)
                .set("max_qp", Limits.QUEUE_PAIRS)
                .set("max_qp_wr", Limits.QUEUE_DEPTH)
                .set("max_sge", Limits.SCATTER_ENTRIES)
                .set("max_sge_rd", Limits.SCATTER_ENTRIES)
                .set("max_cq", Limits.COMPLETION_QUEUES)
                .set("max_cqe", Limits.COMPLETIONS)
                .set("max_mr", Limits.REGIONS)
                .set("max_pd", Limits.PROTECTION_DOMAINS)
                .set("max_mw", Limits.WINDOWS)
                .set("max_srq", Limits.SHARED_RECEIVE_QUEUES)
                .set("max_srq_wr", Limits.QUEUE_DEPTH)
                .set("max_srq_sge", Limits.SCATTER_ENTRIES)
                .set("max_mcast_grp", Limits.GROUPS)
                .set("max_mcast_qp_attach", Limits.GROUP_MEMBERS)
                .set("max_total_mcast_qp_attach", (long) Limits.GROUPS * Limits.GROUP_MEMBERS)
                .set("max_ah", Limits.ADDRESS_HANDLES)
                .set("max_qp_rd_atom", Limits.READS_IN_FLIGHT)
                .set("max_qp_init_rd_atom", Limits.READS_IN_FLIGHT)
                .set("max_res_rd_atom", (long) Limits.READS_IN_FLIGHT * Limits.QUEUE_PAIRS)
                .set("atomic_cap", ATOMIC_WITHIN_ADAPTER)
                .set("max_pkeys", PortAddress.PKEYS)
                .set("phys_port_cnt", adapter.ports().size());
        driver.amendDevice(device, adapter);
        if (!call.isExtended()) {
            call.body(Uverbs.RESPONSE_ONLY);
            call.reply(device);
            return;
        }
        KernelException.require(
                !call.body(Uverbs.EX_QUERY_DEVICE).isSet("comp_mask"), Errno.EINVAL, "unknown query options");
        call.reply(Uverbs.EX_DEVICE
                .from(device.bytes(), 0)
                .set("response_length", Math.min(call.replyBytes(), Uverbs.EX_DEVICE.bytes()))
                .set("odp_caps.general_caps", ON_DEMAND)
                .set("odp_caps.per_transport_caps.rc_odp_caps", ON_DEMAND_RC)
                .set("odp_caps.per_transport_caps.uc_odp_caps", ON_DEMAND_UC)
                .set("odp_caps.per_transport_caps.ud_odp_caps", ON_DEMAND_UD)
                .set("device_cap_flags_ex", CAPABILITIES | ATOMIC_WRITES));
    }

    static void port(Adapter adapter, Driver driver, UverbsCall call) throws KernelException {
        int number = call.body(Uverbs.PORT_QUERY).getInt("port_num");
        KernelException.require(adapter.hasPort(number), Errno.EINVAL, "the adapter has no such port");
        AdapterPort port = adapter.endPort(number);
        PortAddress address = port.address();
        Port link = port.link();
        StructValue answer = Uverbs.PORT
                .blank()
                .set("port_cap_flags", PortView.capabilities(adapter, port))
                .set("max_msg_sz", Limits.MESSAGE_BYTES)
                .set("bad_pkey_cntr", address.pkeyViolations())
                .set("qkey_viol_cntr", address.qkeyViolations())
                .set("gid_tbl_len", PortAddress.GIDS)
                .set("pkey_tbl_len", PortAddress.PKEYS)
                .set("lid", address.lid())
                .set("sm_lid", address.smLid())
                .set("lmc", address.lmc())
                .set("state", link.state().code())
                .set("phys_state", link.physicalState())
                .set("max_mtu", Mtu.MAX_CODE)
                .set("active_mtu", Math.min(link.rules().mtuCode(), Mtu.MAX_CODE))
                .set("sm_sl", address.smSl())
                .set("max_vl_num", PortView.VL_CODE)
                .set("subnet_timeout", address.subnetTimeout())
                .set("active_width", link.rate().widthCode())
                .set("active_speed", link.rate().speed().verbsCode())
                .set("link_layer", LINK_LAYER_INFINIBAND);
        driver.amendPort(answer, port);
        call.reply(answer);
    }
}
