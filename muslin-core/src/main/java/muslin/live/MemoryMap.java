package muslin.live;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A process's {@code /proc/self/maps}, for the check that the kernel makes when it pins a region. */
final class MemoryMap {
    private static final int CHUNK_BYTES = 16 * 1024;

    private final int fd;

    MemoryMap(int fd) {
        this.fd = fd;
    }

    boolean covers(long address, long length, boolean writable) {
        long covered = address;
        var text = new StringBuilder();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment chunk = arena.allocate(CHUNK_BYTES);
            for (long offset = 0; covered - address < length; ) {
                int lineEnd = text.indexOf("\n");
                if (lineEnd < 0) {
                    long bytes = Libc.PREAD.call(fd, chunk.address(), CHUNK_BYTES, offset);
                    if (bytes <= 0) {
                        return false;
                    }
                    offset += bytes;
                    text.append(new String(chunk.asSlice(0, bytes).toArray(JAVA_BYTE), ISO_8859_1));
                    continue;
                }
                // As in "7f00-7f80 rw-p ...".
                int dash = text.indexOf("-");
                int space = text.indexOf(" ");
                long start = Long.parseUnsignedLong(text, 0, dash, 16);
                long end = Long.parseUnsignedLong(text, dash + 1, space, 16);
                if (Long.compareUnsigned(end, covered) > 0) {
                    if (Long.compareUnsigned(start, covered) > 0 || text.charAt(space + (writable ? 2 : 1)) == '-') {
                        return false;
                    }
                    covered = end;
                }
                text.delete(0, lineEnd + 1);
            }
        } catch (NumberFormatException | IndexOutOfBoundsException notAMap) {
            return false;
        }
        return true;
    }

    void close() {
        Libc.close(fd);
    }
}
