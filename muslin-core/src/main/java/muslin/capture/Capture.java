package muslin.capture;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import muslin.engine.Engine;
import muslin.fabric.LinkTap;
import muslin.fabric.Port;
import muslin.wire.Framing;
import muslin.wire.Packet;
import muslin.wire.PacketCodec;

/** The packets of some ports, on their way to a pcap file. It holds back the fabric rather than lose one. */
public final class Capture {
    /**
     * What to keep.
     *
     * @param snapBytes of each packet, from its link header on
     * @param count of packets, after which the capture ends by itself
     */
    public record Options(int snapBytes, long count, boolean receivedToo) {
        public static final int WHOLE_PACKETS = 65_000;
    }

    private static final int BACKLOG_BYTES = 1 << 20;
    /** Less than this is left to grow for a moment, which saves waking the writer for every packet. */
    private static final int WORTH_WRITING_BYTES = BACKLOG_BYTES / 4;

    private static final long GATHER_MS = 5;

    private final Engine engine;
    private final long epochNs;
    private final Options options;
    private final List<Port> ports;
    private final LinkTap tap = new Tap();
    private final Framing framing;
    private PcapRecords waiting;
    private long packets;
    private boolean ended;
    private boolean writerSleeps;
    private volatile boolean backedUp;

    /** For the model's owner. The engine was made {@code epochNs} after 1970. */
    public Capture(Engine engine, long epochNs, List<Port> ports, Options options) {
        this.engine = engine;
        this.epochNs = epochNs;
        this.ports = ports;
        this.options = options;
        framing = ports.isEmpty()
                ? PacketCodec.FRAMING
                : ports.getFirst().endPort().address().addressing().framing();
        waiting = PcapRecords.of(framing);
        ports.forEach(port -> port.addTap(tap));
    }

    /** For the model's owner. */
    public void detach() {
        ports.forEach(port -> port.removeTap(tap));
    }

    /** Whether the model should wait for the writer. */
    public boolean isBackedUp() {
        return backedUp;
    }

    /** Takes no more packets. Those taken are still written. */
    public synchronized void end() {
        ended = true;
        backedUp = false;
        notifyAll();
    }

    /** Writes the file until the capture has ended, and returns the number of packets in it. */
    public long writeTo(OutputStream out) throws IOException, InterruptedException {
        try {
            PcapRecords first = PcapRecords.of(framing);
            out.write(first.fileHeader(options.snapBytes));
            out.flush();
            for (PcapRecords records = exchange(first); records.size() > 0; records = exchange(records)) {
                records.drainTo(out);
                out.flush();
            }
        } finally {
            end();
        }
        return packets;
    }

    @SuppressWarnings("WaitNotInLoop") // Waking early only makes for a smaller write.
    private synchronized PcapRecords exchange(PcapRecords empty) throws InterruptedException {
        while (!ended && waiting.size() == 0) {
            writerSleeps = true;
            wait();
        }
        if (!ended && waiting.size() < WORTH_WRITING_BYTES) {
            wait(GATHER_MS);
        }
        PcapRecords full = waiting;
        waiting = empty;
        backedUp = false;
        return full;
    }

    private synchronized void record(PcapRecords.Fate fate, byte[] wire, int wireBytes) {
        if (ended) {
            return;
        }
        int before = waiting.size();
        long nowNs = epochNs + engine.elapsedNs();
        waiting.add(nowNs, fate, wire, Math.min(wire.length, options.snapBytes), wireBytes);
        backedUp = waiting.size() > BACKLOG_BYTES;
        if (++packets == options.count) {
            end();
        } else if (writerSleeps || (before < WORTH_WRITING_BYTES && waiting.size() >= WORTH_WRITING_BYTES)) {
            writerSleeps = false;
            notifyAll();
        }
    }

    private final class Tap implements LinkTap {
        @Override
        public void sent(Packet packet) {
            take(PcapRecords.Fate.SENT, packet);
        }

        @Override
        public void received(Packet packet) {
            if (options.receivedToo) {
                take(PcapRecords.Fate.RECEIVED, packet);
            }
        }

        @Override
        public void receivedDamaged(byte[] wire) {
            if (options.receivedToo) {
                record(PcapRecords.Fate.DAMAGED, wire, wire.length);
            }
        }

        private void take(PcapRecords.Fate fate, Packet packet) {
            record(fate, framing.encodeStart(packet, options.snapBytes), framing.wireBytes(packet));
        }
    }
}
