package muslin.kernel;

import java.util.ArrayDeque;
import java.util.List;
import muslin.cm.Conversation;
import muslin.cm.IpRequest;
import muslin.transport.VerbsException;

/** Gives each request for a listening id an id of its own. Until the program reads of it, that id is the listener's. */
final class CmListener {
    private static final int MAX_BACKLOG = 1024;

    private final CmId id;
    private final int backlog;
    private final ArrayDeque<CmId> arrivals = new ArrayDeque<>();

    CmListener(CmId id, long backlog) {
        this.id = id;
        this.backlog = backlog > 0 && backlog < MAX_BACKLOG ? (int) backlog : MAX_BACKLOG;
    }

    boolean isConnected() {
        return id.connected;
    }

    /** A request that finds no room gets no answer, so that it comes again. */
    void admit(CmPort port, IpRequest request, Conversation conversation) {
        forgetAnnounced();
        if (arrivals.size() >= backlog) {
            conversation.drop();
            return;
        }
        try {
            arrivals.add(id.spawn(port, request, conversation));
        } catch (KernelException | VerbsException noMoreIds) {
            conversation.drop();
        }
    }

    List<CmId> unannounced() {
        forgetAnnounced();
        return List.copyOf(arrivals);
    }

    /** The listener's latest events are the requests, and events are read in order. */
    private void forgetAnnounced() {
        while (arrivals.size() > id.events.waiting) {
            arrivals.remove();
        }
    }
}
