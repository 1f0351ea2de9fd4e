package muslin.kernel;

import java.nio.ByteBuffer;
import java.util.Arrays;
import muslin.abi.Errno;
import muslin.abi.Slot;
import muslin.abi.StructValue;
import muslin.abi.Umad;
import muslin.fabric.Port;
import muslin.wire.Mad;
import muslin.wire.PortAddress;
import muslin.wire.Route;

/** Converts between a MAD's address and the header that comes before it in a read or a write. */
final class UmadHeader {
    static final Slot ID = slot("id");
    static final Slot STATUS = slot("status");
    static final Slot TIMEOUT_MS = slot("timeout_ms");
    static final Slot RETRIES = slot("retries");
    private static final Slot LENGTH = slot("length");
    private static final Slot QPN = slot("qpn");

    private static final Slot LID = slot("lid");
    private static final Slot SL = slot("sl");
    private static final Slot PATH_BITS = slot("path_bits");
    private static final Slot GRH_PRESENT = slot("grh_present");
    private static final Slot PKEY_INDEX = slot("pkey_index");

    static final int BYTES = Umad.HEADER.bytes();

    /** The header of a program that has not asked for P_Key indexes. */
    static final int OLD_BYTES = PKEY_INDEX.offset();

    private UmadHeader() {}

    private static Slot slot(String member) {
        return Umad.HEADER.slot(member);
    }

    private static int network(Slot slot, byte[] header) {
        return (int) slot.swapped(slot.get(header, 0));
    }

    static Mad parse(byte[] written, int headerBytes, int port) throws KernelException {
        int pkeyIndex = headerBytes == BYTES ? PKEY_INDEX.getInt(written, 0) : 0;
        KernelException.require(pkeyIndex < PortAddress.PKEYS, Errno.EINVAL, "no P_Key has that index");
        var route = new Route(
                port,
                network(LID, written),
                SL.getInt(written, 0) % Port.LANES,
                PATH_BITS.getInt(written, 0),
                0,
                GRH_PRESENT.get(written, 0) == 0 ? null : global(Umad.HEADER.from(written, 0)));
        // Linux sends with QP1's own Q_Key, whatever the header says.

        byte[] bytes = Arrays.copyOfRange(written, headerBytes, written.length);
        return new Mad(bytes, route, network(QPN, written), Mad.GENERAL_QKEY, pkeyIndex);
    }

    private static Route.Global global(StructValue header) {
        ByteBuffer gid = header.array("gid");
        return new Route.Global(
                gid.getLong(),
                gid.getLong(),
                header.getInt("gid_index"),
                header.getInt("traffic_class"),
                header.getNetwork("flow_label"),
                header.getInt("hop_limit"));
    }

    /** What a read gives for a message that has arrived. */
    static byte[] render(int agentId, Mad message, int headerBytes) {
        Route route = message.route();
        byte[] record = new byte[headerBytes + message.bytes().length];
        Route.Global global = route.global();
        if (global != null) {
            StructValue header = Umad.HEADER
                    .blank()
                    .set("grh_present", true)
                    .set("hop_limit", global.hopLimit())
                    .set("traffic_class", global.trafficClass())
                    .setNetwork("flow_label", global.flowLabel());
            header.array("gid").putLong(global.prefix()).putLong(global.guid());
            System.arraycopy(header.bytes(), 0, record, 0, headerBytes);
        }
        ID.set(record, 0, agentId);
        LENGTH.set(record, 0, record.length);
        QPN.set(record, 0, QPN.swapped(message.peerQpn()));
        LID.set(record, 0, LID.swapped(route.dlid()));
        SL.set(record, 0, route.sl());
        PATH_BITS.set(record, 0, route.pathBits());
        if (headerBytes == BYTES) {
            PKEY_INDEX.set(record, 0, message.pkeyIndex());
        }
        System.arraycopy(message.bytes(), 0, record, headerBytes, message.bytes().length);
        return record;
    }
}
