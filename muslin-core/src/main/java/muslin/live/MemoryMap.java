package muslin.live;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Predicate;

/** A process's {@code /proc/self/maps}, for the check that the kernel makes when it pins a region. */
final class MemoryMap {
    private static final int CHUNK_BYTES = 16 * 1024;

    private final int fd;

    MemoryMap(int fd) {
        this.fd = fd;
    }

    /** The name is empty for anonymous memory. */
    record Mapping(long start, long end, String rights, long offset, String name) {
        /** As in "7f00-7f80 rw-p 00000000 00:01 42 name". */
        static Mapping parse(String line) {
            String[] words = line.split(" ", 6);
            int dash = words[0].indexOf('-');
            return new Mapping(
                    Long.parseUnsignedLong(line, 0, dash, 16),
                    Long.parseUnsignedLong(line, dash + 1, words[0].length(), 16),
                    words[1],
                    Long.parseUnsignedLong(words[2], 16),
                    words.length < 6 ? "" : words[5].strip());
        }
    }

    boolean covers(long address, long length, boolean writable) {
        return covers(address, length, mapping -> mapping.rights.indexOf(writable ? 'w' : 'r') >= 0);
    }

    /** Whether all of the range is mapped, by mappings that pass the test. */
    boolean covers(long address, long length, Predicate<Mapping> test) {
        long[] covered = {address};
        return length == 0
                || (anyMatch(mapping -> {
                            if (Long.compareUnsigned(mapping.end, covered[0]) <= 0) {
                                return false;
                            }
                            boolean continues =
                                    Long.compareUnsigned(mapping.start, covered[0]) <= 0 && test.test(mapping);
                            covered[0] = continues ? mapping.end : covered[0];
                            return !continues || covered[0] - address >= length;
                        })
                        && covered[0] - address >= length);
    }

    /** Reads no further than the first match. */
    boolean anyMatch(Predicate<Mapping> test) {
        var text = new StringBuilder();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment chunk = arena.allocate(CHUNK_BYTES);
            for (long offset = 0, bytes;
                    (bytes = Libc.PREAD.call(fd, chunk.address(), CHUNK_BYTES, offset)) > 0;
                    offset += bytes) {
                text.append(new String(chunk.asSlice(0, bytes).toArray(JAVA_BYTE), ISO_8859_1));
                int at = 0;
                for (int end; (end = text.indexOf("\n", at)) >= 0; at = end + 1) {
                    if (test.test(Mapping.parse(text.substring(at, end)))) {
                        return true;
                    }
                }
                text.delete(0, at);
            }
            return false;
        } catch (NumberFormatException | IndexOutOfBoundsException notAMap) {
            return false;
        }
    }

    void close() {
        Libc.close(fd);
    }
}
