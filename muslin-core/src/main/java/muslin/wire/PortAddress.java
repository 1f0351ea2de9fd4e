package muslin.wire;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a subnet manager gives an end port, and how often the port refused a key. */
public final class PortAddress {
    public static final int PKEYS = 16;
    /** Only the first is in use: no manager hands out alias GUIDs. */
    public static final int GIDS = 5;

    private final int port;
    private final long guid;
    private final char[] pkeys = new char[PKEYS];
    private long prefix = Grh.LINK_LOCAL_PREFIX;
    private int lid;
    private int lmc;
    private int smLid;
    private int pkeyViolations;
    private int qkeyViolations;
    private @Nullable Consumer<Packet> pkeyListener;

    public PortAddress(int port, long guid) {
        this.port = port;
        this.guid = guid;
        pkeys[0] = Pkey.DEFAULT;
    }

    public int port() {
        return port;
    }

    public long guid() {
        return guid;
    }

    public long prefix() {
        return prefix;
    }

    public int lid() {
        return lid;
    }

    public int lmc() {
        return lmc;
    }

    public int smLid() {
        return smLid;
    }

    /** False, and nothing changes, unless the LIDs are unicast and the base is aligned to the LMC. */
    public boolean assign(long subnetPrefix, int baseLid, int lidMaskBits, int managerLid) {
        boolean valid = isUnicast(baseLid)
                && isUnicast(managerLid)
                && lidMaskBits >>> 3 == 0
                && baseLid % (1 << lidMaskBits) == 0;
        if (valid) {
            prefix = subnetPrefix;
            lid = baseLid;
            lmc = lidMaskBits;
            smLid = managerLid;
        }
        return valid;
    }

    private static boolean isUnicast(int lid) {
        return lid > 0 && lid <= Lrh.LAST_UNICAST_LID;
    }

    public boolean owns(int dlid) {
        return dlid - pathBits(dlid) == lid;
    }

    public int pathBits(int dlid) {
        return dlid & ((1 << lmc) - 1);
    }

    public int pkey(int index) {
        return pkeys[index];
    }

    /** The first entry that matches the key, or -1. */
    public int pkeyIndexOf(int pkey) {
        for (int index = 0; index < PKEYS; index++) {
            if (Pkey.matches(pkeys[index], pkey)) {
                return index;
            }
        }
        return -1;
    }

    public int pkeyViolations() {
        return pkeyViolations;
    }

    public int qkeyViolations() {
        return qkeyViolations;
    }

    /** The listener must not keep the packet. */
    public void onPkeyViolation(Consumer<Packet> listener) {
        pkeyListener = listener;
    }

    public void countPkeyViolation(Packet packet) {
        if (pkeyListener != null) {
            pkeyListener.accept(packet);
        }
        pkeyViolations = Math.min(0xFFFF, pkeyViolations + 1);
    }

    public void countQkeyViolation() {
        qkeyViolations = Math.min(0xFFFF, qkeyViolations + 1);
    }

    /** The route that leads back to the packet's sender. */
    public Route returnRoute(Packet packet, int arrivalPort) {
        byte[] headers = packet.headers;
        Route.Global global = packet.isGlobal()
                ? new Route.Global(
                        Grh.SOURCE_PREFIX.get(headers, Lrh.BYTES),
                        Grh.SOURCE_GUID.get(headers, Lrh.BYTES),
                        0,
                        Grh.TRAFFIC_CLASS.get(headers, Lrh.BYTES),
                        Grh.FLOW_LABEL.get(headers, Lrh.BYTES),
                        Grh.HOP_LIMIT.get(headers, Lrh.BYTES))
                : null;
        return new Route(arrivalPort, packet.slid(), packet.sl(), pathBits(packet.dlid()), 0, global);
    }

    /** Fills in the LRH and GRH of a packet that leaves this port by the route. */
    public void address(Packet packet, Route route) {
        byte[] headers = packet.headers;
        Lrh.SL.set(headers, 0, route.sl());
        Lrh.DLID.set(headers, 0, route.dlid());
        Lrh.SLID.set(headers, 0, lid | pathBits(route.pathBits()));
        Route.Global global = route.global();
        if (global != null) {
            Grh.TRAFFIC_CLASS.set(headers, Lrh.BYTES, global.trafficClass());
            Grh.FLOW_LABEL.set(headers, Lrh.BYTES, global.flowLabel());
            Grh.HOP_LIMIT.set(headers, Lrh.BYTES, global.hopLimit());
            Grh.SOURCE_PREFIX.set(headers, Lrh.BYTES, prefix);
            Grh.SOURCE_GUID.set(headers, Lrh.BYTES, guid);
            Grh.DESTINATION_PREFIX.set(headers, Lrh.BYTES, global.prefix());
            Grh.DESTINATION_GUID.set(headers, Lrh.BYTES, global.guid());
        }
    }
}
