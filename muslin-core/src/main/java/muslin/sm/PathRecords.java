package muslin.sm;

import java.util.List;
import muslin.bits.Field;
import muslin.sm.Subnet.Station;
import muslin.wire.Mad;
import muslin.wire.ib.Gid;
import muslin.wire.ib.GidField;
import muslin.wire.ib.McMemberRecord;
import muslin.wire.ib.PathRecord;
import muslin.wire.ib.Sa;
import org.jspecify.annotations.Nullable;

/** The paths that one query asks for: between ports that share a partition, by the routes in the switches. */
final class PathRecords {
    private static final Selector MTU = new Selector(PathRecord.MTU_SELECTOR, PathRecord.MTU, Selector.Scale.MTU);
    private static final Selector RATE = new Selector(PathRecord.RATE_SELECTOR, PathRecord.RATE, Subnet.RATES);
    private static final Selector LIFETIME =
            new Selector(PathRecord.LIFETIME_SELECTOR, PathRecord.LIFETIME, Selector.Scale.LIFETIME);

    private final Subnet subnet;
    private final Query query;
    private final int mostPerPair;

    /** What all the paths have in common. */
    private final byte[] common;

    PathRecords(Subnet subnet, Query query) {
        this.subnet = subnet;
        this.query = query;
        mostPerPair = query.wantsTable() ? query.get(PathRecord.PATHS, Integer.MAX_VALUE) : 1;
        common = query.blank();
        if (query.gives(PathRecord.SERVICE_ID)) {
            PathRecord.SERVICE_ID.set(common, 0, PathRecord.SERVICE_ID.get(query.template, 0));
        }
        for (Field echoed :
                List.of(PathRecord.SL, PathRecord.TRAFFIC_CLASS, PathRecord.FLOW_LABEL, PathRecord.QOS_CLASS)) {
            echoed.set(common, 0, query.get(echoed, 0));
        }
    }

    /** The status that refuses the query, or {@link Mad#OK}. */
    int check() {
        if (!MTU.isValid(query) || !RATE.isValid(query)) {
            return Sa.INVALID_REQUEST;
        }
        boolean complete = query.wantsTable()
                || mgid() != null
                || (names(PathRecord.SGID, PathRecord.SLID) && names(PathRecord.DGID, PathRecord.DLID));
        return complete ? Mad.OK : Sa.TOO_FEW_COMPONENTS;
    }

    private boolean names(GidField gid, Field lid) {
        return query.gives(gid.prefix()) || query.gives(lid);
    }

    private @Nullable Gid mgid() {
        Gid gid = PathRecord.DGID.get(query.template, 0);
        return query.gives(PathRecord.DGID.prefix()) && gid.isMulticast() ? gid : null;
    }

    Search search(MulticastGroups groups) {
        List<Station> sources = ends(PathRecord.SGID, PathRecord.SLID);
        Gid mgid = mgid();
        if (mgid != null) {
            byte[] group = groups.record(mgid);
            List<Station> senders = names(PathRecord.SGID, PathRecord.SLID) ? sources : List.of(query.asker);
            return group == null ? Search.NOTHING : new Search(senders, _ -> 1, from -> listGroup(from, group));
        }
        List<Station> targets = ends(PathRecord.DGID, PathRecord.DLID);
        long targetLids =
                targets.stream().mapToLong(to -> lids(to, PathRecord.DLID)).sum();
        return new Search(
                sources,
                from -> Math.min(lids(from, PathRecord.SLID) * targetLids, (long) mostPerPair * targets.size()),
                from -> {
                    if (isKnownToAsker(from)) {
                        targets.forEach(to -> listPair(from, to));
                    }
                });
    }

    private List<Station> ends(GidField gid, Field lid) {
        if (!names(gid, lid)) {
            return subnet.stations();
        }
        Station end =
                query.gives(gid.prefix()) ? subnet.find(gid.get(query.template, 0)) : subnet.find(query.get(lid, 0));
        return end != null && end.address().owns(query.get(lid, end.address().lid())) ? List.of(end) : List.of();
    }

    private int lids(Station end, Field lid) {
        return query.gives(lid) ? 1 : 1 << end.address().lmc();
    }

    private boolean isKnownToAsker(Station end) {
        return end.address().lid() != 0 && (end.equals(query.asker) || query.asker.sharedKey(end) != 0);
    }

    /** The first paths of a pair have no LID in common. */
    private void listPair(Station from, Station to) {
        int pkey = query.gives(PathRecord.PKEY) ? from.keyIn(query.get(PathRecord.PKEY, 0)) : from.sharedKey(to);
        if (to.address().pkeyIndexOf(pkey) < 0 || !isKnownToAsker(to)) {
            return;
        }
        int slids = lids(from, PathRecord.SLID);
        int dlids = lids(to, PathRecord.DLID);
        int listed = 0;
        for (int i = 0; i < slids * dlids && listed < mostPerPair; i++) {
            int slid = query.get(PathRecord.SLID, from.address().lid() + (i + i / dlids) % slids);
            int dlid = query.get(PathRecord.DLID, to.address().lid() + i % dlids);
            int sl = PathRecord.SL.get(common, 0);
            Subnet.Capacity there = subnet.trace(from, to, dlid, sl);
            boolean reversible = subnet.trace(to, from, slid, sl) != null;
            if (there != null && (reversible || query.get(PathRecord.REVERSIBLE, 0) == 0)) {
                byte[] record = common.clone();
                PathRecord.DGID.set(record, 0, Gid.of(to.address()));
                PathRecord.DLID.set(record, 0, dlid);
                PathRecord.REVERSIBLE.set(record, 0, reversible);
                PathRecord.PKEY.set(record, 0, query.get(PathRecord.PKEY, pkey));
                listed += add(record, from, slid, there) ? 1 : 0;
            }
        }
    }

    private void listGroup(Station from, byte[] group) {
        int pkey = McMemberRecord.PKEY.get(group, 0);
        if (from.keyIn(pkey) != 0 && query.asker.keyIn(pkey) != 0) {
            byte[] record = common.clone();
            PathRecord.DGID.set(record, 0, McMemberRecord.MGID.get(group, 0));
            PathRecord.DLID.set(record, 0, McMemberRecord.MLID.get(group, 0));
            PathRecord.PKEY.set(record, 0, pkey);
            PathRecord.SL.set(record, 0, McMemberRecord.SL.get(group, 0));
            var capacity = new Subnet.Capacity(McMemberRecord.MTU.get(group, 0), McMemberRecord.RATE.get(group, 0));
            add(record, from, from.address().lid(), capacity);
        }
    }

    private boolean add(byte[] record, Station from, int slid, Subnet.Capacity capacity) {
        PathRecord.SGID.set(record, 0, Gid.of(from.address()));
        PathRecord.SLID.set(record, 0, slid);
        boolean fits = MTU.settle(query, capacity.mtu(), record)
                && RATE.settle(query, capacity.rate(), record)
                && LIFETIME.settle(query, Subnet.PACKET_LIFETIME, record);
        if (fits) {
            query.add(record);
        }
        return fits;
    }
}
