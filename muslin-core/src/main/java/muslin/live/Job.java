package muslin.live;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import muslin.kernel.KernelException;

/** A command on a host, with everything that it starts. This process adopts the orphans, so that none escapes. */
public final class Job {
    private static final int PR_SET_CHILD_SUBREAPER = 36;
    private static final int WNOHANG = 1;
    private static final int F_SETFD = 2;
    private static final int FD_CLOEXEC = 1;
    private static final int SIGQUIT = 3;
    private static final int SIG_DFL = 0;
    private static final int SIG_IGN = 1;
    private static final long GRACE_NS = 1_000_000_000;
    private static final long GIVE_UP_NS = 5 * GRACE_NS;

    private final Child command;
    private final int undertakerPid;

    Job(List<byte[]> arguments, int undertakerPid) throws KernelException {
        this.undertakerPid = undertakerPid;
        Libc.PRCTL.call(PR_SET_CHILD_SUBREAPER, 1);
        hideOwnDescriptors();
        command = Child.spawn(arguments, false);
        // At a terminal, Ctrl-\ is for the command. The JVM would answer it with a thread dump.
        Libc.SIGNAL.call(SIGQUIT, SIG_IGN);
    }

    /** The launcher lists the descriptors that this process started with, each between spaces. */
    private static void hideOwnDescriptors() {
        String inherited = System.getProperty("muslin.inherited", " 0 1 2 ");
        for (String fd : requireNonNull(new File("/proc/self/fd").list())) {
            if (!inherited.contains(" " + fd + " ")) {
                Libc.FCNTL.call(Integer.parseInt(fd), F_SETFD, FD_CLOEXEC);
            }
        }
    }

    /** Ends this process as the signal would, which is how a shell knows to stop its loop or script too. */
    public static void dieOf(int signal) {
        restoreDefault(signal);
        Libc.KILL.call(ProcessHandle.current().pid(), signal);
    }

    public static void restoreDefault(int signal) {
        Libc.SIGNAL.call(signal, SIG_DFL);
    }

    public void signal(int number) {
        Libc.KILL.call(command.pid(), number);
    }

    /** Whether this process is in its terminal's foreground, so that Ctrl-C reaches the command too. */
    public static boolean isInForeground() {
        long group = Libc.GETPGRP.call();
        return Libc.TCGETPGRP.call(0) == group || Libc.TCGETPGRP.call(1) == group || Libc.TCGETPGRP.call(2) == group;
    }

    /** Waits for the command, ends what it left running, and returns its status as a shell gives it. */
    public int await() throws IOException, InterruptedException {
        try {
            return command.await(true);
        } catch (KernelException failure) {
            throw new IOException(failure.getMessage(), failure);
        } finally {
            endLeftovers();
        }
    }

    private void endLeftovers() throws InterruptedException {
        var asked = new HashSet<ProcessHandle>();
        for (long startNs = System.nanoTime(); System.nanoTime() - startNs < GIVE_UP_NS; Thread.sleep(2)) {
            long reaped;
            do {
                reaped = Libc.WAITPID.call(-1, 0, WNOHANG);
            } while (reaped > 0);
            boolean any = false;
            for (ProcessHandle process : ProcessHandle.current().descendants().toList()) {
                if (process.pid() != undertakerPid) {
                    any = true;
                    if (System.nanoTime() - startNs > GRACE_NS) {
                        process.destroyForcibly();
                    } else if (asked.add(process)) {
                        process.destroy();
                    }
                }
            }
            if (!any) {
                return;
            }
        }
    }
}
