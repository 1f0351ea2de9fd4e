package muslin.cli;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import muslin.live.Job;
import sun.misc.Signal;

/** The signals by which users ask a command to stop. */
final class Signals {
    private static final int SIGINT = 2;

    private Signals() {}

    /** A signal that this process was started to ignore stays ignored. */
    static void handle(Consumer<Signal> handler) {
        for (String name : List.of("INT", "TERM", "HUP")) {
            Signal.handle(new Signal(name), handler::accept);
        }
    }

    /** Scripts start background commands with SIGINT ignored, and still use it to stop a capture. A second signal kills. */
    static void onStop(Consumer<Signal> handler) {
        Job.restoreDefault(SIGINT);
        var asked = new AtomicBoolean();
        handle(signal -> {
            if (asked.getAndSet(true)) {
                Job.dieOf(signal.getNumber());
            }
            handler.accept(signal);
        });
    }
}
