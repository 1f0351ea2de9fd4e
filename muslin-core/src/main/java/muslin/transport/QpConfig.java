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
            check("max_send_wr", sends, Limits.QUEUE_DEPTH);
            check("max_recv_wr", receives, Limits.QUEUE_DEPTH);
            check("max_send_sge", sendEntries, Limits.SCATTER_ENTRIES);
            check("max_recv_sge", receiveEntries, Limits.SCATTER_ENTRIES);
            check("max_inline_data", inlineBytes, Limits.INLINE_BYTES);
        }

        private static void check(String name, int value, int limit) throws VerbsException {
            QpAttributes.checkRange(name, value, limit);
        }
    }
}
