package muslin.cm;

import muslin.wire.Mad;
import muslin.wire.Route;
import muslin.wire.TimeoutCode;
import muslin.wire.ib.Cm;
import org.jspecify.annotations.Nullable;

/** One side of an exchange of CM messages: a connection, or the search for a datagram service. */
public abstract sealed class Conversation permits Connection, ServiceLookup {
    /** Is told what the peer did. A status is the peer's reason, or minus an errno. */
    public interface Owner {
        Owner NOBODY = (_, _, _) -> {};

        void on(CmEvent event, int status, Terms peers);
    }

    /** As Linux asks: a little over four seconds for an answer, fifteen more times. */
    static final int RESPONSE_TIMEOUT = 20;

    static final int MAX_RETRIES = 15;

    final ConnectionManager manager;
    final int localId;
    final Route route;
    final int pkeyIndex;
    int remoteId;
    Owner owner = Owner.NOBODY;
    private @Nullable Retransmitter unanswered;

    Conversation(ConnectionManager manager, Route route, int pkeyIndex) {
        this.manager = manager;
        this.route = route;
        this.pkeyIndex = pkeyIndex;
        localId = manager.newId();
    }

    public final void reportTo(Owner newOwner) {
        owner = newOwner;
    }

    /** Says yes to the peer's request. False if none awaits an answer, or if the private data is too long. */
    public abstract boolean accept(Terms own);

    /** Says no, for one of a REJ's reasons. False if it is too late, or if the private data is too long. */
    public abstract boolean reject(int reason, byte[] privateData);

    /** The owner is going away. The peer is told in whatever way suits the state. */
    public abstract void close();

    /** Ends without a word. A request that is dropped like this comes again. */
    public void drop() {
        stopRepeating();
        manager.forget(this);
    }

    abstract void receive(Cm.Message message, Mad mad);

    final void send(byte[] bytes) {
        manager.mads.send(Mad.general(bytes, route, pkeyIndex));
    }

    final void sendUntilAnswered(byte[] bytes, long timeoutPs, int retries, Runnable onGivingUp) {
        stopRepeating();
        unanswered = new Retransmitter(
                manager.engine, manager.mads, Mad.general(bytes, route, pkeyIndex), timeoutPs, retries, onGivingUp);
        unanswered.start();
    }

    final void waitLonger(long timeoutPs) {
        if (unanswered != null) {
            unanswered.extend(timeoutPs);
        }
    }

    final void stopRepeating() {
        if (unanswered != null) {
            unanswered.stop();
            unanswered = null;
        }
    }

    static long durationPs(int timeoutCode) {
        return TimeoutCode.durationPs(timeoutCode);
    }
}
