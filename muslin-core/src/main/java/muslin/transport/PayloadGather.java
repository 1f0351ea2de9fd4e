package muslin.transport;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.BitSet;
import muslin.wire.Packet;
import org.jspecify.annotations.Nullable;

/** Copies the payloads of packets that leave the model, with one call for each run that comes from one memory. */
public final class PayloadGather {
    private final MemorySegment staging;
    private final Ranges ranges = new Ranges();
    private final int[] packetOfRange = new int[Ranges.CAPACITY];
    private final @Nullable ScatterList[] sourceOfRange = new ScatterList[Ranges.CAPACITY];
    private final BitSet missing = new BitSet();
    private @Nullable HostMemory memory;

    public PayloadGather(MemorySegment staging) {
        this.staging = staging;
    }

    public void begin() {
        missing.clear();
    }

    /** The payload will be at the offset after {@link #finish}. No event may come between. */
    public void add(int number, Packet packet, int stagedAt) {
        int length = packet.payloadBytes();
        if (!(packet.source() instanceof ScatterList source)) {
            MemorySegment.copy(packet.heldPayload(), 0, staging, ValueLayout.JAVA_BYTE, stagedAt, length);
            return;
        }
        if (packet.isStale()) {
            missing.set(number);
            return;
        }
        if (!source.memory().equals(memory) || ranges.size() > Ranges.CAPACITY - Limits.SCATTER_ENTRIES) {
            finish();
            memory = source.memory();
        }
        for (int done = 0; done < length; ) {
            long from = packet.sourceOffset() + done;
            int piece = source.pieceAt(from);
            int bytes = source.span(piece, from, length - done);
            packetOfRange[ranges.size()] = number;
            sourceOfRange[ranges.size()] = source;
            ranges.add(source.address(piece, from), stagedAt + done, bytes);
            done += bytes;
        }
    }

    public void finish() {
        for (int at = 0; memory != null && at < ranges.size(); at++) {
            at = memory.move(ranges, at, staging, false);
            if (at < ranges.size()) {
                missing.set(packetOfRange[at]);
                requireNonNull(sourceOfRange[at]).unreadable = true;
            }
        }
        ranges.clear();
        memory = null;
    }

    /** Whether the packet's memory had been withdrawn or could not be read. */
    public boolean isMissing(int number) {
        return missing.get(number);
    }
}
