package muslin.sm;

import static muslin.wire.ib.Sa.AT;

import java.util.Arrays;
import java.util.List;
import muslin.bits.Field;
import muslin.fabric.Node;
import muslin.sm.Subnet.Station;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Pkey;
import muslin.wire.ib.Gid;
import muslin.wire.ib.GidField;
import muslin.wire.ib.McMemberRecord;
import muslin.wire.ib.PathRecord;
import muslin.wire.ib.Sa;
import org.jspecify.annotations.Nullable;

/**
 * The SA beside the built-in manager. It gives single PathRecords, and lets ports join and leave multicast groups.
 * Tables and other records are answered as unsupported.
 */
final class SubnetAdministrator implements MadPort.Listener {
    private final Subnet subnet;
    private final MulticastGroups groups;
    private final MadPort mads;

    SubnetAdministrator(List<Node> nodes, MadPort mads) {
        this.mads = mads;
        subnet = new Subnet(nodes);
        groups = new MulticastGroups(subnet);
    }

    /** The manager has finished a sweep. */
    void linksChanged() {
        groups.reroute();
    }

    @Override
    public boolean take(Mad mad) {
        if (mad.get(Mad.CLASS) != Sa.CLASS || mad.isResponse()) {
            return false;
        }
        int method = mad.get(Mad.METHOD);
        mad.answered(mad.get(Mad.CLASS_VERSION) == Sa.VERSION ? answer(mad, method) : Mad.BAD_VERSION);
        // Only a Set is answered as a Get.
        Mad.METHOD.set(mad.bytes(), 0, method == Mad.SET ? Mad.GET : method);
        mads.send(mad);
        return true;
    }

    private int answer(Mad mad, int method) {
        int attribute = mad.get(Mad.ATTRIBUTE);
        if (attribute == PathRecord.ID && method == Mad.GET) {
            return describePath(mad.bytes());
        }
        if (attribute == McMemberRecord.ID && (method == Mad.SET || method == Sa.DELETE)) {
            return groups.serve(mad, method == Mad.SET);
        }
        return mad.isGetOrSet() || method == Sa.DELETE ? Mad.UNSUPPORTED_ATTRIBUTE : Mad.UNSUPPORTED_METHOD;
    }

    /** Limits on the MTU, the rate and the lifetime are not looked at: there is one path to offer. */
    private int describePath(byte[] bytes) {
        long given = Sa.COMPONENTS.get(bytes, 0);
        if ((given & (PathRecord.WITH_SGID | PathRecord.WITH_SLID)) == 0
                || (given & (PathRecord.WITH_DGID | PathRecord.WITH_DLID)) == 0) {
            return Sa.TOO_FEW_COMPONENTS;
        }
        Station from = end(bytes, (given & PathRecord.WITH_SGID) != 0, PathRecord.SGID, PathRecord.SLID);
        Station to = end(bytes, (given & PathRecord.WITH_DGID) != 0, PathRecord.DGID, PathRecord.DLID);
        if (from == null || to == null) {
            return Sa.NO_RECORDS;
        }
        int slid = asked(
                bytes, PathRecord.WITH_SLID, PathRecord.SLID, from.address().lid());
        int dlid =
                asked(bytes, PathRecord.WITH_DLID, PathRecord.DLID, to.address().lid());
        int pkey = asked(bytes, PathRecord.WITH_PKEY, PathRecord.PKEY, Pkey.DEFAULT);
        int sl = asked(bytes, PathRecord.WITH_SL, PathRecord.SL, 0);
        int rate = subnet.rate(from, to, dlid);
        if (rate == 0 || from.address().pkeyIndexOf(pkey) < 0 || to.address().pkeyIndexOf(pkey) < 0) {
            return Sa.NO_RECORDS;
        }
        Arrays.fill(bytes, AT + PathRecord.DLID.bit() / Byte.SIZE, Mad.BYTES, (byte) 0);
        Sa.RECORD_WORDS.set(bytes, 0, PathRecord.LAYOUT.bytes() / Long.BYTES);
        PathRecord.SGID.set(bytes, AT, Gid.of(from.address()));
        PathRecord.DGID.set(bytes, AT, Gid.of(to.address()));
        PathRecord.SLID.set(bytes, AT, slid);
        PathRecord.DLID.set(bytes, AT, dlid);
        PathRecord.REVERSIBLE.set(bytes, AT, true);
        PathRecord.PKEY.set(bytes, AT, pkey);
        PathRecord.SL.set(bytes, AT, sl);
        PathRecord.MTU_SELECTOR.set(bytes, AT, Sa.EXACTLY);
        PathRecord.MTU.set(bytes, AT, Subnet.MTU);
        PathRecord.RATE_SELECTOR.set(bytes, AT, Sa.EXACTLY);
        PathRecord.RATE.set(bytes, AT, rate);
        PathRecord.LIFETIME_SELECTOR.set(bytes, AT, Sa.EXACTLY);
        PathRecord.LIFETIME.set(bytes, AT, Subnet.PACKET_LIFETIME);
        return Mad.OK;
    }

    private @Nullable Station end(byte[] bytes, boolean byGid, GidField gid, Field lid) {
        return byGid ? subnet.find(gid.get(bytes, AT)) : subnet.find(lid.get(bytes, AT));
    }

    private static int asked(byte[] bytes, long component, Field field, int otherwise) {
        return (Sa.COMPONENTS.get(bytes, 0) & component) != 0 ? field.get(bytes, AT) : otherwise;
    }
}
