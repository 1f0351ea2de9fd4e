package muslin.transport;

import java.util.ArrayDeque;
import muslin.engine.Engine;
import muslin.engine.Event;
import muslin.wire.Packet;
import org.jspecify.annotations.Nullable;

/**
 * Moves the payload of accepted packets into host memory. A call into another process costs as much as copying several
 * packets, so copies wait here, join up, and are carried out together. Completions wait behind them. A copy within this process waits only for the earlier ones of its stream.
 */
public final class Dma extends Event {
    /** Runs once the copies queued before it are done. It may set flags and schedule events, but not copy. */
    interface Sequel {
        void afterCopies();
    }

    /** The bytes that arrive at one side of one QP, in order. */
    static final class Stream {
        /** A source could not be read. Nothing later in the stream is written, until the QP is reset. */
        boolean broken;

        /** Whether that was because the source's owner had ended. */
        boolean sourceEnded;

        /** Runs ahead of {@link #broken}, which must change in step with the sequels. */
        boolean skipping;

        /** The stream's latest copy, if its batch is still being filled. */
        @Nullable
        Copy last;

        /** How many of its copies have not been carried out. */
        int waiting;

        void reset() {
            broken = false;
            skipping = false;
        }
    }

    /** With no copy to wait for, so many completions go out at once, and the program can post more meanwhile. */
    private static final int PROMPT_SEQUELS = 16;

    // Bulk data for more memory than the caches hold goes faster in long copies, which a helper can share.
    private static final long CACHED_BYTES = 8 << 20;
    private static final int BULK_BYTES = 2048;

    private final Engine engine;
    private final long holdPs;
    private final ArrayDeque<CopyBatch> submitted = new ArrayDeque<>();
    private final ArrayDeque<CopyBatch> spares = new ArrayDeque<>();
    private final CopyBatch.Bench bench = new CopyBatch.Bench();
    private CopyBatch batch = new CopyBatch();
    private CopyCrew crew = CopyCrew.ALONE;

    /** Nothing waits longer than {@code holdPs} of model time. */
    public Dma(Engine engine, long holdPs) {
        this.engine = engine;
        this.holdPs = holdPs;
    }

    /** Lets others carry out the full batches. */
    public void employ(CopyCrew helpers) {
        crew = helpers;
    }

    /** Queues the packet's payload for the target, from the offset on. */
    void place(Stream stream, Packet packet, ScatterList target, long offset, boolean endsMessage) {
        if (packet.payloadBytes() > 0 && target.memory() instanceof BlankMemory blank) {
            blank.absorb(packet.payloadBytes());
            return;
        }
        if (endsMessage && packet.isAlone()) {
            // Nothing is coming that could join it, and a program may be waiting.
            engine.scheduleBy(this, engine.nowPs());
        }
        if (!(packet.source() instanceof ScatterList source)) {
            place(stream, packet.heldPayload(), 0, packet.payloadBytes(), target, offset, endsMessage);
            return;
        }
        int length = packet.payloadBytes();
        for (int done = 0; done < length; ) {
            long from = packet.sourceOffset() + done;
            long to = offset + done;
            int sourcePiece = source.pieceAt(from);
            int targetPiece = target.pieceAt(to);
            int bytes = source.span(sourcePiece, from, target.span(targetPiece, to, length - done));
            done += bytes;
            boolean last = endsMessage && done == length;
            long sourceAddress = source.address(sourcePiece, from);
            long targetAddress = target.address(targetPiece, to);
            Window into = target.memory().window(targetAddress, bytes);
            Window outOf = source.memory().window(sourceAddress, bytes);
            if (into == null
                    || outOf == null
                    || !mayBypass(stream, into, bytes)
                    || !into.receive(targetAddress, outOf.bytes(), sourceAddress - outOf.address(), bytes, last)) {
                int windows = (into == null ? 0 : 1) | (outOf == null ? 0 : 2);
                batch.addCopy(stream, source, sourceAddress, target.memory(), targetAddress, bytes, windows)
                        .endsMessage = last;
            }
        }
        hold();
    }

    void place(Stream stream, byte[] data, int at, int length, ScatterList target, long offset, boolean endsMessage) {
        for (int done = 0; done < length; ) {
            int piece = target.pieceAt(offset + done);
            int bytes = target.span(piece, offset + done, length - done);
            long address = target.address(piece, offset + done);
            boolean last = endsMessage && done + bytes == length;
            Window into = target.memory().window(address, bytes);
            if (into == null
                    || !mayBypass(stream, into, bytes)
                    || !into.receive(address, data, at + done, bytes, last)) {
                batch.addBytes(stream, data, at + done, target.memory(), address, bytes).endsMessage = last;
            }
            done += bytes;
        }
        hold();
    }

    /** Whether bytes may be written here and now, without a batch. */
    private static boolean mayBypass(Stream stream, Window into, int bytes) {
        return stream.waiting == 0
                && !stream.skipping
                && (bytes < BULK_BYTES || into.bytes().byteSize() <= CACHED_BYTES);
    }

    void then(Sequel sequel) {
        batch.addSequel(sequel);
        hold();
        if (batch.onlyReports(PROMPT_SEQUELS) && submitted.isEmpty()) {
            engine.scheduleBy(this, engine.nowPs());
        }
    }

    /** Makes room for one more packet. Call it before handling each. */
    void makeRoom() {
        if (batch.isFull()) {
            engine.schedule(this, engine.nowPs() + holdPs);
            submit();
        }
    }

    private void submit() {
        CopyBatch full = batch;
        CopyBatch spare = spares.pollLast();
        batch = spare == null ? new CopyBatch() : spare;
        full.seal();
        submitted.add(full);
        crew.submit(full, bench);
        if (crew.unfinished() == CopyCrew.DEPTH) {
            crew.finishOldest(bench);
        }
        reap();
    }

    /** Runs the sequels of the batches that have been written. */
    private void reap() {
        while (submitted.size() > crew.unfinished()) {
            CopyBatch written = submitted.remove();
            written.finish();
            spares.add(written);
        }
    }

    /** Lands the stream's bytes, for whoever is about to read them. */
    void settle(Stream stream) {
        if (stream.waiting > 0) {
            flush();
        }
    }

    public boolean isIdle() {
        return !isScheduled();
    }

    public void flush() {
        if (isScheduled()) {
            engine.cancel(this);
            fire();
        }
    }

    @Override
    protected void fire() {
        if (submitted.isEmpty()) {
            batch.seal();
            batch.read(bench);
            batch.write(bench);
            batch.finish();
            return;
        }
        submit();
        while (!submitted.isEmpty()) {
            crew.finishOldest(bench);
            reap();
        }
    }

    private void hold() {
        if (!isScheduled()) {
            engine.schedule(this, engine.nowPs() + holdPs);
        }
    }
}
