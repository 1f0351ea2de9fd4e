package muslin.adapter;

import java.util.ArrayDeque;
import java.util.ArrayList;
import muslin.engine.Engine;
import muslin.engine.Event;
import muslin.transport.QueuePair;
import muslin.wire.Bth;
import muslin.wire.Packet;

/** One ring, and the host's thread that empties it in batches. */
final class ReceiveContext extends Event {
    /** What the host does with the entries. */
    interface Host {
        long servicePs();

        boolean prescans();

        /** Looks at a packet ahead of its turn. */
        void prescan(Packet packet);

        /** Takes over the packet. */
        void handle(Packet packet, ReceiveContext context);

        /** Takes over a packet whose payload is lost. */
        void handleHeader(Packet packet, ReceiveContext context);

        /** Takes over a packet that is not to be trusted. */
        void skip(Packet packet);

        /** The ring may have room again. */
        void spaceFreed();
    }

    static final int BATCH_PACKETS = 64;
    static final int HAND_BACK_PACKETS = 16;

    private static final int DUMPED_ENTRIES = 5;

    final HeaderRing ring;

    private final Engine engine;
    private final int number;
    private final ReceiveSettings settings;
    private final Host host;
    private final ArrayDeque<QueuePair> afterBatch = new ArrayDeque<>(2);
    private boolean inBatch;
    private long batchTail;
    private int batchPackets;
    /** Entries before this one have been prescanned, and have no marks left. */
    private long scanned;

    private int buffersInUse;
    private int nextBuffer;
    private long overflows;
    private long skipped;
    private long fullBatches;

    ReceiveContext(Engine engine, int number, ReceiveSettings settings, Host host) {
        this.engine = engine;
        this.number = number;
        this.settings = settings;
        this.host = host;
        ring = new HeaderRing(settings.entries(), settings.entryWords());
    }

    private boolean usesTail() {
        return number == 0 || settings.tailMode();
    }

    boolean hasRoomFor(Packet packet) {
        return !ring.isFull() && (packet.payloadBytes() == 0 || buffersInUse < settings.payloadBuffers());
    }

    void countOverflow() {
        overflows++;
    }

    /** The ring must not be full. */
    void write(Packet packet) {
        boolean fits = hasRoomFor(packet);
        long flags =
                EntryFlags.of(packet.words(), fits ? EntryFlags.TYPE_IB : EntryFlags.TYPE_ERROR, ring.writeStamp());
        if (!fits) {
            flags |= EntryFlags.NO_BUFFER;
        } else if (packet.payloadBytes() > 0) {
            flags = EntryFlags.withBuffer(flags, nextBuffer);
            nextBuffer = nextBuffer + 1 == settings.payloadBuffers() ? 0 : nextBuffer + 1;
            buffersInUse++;
        }
        ring.write(packet, flags);
    }

    /** Entries have been written. */
    void interrupt() {
        if (!inBatch && beginBatch()) {
            serve();
        }
    }

    private boolean beginBatch() {
        batchTail = ring.tail();
        batchPackets = 0;
        inBatch = holdsEntry(ring.head(), ring.readStamp(), batchTail);
        if (inBatch && host.prescans()) {
            prescan();
        }
        return inBatch;
    }

    private boolean holdsEntry(long entry, int stamp, long tail) {
        return usesTail() ? entry < tail : EntryFlags.stamp(ring.flags(entry)) == stamp;
    }

    private boolean isSkipped(long entry, int stamp) {
        return number == 0 && EntryFlags.stamp(ring.flags(entry)) != stamp;
    }

    private int stampOf(long entry) {
        return (int) ((ring.readStamp() - 1 + entry - ring.head()) % HeaderRing.STAMPS) + 1;
    }

    private void prescan() {
        scanned = Math.max(scanned, ring.head());
        for (int stamp = stampOf(scanned); holdsEntry(scanned, stamp, batchTail); stamp = HeaderRing.after(stamp)) {
            if (!isSkipped(scanned, stamp) && EntryFlags.type(ring.flags(scanned)) == EntryFlags.TYPE_IB) {
                host.prescan(ring.packet(scanned));
            }
            scanned++;
        }
    }

    /** Works until the ring is empty or an entry takes time. */
    private void serve() {
        while (host.servicePs() == 0) {
            if (!finishEntry()) {
                return;
            }
        }
        engine.schedule(this, engine.nowPs() + host.servicePs());
    }

    @Override
    protected void fire() {
        if (finishEntry()) {
            serve();
        }
    }

    /** Returns whether another entry waits. */
    private boolean finishEntry() {
        long flags = ring.flags(ring.head());
        boolean skips = isSkipped(ring.head(), ring.readStamp());
        Packet packet = ring.take();
        batchPackets++;
        buffersInUse -= EntryFlags.usesBuffer(flags) ? 1 : 0;
        if (skips) {
            skipped++;
            host.skip(packet);
        } else if (EntryFlags.type(flags) == EntryFlags.TYPE_ERROR) {
            host.handleHeader(packet, this);
        } else {
            host.handle(packet, this);
        }
        boolean goesOn = batchPackets < BATCH_PACKETS && holdsEntry(ring.head(), ring.readStamp(), batchTail);
        if (!goesOn) {
            fullBatches += batchPackets == BATCH_PACKETS ? 1 : 0;
            while (!afterBatch.isEmpty()) {
                afterBatch.remove().endBatch();
            }
        }
        if (!goesOn || batchPackets % HAND_BACK_PACKETS == 0) {
            ring.handBack();
            host.spaceFreed();
        }
        return goesOn || beginBatch();
    }

    /** Whether the packet being handled has others before it in its batch. */
    boolean isInMidBatch() {
        return batchPackets > 1;
    }

    void callAtEndOfBatch(QueuePair qp) {
        afterBatch.add(qp);
    }

    boolean isIdle() {
        return !inBatch;
    }

    ContextDump dump() {
        var listed = new ArrayList<ContextDump.Entry>();
        long end = ring.head() + DUMPED_ENTRIES;
        for (long entry = ring.head(); entry < end && holdsEntry(entry, stampOf(entry), ring.tail()); entry++) {
            if (!isSkipped(entry, stampOf(entry)) && EntryFlags.type(ring.flags(entry)) <= EntryFlags.TYPE_IB) {
                Packet packet = ring.packet(entry);
                listed.add(new ContextDump.Entry(
                        ring.wordOffset(entry),
                        Bth.OPCODE.get(packet.headers, packet.bthAt()),
                        packet.destinationQpn(),
                        packet.psn()));
            }
        }
        return new ContextDump(
                number,
                settings.entries(),
                settings.entryWords(),
                usesTail() ? "dma_rtail" : "nodma_rtail",
                settings.drops() ? "drop" : "hold",
                ring.isFull() ? "full" : inBatch ? "busy" : "idle",
                ring.wordOffset(ring.publishedHead()),
                ring.wordOffset(ring.tail()),
                ring.wordOffset(ring.head()),
                (int) (ring.tail() - ring.head()),
                overflows,
                skipped,
                fullBatches,
                listed);
    }
}
