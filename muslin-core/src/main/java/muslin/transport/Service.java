package muslin.transport;

import muslin.engine.Cause;
import muslin.wire.Packet;
import org.jspecify.annotations.Nullable;

/** The protocol that a QP speaks. A new one takes over whenever the QP is reset. */
interface Service {
    /** Attributes have changed. */
    void configure(int mask);

    /** The next packet to send, or null until the QP is scheduled again. */
    @Nullable
    Packet pull();

    /** A pulled packet has begun to leave, and will have left at the given time. */
    default void departing(Packet packet, long untilPs) {}

    /** Looks at the packet; the caller still owns it. */
    void receive(Packet packet);

    /** As {@link #receive}, but the packet's payload is lost. */
    default void receiveHeader(Packet packet) {}

    default void endBatch() {}

    /** Whether any request has been started and not finished. */
    boolean isSending();

    QpSnapshot.Psns psns();

    /** Why the oldest request has been waiting for long, or null. */
    default @Nullable Cause stall() {
        return null;
    }

    /** The QP has entered Error. Its requests are about to be flushed. */
    default void stopRequests() {}

    /** The service is being thrown away. */
    default void close() {}
}
