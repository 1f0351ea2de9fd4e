package muslin.transport;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Hands out numbers for objects: a slot above an 8-bit tag. The tag changes when a slot is reused, so a stale number
 * finds nothing. No number is below 256.
 */
public final class KeyTable<T> {
    private static final int TAG_BITS = 8;
    private static final int TAG_MASK = (1 << TAG_BITS) - 1;

    private final String contents;
    private final int limit;
    private final int firstTag;
    private final ArrayDeque<Integer> retiredKeys = new ArrayDeque<>(0);
    private @Nullable Object[] objects = new Object[2];
    private int[] keys = new int[2];
    private int size;

    /** Tables with different first tags expose a program that mixes up its own numbers and its peer's. */
    public KeyTable(String contents, int limit, int firstTag) {
        this.contents = contents;
        this.limit = limit;
        this.firstTag = firstTag;
    }

    public <S extends T> S add(IntFunction<S> create) throws VerbsException {
        if (size == limit) {
            throw new VerbsException(VerbsException.Reason.EXHAUSTED, "the limit of " + limit + " " + contents);
        }
        Integer retired = retiredKeys.poll();
        int slot = retired == null ? size + 1 : retired >>> TAG_BITS;
        if (slot == objects.length) {
            objects = Arrays.copyOf(objects, slot * 2);
            keys = Arrays.copyOf(keys, slot * 2);
        }
        keys[slot] = slot << TAG_BITS | ((retired == null ? firstTag : retired + 1) & TAG_MASK);
        S object = create.apply(keys[slot]);
        objects[slot] = object;
        size++;
        return object;
    }

    @SuppressWarnings("unchecked")
    public @Nullable T get(int key) {
        int slot = key >>> TAG_BITS;
        return slot < keys.length && keys[slot] == key ? (T) objects[slot] : null;
    }

    /** The object whose number differs from the key in its tag at most. */
    public @Nullable T inSlotOf(int key) {
        int slot = key >>> TAG_BITS;
        return slot < keys.length ? get(keys[slot]) : null;
    }

    /** Gives an object the tag of another number, and returns its new number. */
    public int retag(int key, int tagFrom) {
        keys[key >>> TAG_BITS] = (key & ~TAG_MASK) | (tagFrom & TAG_MASK);
        return keys[key >>> TAG_BITS];
    }

    public void remove(int key) {
        objects[key >>> TAG_BITS] = null;
        retiredKeys.add(key);
        size--;
    }

    @SuppressWarnings("unchecked")
    public List<T> values() {
        return (List<T>) Arrays.stream(objects).filter(Objects::nonNull).toList();
    }

    public int size() {
        return size;
    }
}
