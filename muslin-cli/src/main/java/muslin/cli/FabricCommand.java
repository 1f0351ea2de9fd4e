package muslin.cli;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.channels.Channels;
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
    @Mixin
    FabricName name = new FabricName();

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    private final @Nullable Fabric fabric;

    FabricCommand(@Nullable Fabric fabric) {
        this.fabric = fabric;
    }

    abstract void run(Fabric running, PrintWriter out) throws IOException;

    @Override
    public final Integer call() throws IOException {
        if (fabric != null) {
            run(fabric, spec.commandLine().getOut());
            return 0;
        }
        try (SocketChannel channel = name.connect()) {
            List<String> arguments = spec.root().commandLine().getParseResult().originalArgs();
            var request = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
            request.writeShort(arguments.size());
            for (String argument : arguments) {
                request.writeUTF(argument);
            }
            request.flush();
            var reply = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
            int status = reply.readInt();
            System.out.writeBytes(reply.readNBytes(reply.readInt()));
            System.err.writeBytes(reply.readNBytes(reply.readInt()));
            reply.transferTo(OutputStream.nullOutputStream());
            return status;
        } catch (EOFException cutOff) {
            throw new IOException("the fabric stopped before it answered", cutOff);
        }
    }
}
