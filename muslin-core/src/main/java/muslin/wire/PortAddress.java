package muslin.wire;

import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a subnet manager gives an end port, and how often the port refused a key. */
public final class PortAddress {
    /** What a port's users must be told of. */
    public enum Change {
        LID,
        MANAGER,
        PKEYS,
        GIDS,
        /** The manager has forgotten the port's groups and subscriptions. */
        REREGISTRATION
    }

    /** Hears of the packets that the port refuses. It must not keep them. */
    public interface Guard {
        void badPkey(Packet packet);

        void badQkey(Packet packet);
    }

    public static final int PKEYS = PkeyTable.ENTRIES;

    /** The port's own, and the aliases that a manager may give it. */
    public static final int GIDS = 5;

    /** As a time-out code, about a second. */
    public static final int DEFAULT_SUBNET_TIMEOUT = 18;

    private static final long[] NO_ALIASES = new long[GIDS];

    private final int port;
    private long guid;
    private final PkeyTable pkeys = new PkeyTable();
    private long[] aliases = NO_ALIASES;
    private long prefix = Grh.LINK_LOCAL_PREFIX;
    private int mtuCap = Mtu.MAX_CODE;
    private int longestMad = Mad.BYTES;
    private int lid;
    private int lmc;
    private int smLid;
    private int smSl;
    private int subnetTimeout = DEFAULT_SUBNET_TIMEOUT;
    private int pkeyViolations;
    private int qkeyViolations;
    private Addressing addressing = Addressing.INFINIBAND;
    private @Nullable Guard guard;
    private @Nullable Consumer<Change> watcher;

    public PortAddress(int port, long guid) {
        this.port = port;
        this.guid = guid;
    }

    public int port() {
        return port;
    }

    /** The code of the largest MTU that the port's QPs may have. */
    public int mtuCap() {
        return mtuCap;
    }

    /** In bytes. */
    public int longestMad() {
        return longestMad;
    }

    /** For a port that is not bound by InfiniBand's sizes. */
    public void setLimits(int mtuCode, int madBytes) {
        mtuCap = mtuCode;
        longestMad = madBytes;
    }

    public long guid() {
        return guid;
    }

    public void setGuid(long changed) {
        guid = changed;
        announce(Change.GIDS);
    }

    /** The port's own GUID at index 0, and then its aliases. An unused one is 0. */
    public long guid(int index) {
        return index == 0 ? guid : aliases[index];
    }

    public boolean hasGid(int index) {
        return index >= 0 && index < GIDS && guid(index) != 0;
    }

    /** False, and nothing changes, unless the index is an alias's. */
    public boolean setAlias(int index, long alias) {
        boolean valid = index > 0 && index < GIDS;
        if (valid && alias != aliases[index]) {
            aliases = aliases.clone();
            aliases[index] = alias;
            announce(Change.GIDS);
        }
        return valid;
    }

    public long prefix() {
        return prefix;
    }

    /** The upper half of the GID with this index. */
    public long prefix(int gidIndex) {
        return addressing.prefixOf(this, gidIndex);
    }

    public Addressing addressing() {
        return addressing;
    }

