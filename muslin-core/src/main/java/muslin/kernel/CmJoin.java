package muslin.kernel;

import muslin.cm.CmEvent;
import muslin.cm.Memberships;
import muslin.cm.SaClient;
import muslin.cm.Terms;
import muslin.wire.ib.Gid;
import org.jspecify.annotations.Nullable;

/** An id's place in a multicast group. Attaching the QP is the library's job. */
final class CmJoin implements SaClient.Answer<Memberships.Group> {
    private static final int MULTICAST_QPN = 0xFF_FFFF;

    final CmId id;
    final int handle;
    final EventFile.Source events = new EventFile.Source();
    private final long uid;
    private final CmPort port;
    private final SaClient.Query membership;

    CmJoin(CmId id, int handle, long uid, CmPort port, Gid mgid) {
        this.id = id;
        this.handle = handle;
        this.uid = uid;
        this.port = port;
        membership = port.join(mgid, id.space.qkey(), this);
    }

    @Override
    public void received(Memberships.Group group) {
        var event = CmCodec.withDatagramTerms(
                CmCodec.event(uid, handle, CmEvent.MULTICAST_JOIN, 0),
                Terms.datagram(MULTICAST_QPN, group.qkey(), new byte[0]),
                group.path().route(port.address));
        id.file().post(event.bytes(), events);
    }

    @Override
    public void failed(int errno) {
        id.file()
                .post(
                        CmCodec.event(uid, handle, CmEvent.MULTICAST_ERROR, -errno)
                                .bytes(),
                        events);
    }

    void leave(@Nullable Caller caller) {
        membership.cancel();
        id.file().withdraw(events, caller);
    }
}
