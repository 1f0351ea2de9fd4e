package muslin.cli;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.List;

/** The reply to a forwarded command: pieces of its two outputs, each a kind, a length and the bytes, and then its status. */
final class ControlFrames {
    static final int STATUS = 0;
    static final int OUTPUT = 1;
    static final int ERRORS = 2;

    /** Their number, and each one's length in bytes, go as 16 bits. */
    private static final int MAX_ARGUMENTS = 65_535;

    private static final int MAX_ARGUMENT_CHARACTERS = 16_384;
    private static final int BUFFER_BYTES = 1 << 16;

    private final DataOutputStream out;

    ControlFrames(SocketChannel channel) {
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
    }

    OutputStream stream(int kind) {
        return new OutputStream() {
            @Override
            public void write(int single) throws IOException {
                write(new byte[] {(byte) single}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int at, int length) throws IOException {
                out.writeByte(kind);
                out.writeInt(length);
                out.write(bytes, at, length);
                out.flush();
            }
        };
    }

    void end(int status) throws IOException {
        out.writeByte(STATUS);
        out.writeInt(status);
        out.flush();
    }

    /** Sends the arguments, passes the outputs on, and returns the status. */
    static int exchange(SocketChannel channel, List<String> arguments, OutputStream output, OutputStream errors)
            throws IOException {
        if (arguments.size() > MAX_ARGUMENTS) {
            throw new IllegalArgumentException("the command has more than " + MAX_ARGUMENTS + " arguments");
        }
        for (String argument : arguments) {
            if (argument.length() > MAX_ARGUMENT_CHARACTERS) {
                throw new IllegalArgumentException(
                        "an argument has more than " + MAX_ARGUMENT_CHARACTERS + " characters");
            }
        }
        var request = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
        request.writeShort(arguments.size());
        for (String argument : arguments) {
            request.writeUTF(argument);
        }
        request.flush();
        var reply = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
        byte[] buffer = new byte[BUFFER_BYTES];
        try {
            for (int kind = reply.readByte(); kind != STATUS; kind = reply.readByte()) {
                for (int left = reply.readInt(); left > 0; left -= BUFFER_BYTES) {
                    reply.readFully(buffer, 0, Math.min(left, BUFFER_BYTES));
                    (kind == OUTPUT ? output : errors).write(buffer, 0, Math.min(left, BUFFER_BYTES));
                }
            }
            int status = reply.readInt();
            reply.transferTo(OutputStream.nullOutputStream());
            return status;
        } catch (EOFException cutOff) {
            throw new IOException("the fabric stopped before it had answered in full", cutOff);
        }
    }
}
