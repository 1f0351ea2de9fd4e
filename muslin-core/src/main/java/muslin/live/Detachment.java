package muslin.live;

import java.lang.foreign.Arena;
import java.nio.file.Path;

/** Frees this process from the terminal's signals, and from the pipes and the directory that it was started with. */
public final class Detachment {
    private static final int WRITE_CREATE_APPEND = 0x1 | 0x40 | 0x400;

    private Detachment() {}

    /** From now on, standard output and error go to the log. */
    public static void detach(Path log) {
        // Not a new session: programs started from this one can then hand their cores over by yielding.
        Libc.SETPGID.call(0, 0);
        try (Arena arena = Arena.ofConfined()) {
            long fd = Libc.OPEN.call(arena.allocateFrom(log.toString()).address(), WRITE_CREATE_APPEND, 0600);
            Libc.DUP2.call(fd, 1);
            Libc.DUP2.call(fd, 2);
            Libc.close(fd);
            Libc.CHDIR.call(arena.allocateFrom("/").address());
        }
    }
}
