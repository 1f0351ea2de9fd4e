package muslin.live;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import muslin.kernel.KernelException;

/** A command on a host, with everything that it starts. This process adopts the orphans, so that none escapes. */
public final class Job {
    private static final int PR_SET_CHILD_SUBREAPER = 36;
    private static final int WNOHANG = 1;
    private static final long GRACE_NS = 1_000_000_000;
    private static final long GIVE_UP_NS = 5 * GRACE_NS;

    private final Child command;
    private final int undertakerPid;

    Job(List<byte[]> arguments, int undertakerPid) throws KernelException {
        this.undertakerPid = undertakerPid;
        Libc.PRCTL.call(PR_SET_CHILD_SUBREAPER, 1);
        command = Child.spawn(arguments, false);
    }

    public void signal(int number) {
        Libc.KILL.call(command.pid(), number);
    }

    /** Whether a shell started this process on its terminal, whose Ctrl-C then reaches the command too. */
    public static boolean leadsTerminal() {
        long pid = ProcessHandle.current().pid();
        return Libc.TCGETPGRP.call(0) == pid || Libc.TCGETPGRP.call(1) == pid || Libc.TCGETPGRP.call(2) == pid;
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
