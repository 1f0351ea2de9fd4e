package muslin.transport;

import org.jspecify.annotations.Nullable;

/** One contiguous piece of one message on its way to host memory. Reused from batch to batch. */
@SuppressWarnings("NullAway.Init") // Filled in whenever a batch takes it.
final class Copy {
    Dma.Stream stream;

    /** Null if the bytes were staged when the copy was queued. */
    @Nullable
    ScatterList source;

    /** The list may be reused while the copy waits. */
    HostMemory sourceMemory;

    long sourceAddress;
    HostMemory target;
    long targetAddress;
    int length;
    /** A bit for each end that lies in a window. */
    int windows;

    int stagedAt;
    boolean endsMessage;

    /** How many sequels were queued before this copy. */
    int sequelsBefore;

    boolean awaitsRead;
    boolean awaitsWrite;
    boolean failed;
}
