package muslin.cm;

import static muslin.wire.ib.Sa.AT;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import muslin.abi.Errno;
import muslin.engine.Engine;
import muslin.wire.Mad;
import muslin.wire.PortAddress;
import muslin.wire.ib.Gid;
import muslin.wire.ib.McMemberRecord;
import muslin.wire.ib.Sa;

/** The multicast groups that one port is in. The SA knows only the port, so it leaves when its last user does. */
public final class Memberships {
    /** How to send to a group. */
    public record Group(Path path, int qkey) {}

    /** One user's part in a group. */
    public final class Membership implements SaClient.Answer<byte[]> {
        private final SaClient.Answer<Group> answer;
        private Gid mgid;
        private boolean joining = true;
        private boolean wanted = true;

        private Membership(Gid mgid, SaClient.Answer<Group> answer) {
            this.mgid = mgid;
            this.answer = answer;
        }

        @Override
        public void received(byte[] reply) {
            Path path = Path.ofMemberRecord(reply, AT, sa.address.lid());
            mgid = path.destination();
            joining = false;
            if (wanted) {
                answer.received(new Group(path, McMemberRecord.QKEY.get(reply, AT)));
            } else {
                release(this);
            }
        }

        @Override
        public void failed(int errno) {
            // It may be only the answers that were lost.
            release(this);
            if (wanted) {
                answer.failed(errno);
            }
        }

        /** A join that is under way ends first: only its answer names a group that the SA has made up. */
        public void leave() {
            wanted = false;
            if (!joining) {
                release(this);
            }
        }
    }

    private static final long TIMEOUT_PS = 3 * Engine.SECOND;

    private final SaClient sa;
    private final List<Membership> members = new ArrayList<>(0);
    private final Map<Gid, SaClient.Query> leaving = new HashMap<>();

    public Memberships(SaClient sa) {
        this.sa = sa;
        sa.address.watch(change -> {
            if (change == PortAddress.Change.REREGISTRATION || change == PortAddress.Change.LID) {
                forgetAll();
            }
        });
    }

    /** The SA no longer knows the memberships. As on Linux, it is up to their users to join again. */
    private void forgetAll() {
        List<Membership> lost =
                members.stream().filter(membership -> !membership.joining).toList();
        members.removeAll(lost);
        lost.forEach(membership -> membership.answer.failed(Errno.ENETRESET));
    }

    /** Joins as a full member, and creates the group if need be. With {@link Gid#NONE} the SA names a new group. */
    public Membership join(Gid mgid, int qkey, SaClient.Answer<Group> answer) {
        // A repeated leave would undo this join.
        SaClient.Query leave = leaving.remove(mgid);
        if (leave != null) {
            leave.cancel();
        }
        byte[] bytes = request(Mad.SET, mgid, McMemberRecord.WITH_GROUP);
        McMemberRecord.QKEY.set(bytes, AT, qkey);
        McMemberRecord.PKEY.set(bytes, AT, sa.address.pkey(0));
        var membership = new Membership(mgid, answer);
        members.add(membership);
        sa.ask(bytes, TIMEOUT_PS, membership);
        return membership;
    }

    private void release(Membership membership) {
        Gid mgid = membership.mgid;
        if (!members.remove(membership)
                || mgid.equals(Gid.NONE)
                || members.stream().anyMatch(other -> other.mgid.equals(mgid))) {
            return;
        }
        leaving.put(mgid, sa.ask(request(Sa.DELETE, mgid, 0), TIMEOUT_PS, new SaClient.Answer<>() {
            @Override
            public void received(byte[] reply) {
                leaving.remove(mgid);
            }

            @Override
            public void failed(int errno) {
                leaving.remove(mgid);
            }
        }));
    }

    private byte[] request(int method, Gid mgid, long moreComponents) {
        byte[] bytes = sa.request(method, McMemberRecord.ID, McMemberRecord.WITH_MEMBER | moreComponents);
        McMemberRecord.MGID.set(bytes, AT, mgid);
        McMemberRecord.PORT_GID.set(bytes, AT, Gid.of(sa.address));
        McMemberRecord.JOIN_STATE.set(bytes, AT, McMemberRecord.FULL_MEMBER);
        return bytes;
    }
}
