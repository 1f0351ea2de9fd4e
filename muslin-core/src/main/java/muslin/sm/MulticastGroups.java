package muslin.sm;

import static muslin.wire.ib.McMemberRecord.FULL_MEMBER;
import static muslin.wire.ib.McMemberRecord.JOIN_STATE;
import static muslin.wire.ib.McMemberRecord.MGID;
import static muslin.wire.ib.McMemberRecord.NON_MEMBER;
import static muslin.wire.ib.McMemberRecord.PORT_GID;
import static muslin.wire.ib.McMemberRecord.SEND_ONLY_FULL_MEMBER;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import muslin.sm.Subnet.Station;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import muslin.wire.Pkey;
import muslin.wire.ib.Gid;
import muslin.wire.ib.McMemberRecord;
import muslin.wire.ib.Sa;
import org.jspecify.annotations.Nullable;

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
    private static final Selector MTU =
            new Selector(McMemberRecord.MTU_SELECTOR, McMemberRecord.MTU, Selector.Scale.MTU);
    private static final Selector RATE = new Selector(McMemberRecord.RATE_SELECTOR, McMemberRecord.RATE, Subnet.RATES);
    private static final Selector LIFETIME =
            new Selector(McMemberRecord.LIFETIME_SELECTOR, McMemberRecord.LIFETIME, Selector.Scale.LIFETIME);
    private static final List<Selector> SELECTORS = List.of(MTU, RATE, LIFETIME);
    private static final int KEEPS_GROUP = FULL_MEMBER | SEND_ONLY_FULL_MEMBER;

    private final Subnet subnet;
    private final Map<Gid, Group> groups = new LinkedHashMap<>();
    private final BitSet mlidsInUse = new BitSet();
    private long assignedGroups;

    MulticastGroups(Subnet subnet) {
        this.subnet = subnet;
    }

    /** How many multicast LIDs there are up to the highest in use. */
    int lidSpan() {
        return mlidsInUse.length();
    }

    byte @Nullable [] record(Gid mgid) {
        Group group = groups.get(mgid);
        return group == null ? null : group.record;
    }

    /** A group is listed once, with no member, unless the asker is trusted. */
    Search search(Query query) {
        exemptInexact(query);
        boolean byMember = query.isTrusted() || query.gives(PORT_GID.prefix());
        List<Group> admitted =
                groups.values().stream().filter(group -> admits(query, group)).toList();
        long size = admitted.stream()
                .mapToLong(group -> byMember ? group.joinStates.size() : 1)
                .sum();
        return new Search(List.of(query.asker), _ -> size, _ -> {
            for (Group group : admitted) {
                if (byMember) {
                    group.joinStates.forEach((member, state) -> query.offer(memberRecord(group, member, state)));
                } else {
                    query.offer(group.record);
                }
            }
        });
    }

    private static void exemptInexact(Query query) {
        SELECTORS.forEach(bound -> query.exempt(bound.selector(), bound.value()));
        query.exempt(McMemberRecord.PKEY);
    }

    /** Whether the asker is in the group's partition, and the group is within the query's bounds. */
    private static boolean admits(Query query, Group group) {
        int pkey = McMemberRecord.PKEY.get(group.record, 0);
        return query.asker.keyIn(pkey) != 0
                && Pkey.matches(pkey | Pkey.FULL_MEMBER, query.get(McMemberRecord.PKEY, pkey))
                && SELECTORS.stream().allMatch(bound -> bound.accepts(query, group.record));
    }

    /** Answers a join or a leave with the member's record, and returns the status. No port may act for another. */
    int serve(Query query, boolean joins) {
        if (!query.givesAll(McMemberRecord.WITH_MEMBER)) {
            return Sa.TOO_FEW_COMPONENTS;
        }
        Station member = query.asker;
        int state = JOIN_STATE.get(query.template, 0);
        if (!PORT_GID.get(query.template, 0).equals(Gid.of(member.address()))
                || member.address().port() == 0
                || state == 0
                || !SELECTORS.stream().allMatch(bound -> bound.isValid(query))) {
            return Sa.INVALID_REQUEST;
        }
        Group group = groups.get(MGID.get(query.template, 0));
        if (group == null) {
            return joins ? create(query) : Sa.INVALID_REQUEST;
        }
        int held = group.joinStates.getOrDefault(member, 0);
        if (joins ? !agrees(query, group) : (held & state) == 0) {
            return Sa.INVALID_REQUEST;
        }
        return update(query, group, joins ? held | state : held & ~state);
    }

    /** A port cannot join a group that is faster than its link, or has longer packets. */
    private static boolean agrees(Query query, Group group) {
        exemptInexact(query);
        query.exempt(PORT_GID.prefix(), JOIN_STATE);
        Subnet.Capacity own = Subnet.capacity(query.asker);
        return admits(query, group)
                && query.matches(group.record)
                && own.mtu() >= McMemberRecord.MTU.get(group.record, 0)
                && Subnet.RATES.rank(own.rate()) >= Subnet.RATES.rank(McMemberRecord.RATE.get(group.record, 0));
    }

    private int create(Query query) {
        byte[] record = query.template.clone();
        Gid mgid = MGID.get(record, 0);
        int state = JOIN_STATE.get(record, 0);
        int pkey = McMemberRecord.PKEY.get(record, 0);
        int mlid = FIRST_MLID + mlidsInUse.nextClearBit(0);
        Subnet.Capacity own = Subnet.capacity(query.asker);
        Subnet.Capacity common = subnet.commonCapacity();
        // A group is one that every port can join, unless its founder insists on more.
        boolean feasible = (MTU.settle(query, common.mtu(), record) || MTU.settle(query, own.mtu(), record))
                && (RATE.settle(query, common.rate(), record) || RATE.settle(query, own.rate(), record))
                && LIFETIME.settle(query, Subnet.PACKET_LIFETIME, record);
        if (!query.givesAll(McMemberRecord.WITH_GROUP)) {
            return Sa.TOO_FEW_COMPONENTS;
        } else if (!mgid.isMulticast() && !mgid.equals(Gid.NONE)) {
            return Sa.INVALID_GID;
        } else if ((state & KEEPS_GROUP) == 0 || query.asker.keyIn(pkey) == 0 || !feasible) {
            return Sa.INVALID_REQUEST;
        } else if (mlid == Lrh.PERMISSIVE_LID) {
            return Sa.NO_RESOURCES;
        }
        while (mgid.equals(Gid.NONE) || groups.containsKey(mgid)) {
            mgid = new Gid((long) McMemberRecord.ASSIGNED_PREFIX << 32 | (long) pkey << 16, ++assignedGroups);
        }
        MGID.set(record, 0, mgid);
        PORT_GID.set(record, 0, Gid.NONE);
        JOIN_STATE.set(record, 0, 0);
        McMemberRecord.SCOPE.set(record, 0, (int) (mgid.prefix() >>> 48));
        McMemberRecord.MLID.set(record, 0, mlid);
        var group = new Group(record);
        groups.put(mgid, group);
        mlidsInUse.set(mlid - FIRST_MLID);
        return update(query, group, state);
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

    private int update(Query query, Group group, int state) {
        Station member = query.asker;
        group.joinStates.put(member, state);
        group.joinStates.remove(member, 0);
        if (group.joinStates.values().stream().noneMatch(held -> (held & KEEPS_GROUP) != 0)) {
            group.joinStates.clear();
            groups.remove(MGID.get(group.record, 0));
            mlidsInUse.clear(group.tree.mlid - FIRST_MLID);
        }
        span(group);

        query.add(memberRecord(group, member, state));
        return Mad.OK;
    }

    private static byte[] memberRecord(Group group, Station member, int state) {
        byte[] record = group.record.clone();
        PORT_GID.set(record, 0, Gid.of(member.address()));
        JOIN_STATE.set(record, 0, state);
        return record;
    }
}
