package muslin.transport;

/** Pieces of one host memory, each paired with a place in a staging area. */
public final class Ranges {
    /** Fits in one vectored system call. */
    public static final int CAPACITY = 1000;

    private final long[] addresses = new long[CAPACITY];
    private final int[] stagedAt = new int[CAPACITY];
    private final int[] lengths = new int[CAPACITY];
    private int size;

    public void add(long address, int stagingOffset, int length) {
        addresses[size] = address;
        stagedAt[size] = stagingOffset;
        lengths[size++] = length;
    }

    public void clear() {
        size = 0;
    }

    public int size() {
        return size;
    }

    public long address(int index) {
        return addresses[index];
    }

    public int stagedAt(int index) {
        return stagedAt[index];
    }

    public int length(int index) {
        return lengths[index];
    }
}
