package muslin.sm;

import static muslin.wire.ib.McMemberRecord.FULL_MEMBER;
import static muslin.wire.ib.McMemberRecord.JOIN_STATE;
import static muslin.wire.ib.McMemberRecord.MGID;
import static muslin.wire.ib.McMemberRecord.NON_MEMBER;
import static muslin.wire.ib.McMemberRecord.PORT_GID;
import static muslin.wire.ib.McMemberRecord.SEND_ONLY_FULL_MEMBER;
import static muslin.wire.ib.Sa.AT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import muslin.sm.Subnet.Station;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import muslin.wire.ib.Gid;
import muslin.wire.ib.McMemberRecord;
import muslin.wire.ib.Sa;

/** Serves joins and leaves. A group lives from the join of its first full member to the leave of its last. */
final class MulticastGroups {
    private static final class Group {
        final byte[] record;
        final MulticastTree tree;
        final Map<Station, Integer> joinStates = new LinkedHashMap<>();

        Group(byte[] record) {
            this.record = record;
            tree = new MulticastTree(McMemberRecord.MLID.get(record, 0));
        }
    }

    private static final int FIRST_MLID = Lrh.LAST_UNICAST_LID + 1;
    private static final int RECORD_BYTES = McMemberRecord.LAYOUT.bytes();
    private static final int KEEPS_GROUP = FULL_MEMBER | SEND_ONLY_FULL_MEMBER;

    private final Subnet subnet;
    private final Map<Gid, Group> groups = new HashMap<>();
    private final BitSet mlidsInUse = new BitSet();
    private long assignedGroups;

    MulticastGroups(Subnet subnet) {
        this.subnet = subnet;
    }

    /** Puts the member's record into the request's bytes and returns the status. No port may act for another. */
    int serve(Mad request, boolean joins) {
        byte[] bytes = request.bytes();
        long given = Sa.COMPONENTS.get(bytes, 0);
        if ((given & McMemberRecord.WITH_MEMBER) != McMemberRecord.WITH_MEMBER) {
            return Sa.TOO_FEW_COMPONENTS;
        }
        Station member = subnet.find(PORT_GID.get(bytes, AT));
        int state = JOIN_STATE.get(bytes, AT);
        if (member == null
                || member.address().port() == 0
                || !member.address().owns(request.route().dlid())
                || state == 0) {
            return Sa.INVALID_REQUEST;
        }
        Group group = groups.get(MGID.get(bytes, AT));
        if (group == null) {
            return joins ? create(bytes, member) : Sa.INVALID_REQUEST;
        }
        int held = group.joinStates.getOrDefault(member, 0);
        if (joins ? !agrees(bytes, group, member) : (held & state) == 0) {
            return Sa.INVALID_REQUEST;
        }
        return update(bytes, group, member, joins ? held | state : held & ~state);
    }

    private static boolean agrees(byte[] bytes, Group group, Station member) {
        boolean namesQkey = (Sa.COMPONENTS.get(bytes, 0) & McMemberRecord.WITH_QKEY) != 0;
        return member.address().pkeyIndexOf(McMemberRecord.PKEY.get(group.record, 0)) >= 0
                && (!namesQkey || McMemberRecord.QKEY.get(bytes, AT) == McMemberRecord.QKEY.get(group.record, 0));
    }

    private int create(byte[] bytes, Station founder) {
        Gid mgid = MGID.get(bytes, AT);
        int state = JOIN_STATE.get(bytes, AT);
        int pkey = McMemberRecord.PKEY.get(bytes, AT);
        int mlid = FIRST_MLID + mlidsInUse.nextClearBit(0);
        if ((Sa.COMPONENTS.get(bytes, 0) & McMemberRecord.WITH_GROUP) != McMemberRecord.WITH_GROUP) {
            return Sa.TOO_FEW_COMPONENTS;
        } else if (!mgid.isMulticast() && !mgid.equals(Gid.NONE)) {
            return Sa.INVALID_GID;
        } else if ((state & KEEPS_GROUP) == 0 || founder.address().pkeyIndexOf(pkey) < 0) {
            return Sa.INVALID_REQUEST;
        } else if (mlid == Lrh.PERMISSIVE_LID) {
            return Sa.NO_RESOURCES;
        }
        while (mgid.equals(Gid.NONE) || groups.containsKey(mgid)) {
            mgid = new Gid((long) McMemberRecord.ASSIGNED_PREFIX << 32 | (long) pkey << 16, ++assignedGroups);
        }
        byte[] record = Arrays.copyOfRange(bytes, AT, AT + RECORD_BYTES);
        MGID.set(record, 0, mgid);
        McMemberRecord.SCOPE.set(record, 0, (int) (mgid.prefix() >>> 48));
        McMemberRecord.MLID.set(record, 0, mlid);
        McMemberRecord.MTU_SELECTOR.set(record, 0, Sa.EXACTLY);
        McMemberRecord.MTU.set(record, 0, Subnet.MTU);
        McMemberRecord.RATE_SELECTOR.set(record, 0, Sa.EXACTLY);
        McMemberRecord.RATE.set(record, 0, Subnet.rate(founder));
        McMemberRecord.LIFETIME_SELECTOR.set(record, 0, Sa.EXACTLY);
        McMemberRecord.LIFETIME.set(record, 0, Subnet.PACKET_LIFETIME);
        var group = new Group(record);
        groups.put(mgid, group);
        mlidsInUse.set(mlid - FIRST_MLID);
        return update(bytes, group, founder, state);
    }

    /** The links have changed. */
    void reroute() {
        groups.values().forEach(MulticastGroups::span);
    }

    private static void span(Group group) {
        var leaves = new ArrayList<MulticastTree.Leaf>();
        group.joinStates.forEach((station, held) -> leaves.add(new MulticastTree.Leaf(
                station.node().port(station.address().port()), (held & (FULL_MEMBER | NON_MEMBER)) != 0)));
        group.tree.span(leaves);
    }

    private int update(byte[] bytes, Group group, Station member, int state) {
        group.joinStates.put(member, state);
        group.joinStates.remove(member, 0);
        if (group.joinStates.values().stream().noneMatch(held -> (held & KEEPS_GROUP) != 0)) {
            group.joinStates.clear();
            groups.remove(MGID.get(group.record, 0));
            mlidsInUse.clear(group.tree.mlid - FIRST_MLID);
        }
        span(group);

        System.arraycopy(group.record, 0, bytes, AT, RECORD_BYTES);
        Sa.RECORD_WORDS.set(bytes, 0, RECORD_BYTES / Long.BYTES);
        PORT_GID.set(bytes, AT, Gid.of(member.address()));
        JOIN_STATE.set(bytes, AT, state);
        return Mad.OK;
    }
}
