package muslin.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.Callable;
import muslin.Fabric;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command about a running fabric. It sends its arguments to the fabric's process, which parses and runs them. */
abstract class FabricCommand implements Callable<Integer> {
    /** The command's own process, as the fabric's sees it. Its input ends when it is interrupted or gone. */
    record Client(InputStream input, OutputStream output) {
        /** Runs the action, on another thread, once the input has ended. */
        void onInterrupt(Runnable action) {
            Thread.ofPlatform().daemon().start(() -> {
                try {
                    input.transferTo(OutputStream.nullOutputStream());
                } catch (IOException closed) {
                    // That is an end, too.
                }
                action.run();
            });
        }
    }

    @Mixin
    FabricName name = new FabricName();

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    /** Set in the fabric's process. */
    @SuppressWarnings("NullAway.Init")
    Client client;

    private final @Nullable Fabric fabric;

    FabricCommand(@Nullable Fabric fabric) {
        this.fabric = fabric;
    }

    abstract void run(Fabric running, PrintWriter out) throws IOException, InterruptedException;

    /** Where the command's own process puts the output. */
    OutputStream output() {
        return System.out;
    }

    /** Whether the command goes on until a signal asks it to finish. */
    boolean runsUntilInterrupted() {
        return false;
    }

    @Override
    public final Integer call() throws IOException, InterruptedException {
        if (fabric != null) {
            run(fabric, spec.commandLine().getOut());
            return 0;
        }
        return forward();
    }

    /** What the command's own process does. */
    int forward() throws IOException, InterruptedException {
        try (SocketChannel channel = name.connect()) {
            if (runsUntilInterrupted()) {
                Signals.onStop(_ -> askToFinish(channel));
            }
            return ControlFrames.exchange(channel, forwardedArguments(), output(), System.err);
        }
    }

    List<String> forwardedArguments() {
        return spec.root().commandLine().getParseResult().originalArgs();
    }

    private static void askToFinish(SocketChannel channel) {
        try {
            channel.shutdownOutput();
        } catch (IOException finished) {
            // Nothing is left to stop.
        }
    }
}
