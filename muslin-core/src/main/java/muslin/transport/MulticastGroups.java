package muslin.transport;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Packet;

/** Which of an adapter's UD queue pairs hear which multicast groups. */
public final class MulticastGroups {
    public static final int QPN = 0xFF_FFFF;

    /** A group's GID and LID. */
    public record Group(long prefix, long suffix, int lid) {}

    private final Map<Group, List<QueuePair>> members = new LinkedHashMap<>();

    /** Kept so that a stream of packets to one group allocates nothing. */
    private Group lastHeard = new Group(0, 0, 0);

    private static Group resolve(QueuePair qp, Group asked) {
        return new Group(asked.prefix, asked.suffix, qp.addressing().groupLid(asked.prefix, asked.suffix, asked.lid));
    }

    public void attach(QueuePair qp, Group asked) throws VerbsException {
        Group group = resolve(qp, asked);
        VerbsException.require(qp.config().type() == QpType.UD, "only a UD queue pair can join a group");
        VerbsException.require(Lrh.isMulticast(group.lid), "not a multicast address");
        List<QueuePair> attached = members.getOrDefault(group, List.of());
        if (attached.contains(qp)) {
            return;
        }
        if (attached.isEmpty() ? members.size() == Limits.GROUPS : attached.size() == Limits.GROUP_MEMBERS) {
            throw new VerbsException(VerbsException.Reason.EXHAUSTED, "too many groups or members");
        }
        members.computeIfAbsent(group, _ -> new ArrayList<>()).add(qp);
        qp.groups.add(group);
    }

    public void detach(QueuePair qp, Group asked) throws VerbsException {
        Group group = resolve(qp, asked);
        VerbsException.require(qp.groups.remove(group), "the queue pair is not in that group");
        leave(qp, group);
    }

    void detachAll(QueuePair qp) {
        qp.groups.forEach(group -> leave(qp, group));
        qp.groups.clear();
    }

    private void leave(QueuePair qp, Group group) {
        members.computeIfPresent(group, (_, attached) -> (attached.remove(qp) && attached.isEmpty()) ? null : attached);
    }

    public List<QueuePair> audience(Packet packet) {
        if (!packet.isGlobal()) {
            return List.of();
        }
        long prefix = Grh.DESTINATION_PREFIX.get(packet.headers, Lrh.BYTES);
        long suffix = Grh.DESTINATION_GUID.get(packet.headers, Lrh.BYTES);
        if (prefix != lastHeard.prefix || suffix != lastHeard.suffix || packet.dlid() != lastHeard.lid) {
            lastHeard = new Group(prefix, suffix, packet.dlid());
        }
        return members.getOrDefault(lastHeard, List.of());
    }
}
