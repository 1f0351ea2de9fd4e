package muslin.transport;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An array that records how it is touched, and whose upper part can be made unreadable. */
final class WatchedMemory implements HostMemory {
    record Span(long address, int length) {}

    final byte[] bytes;
    final List<Span> reads = new ArrayList<>();
    final List<Span> writes = new ArrayList<>();
    int calls;
    long unreadableFrom = Long.MAX_VALUE;
    long readOnlyFrom = Long.MAX_VALUE;
    boolean alive = true;

    private final SegmentMemory memory;

    WatchedMemory(int size) {
        bytes = new byte[size];
        memory = new SegmentMemory(MemorySegment.ofArray(bytes));
    }

    byte[] slice(int address, int length) {
        return Arrays.copyOfRange(bytes, address, address + length);
    }

    long word(int address) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).getLong(address);
    }

    void setWord(int address, long value) {
        ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).putLong(address, value);
    }

    @Override
    public boolean read(long address, byte[] into, int at, int length) {
        calls++;
        reads.add(new Span(address, length));
        return address + length <= unreadableFrom && memory.read(address, into, at, length);
    }

    @Override
    public boolean write(long address, byte[] from, int at, int length) {
        calls++;
        writes.add(new Span(address, length));
        return memory.write(address, from, at, length);
    }

    @Override
    public int move(Ranges ranges, int first, MemorySegment staging, boolean writing) {
        return writing ? scatter(ranges, first, staging) : gather(ranges, first, staging);
    }

    private int gather(Ranges ranges, int first, MemorySegment staging) {
        calls++;
        var readable = new Ranges();
        int i = first;
        for (; i < ranges.size() && ranges.address(i) + ranges.length(i) <= unreadableFrom; i++) {
            reads.add(new Span(ranges.address(i), ranges.length(i)));
            readable.add(ranges.address(i), ranges.stagedAt(i), ranges.length(i));
        }
        assertEquals(readable.size(), memory.move(readable, 0, staging, false), "a read outside the memory");
        return i;
    }

    private int scatter(Ranges ranges, int first, MemorySegment staging) {
        calls++;
        for (int i = first; i < ranges.size(); i++) {
            writes.add(new Span(ranges.address(i), ranges.length(i)));
        }
        assertEquals(ranges.size(), memory.move(ranges, first, staging, true), "a write outside the memory");
        return ranges.size();
    }

    @Override
    public boolean isMapped(long address, long length, boolean writable) {
        return address + length <= (writable ? Math.min(readOnlyFrom, unreadableFrom) : unreadableFrom);
    }

    @Override
    public boolean isAlive() {
        return alive;
    }
}