    /** Only while a cluster is assembled. */
    public void setAddressing(Addressing other) {
        addressing = other;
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

    /** The SL by which the manager is reached. */
    public int smSl() {
        return smSl;
    }

    public void setSmSl(int sl) {
        if (smSl != (sl & 0xF)) {
            smSl = sl & 0xF;
            announce(Change.MANAGER);
        }
    }

    /** The time-out code for crossing the subnet. */
    public int subnetTimeout() {
        return subnetTimeout;
    }

    public void setSubnetTimeout(int code) {
        subnetTimeout = code & 0x1F;
    }

    public void askToReregister() {
        announce(Change.REREGISTRATION);
    }

    public void watch(Consumer<Change> another) {
        watcher = watcher == null ? another : watcher.andThen(another);
    }

    private void announce(Change change) {
        if (watcher != null) {
            watcher.accept(change);
        }
    }

    /** False, and nothing changes, unless the LIDs are unicast and the base is aligned to the LMC. */
    public boolean assign(long subnetPrefix, int baseLid, int lidMaskBits, int managerLid) {
        boolean valid = isUnicast(baseLid) && isUnicast(managerLid) && setLids(baseLid, lidMaskBits);
        if (valid) {
            setPrefix(subnetPrefix);
            setSmLid(managerLid);
        }
        return valid;
    }

    public void setPrefix(long subnetPrefix) {
        if (prefix != subnetPrefix) {
            prefix = subnetPrefix;
            announce(Change.GIDS);
        }
    }

    /** False, and nothing changes, unless the base is 0 or unicast, and aligned to the LMC. */
    public boolean setLids(int baseLid, int lidMaskBits) {
        boolean valid =
                (baseLid == 0 || isUnicast(baseLid)) && lidMaskBits >>> 3 == 0 && baseLid % (1 << lidMaskBits) == 0;
        if (valid && (lid != baseLid || lmc != lidMaskBits)) {
            lid = baseLid;
            lmc = lidMaskBits;
            announce(Change.LID);
        }
        return valid;
    }

    /** False, and nothing changes, unless it is 0 or unicast. */
    public boolean setSmLid(int managerLid) {
        boolean valid = managerLid == 0 || isUnicast(managerLid);
        if (valid && smLid != managerLid) {
            smLid = managerLid;
            announce(Change.MANAGER);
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
        return pkeys.get(index);
    }

    /** As {@link PkeyTable#set}. */
    public boolean setPkeys(int... keys) {
        int[] before = pkeys.entries();
        boolean valid = pkeys.set(keys);
        if (!Arrays.equals(before, pkeys.entries())) {
            announce(Change.PKEYS);
        }
        return valid;
    }

    /** As {@link PkeyTable#indexOf}. */
    public int pkeyIndexOf(int pkey) {
        return pkeys.indexOf(pkey);
    }

    public int pkeyViolations() {
        return pkeyViolations;
    }

    public int qkeyViolations() {
        return qkeyViolations;
    }

    public void clearPkeyViolations() {
        pkeyViolations = 0;
    }

    public void clearQkeyViolations() {
        qkeyViolations = 0;
    }

    public void reportTo(Guard only) {
        guard = only;
    }

    public void countPkeyViolation(Packet packet) {
        if (guard != null) {
            guard.badPkey(packet);
        }
        pkeyViolations = Math.min(0xFFFF, pkeyViolations + 1);
    }

    public void countQkeyViolation(Packet packet) {
        if (guard != null) {
            guard.badQkey(packet);
        }
        qkeyViolations = Math.min(0xFFFF, qkeyViolations + 1);
    }

    /** The route that leads back to the packet's sender. */
    public Route returnRoute(Packet packet, int arrivalPort) {
        byte[] headers = packet.headers;
        Route.Global global = packet.isGlobal()
                ? new Route.Global(
                        Grh.SOURCE_PREFIX.get(headers, Lrh.BYTES),
                        Grh.SOURCE_GUID.get(headers, Lrh.BYTES),
                        gidIndexOf(Grh.DESTINATION_GUID.get(headers, Lrh.BYTES)),
                        Grh.TRAFFIC_CLASS.get(headers, Lrh.BYTES),
                        Grh.FLOW_LABEL.get(headers, Lrh.BYTES),
                        Grh.HOP_LIMIT.get(headers, Lrh.BYTES))
                : null;
        return new Route(arrivalPort, packet.slid(), packet.sl(), pathBits(packet.dlid()), 0, global);
    }

    /** 0 for anything but an alias, such as a group. */
    public int gidIndexOf(long destination) {
        for (int index = 1; index < GIDS; index++) {
            if (destination != 0 && aliases[index] == destination) {
                return index;
            }
        }
        return 0;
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
            Grh.SOURCE_PREFIX.set(headers, Lrh.BYTES, prefix(global.sgidIndex()));
            Grh.SOURCE_GUID.set(headers, Lrh.BYTES, hasGid(global.sgidIndex()) ? guid(global.sgidIndex()) : guid);
            Grh.DESTINATION_PREFIX.set(headers, Lrh.BYTES, global.prefix());
            Grh.DESTINATION_GUID.set(headers, Lrh.BYTES, global.guid());
            addressing.finishGlobal(packet);
        }
    }
}
