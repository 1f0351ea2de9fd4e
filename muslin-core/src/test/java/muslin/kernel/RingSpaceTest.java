package muslin.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import muslin.abi.Errno;
import muslin.abi.Uverbs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Resizing and flushing a ring whose five entries wrap around its end. */
class RingSpaceTest {
    private static final List<Integer> ENTRIES = List.of(1, 2, 3, 4, 5);

    private final MemorySegment memory = MemorySegment.ofArray(new long[16 * 1024]);
    private final RingSpace space = new RingSpace(new HeapArea(memory));
    private Ring ring;

    @BeforeEach
    void fill() throws KernelException {
        ring = space.allocate(7, 1);
        int index = 6;
        ring.publishConsumer(index, 0);
        for (int entry : ENTRIES) {
            ring.write(index, new byte[] {(byte) entry});
            index = ring.next(index);
        }
        ring.publishProducer(index, 0);
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 8, 500})
    void waitingEntriesKeepTheirOrder(int size) throws KernelException {
        Ring resized = space.resize(ring, size, _ -> {});
        assertTrue(resized.capacity() >= size);
        assertEquals(ENTRIES, entries(resized));
    }

    @Test
    void refusedResizeLeavesTheRingAsItWas() {
        assertThrows(KernelException.class, () -> space.resize(ring, 3, _ -> {}));
        assertThrows(
                KernelException.class,
                () -> space.resize(ring, 100, _ -> {
                    throw new KernelException(Errno.EFAULT, "the reply cannot be written");
                }));
        assertEquals(ENTRIES, entries(ring));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKillWhileARequestCompletesNeitherLosesNorDoublesIt(boolean completionWasWritten) throws KernelException {
        var completions = new CompletionRing(space.allocate(7, Uverbs.COMPLETION.bytes()));
        ring.label(1, completions.ring);
        ring.publishConsumer(ring.next(ring.consumer()), completions.nextSerial());
        if (completionWasWritten) {
            completions.addFlushed(ENTRIES.getFirst(), 1);
        }

        Wreck.flush(memory);

        assertEquals(ENTRIES, entries(completions.ring));
    }

    @Test
    void aScribbledSizeIsNotBelieved() {
        assertEquals(2 * Ring.PAGE_BYTES, RingSpace.usedBytes(memory));
        memory.asSlice(0, Long.BYTES).fill((byte) 0x5A);
        assertEquals(0, RingSpace.usedBytes(memory));
    }

    private static List<Integer> entries(Ring of) {
        var found = new ArrayList<Integer>();
        byte[] entry = new byte[1];
        for (int index = of.consumer(); index != of.producer(); index = of.next(index)) {
            of.read(index, 0, entry, 0, 1);
            found.add((int) entry[0]);
        }
        return found;
    }

    private record HeapArea(MemorySegment memory) implements Machine.Area {
        @Override
        public void discard(long offset, long bytes) {
            memory.asSlice(offset, bytes).fill((byte) 0);
        }

        @Override
        public int handOver() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void close() {}
    }
}
