package muslin.transport;

import java.util.List;
import java.util.function.Consumer;

/** What a QP is created with. */
public record QpConfig(
        QpType type,
        ProtectionDomain domain,
        Capacity capacity,
        boolean signalAll,
        RequestRing<SendRequest> sendRing,
        CompletionQueue sendCompletions,
        RequestRing<ReceiveRequest> receiveRing,
        CompletionQueue receiveCompletions,
        Consumer<AsyncEvent> events) {

    /** The objects that must outlive the QP. */
    List<Shared> shared() {
        return receiveRing instanceof SharedReceiveQueue receives
                ? List.of(domain, sendCompletions, receiveCompletions, receives)
                : List.of(domain, sendCompletions, receiveCompletions);
    }

    /** The sizes of the two queues and of their requests. */
    public record Capacity(int sends, int receives, int sendEntries, int receiveEntries, int inlineBytes) {
        public void check() throws VerbsException {
            VerbsException.require(within(sends, Limits.QUEUE_DEPTH), "too many send requests");
            VerbsException.require(within(receives, Limits.QUEUE_DEPTH), "too many receive requests");
            VerbsException.require(
                    within(sendEntries, Limits.SCATTER_ENTRIES) && within(receiveEntries, Limits.SCATTER_ENTRIES),
                    "too many scatter entries");
            VerbsException.require(within(inlineBytes, Limits.INLINE_BYTES), "too much inline data");
        }

        private static boolean within(int value, int limit) {
            return value >= 0 && value <= limit;
        }
    }
}
