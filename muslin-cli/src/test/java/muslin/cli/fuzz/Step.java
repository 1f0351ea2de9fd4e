package muslin.cli.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import muslin.abi.Errno;
import muslin.adapter.AdapterPort;
import muslin.kernel.KernelException;
import muslin.kernel.Machine;
import muslin.kernel.OpenFile;
import muslin.wire.Addressing;
import muslin.wire.Bth;
import muslin.wire.Framing;
import muslin.wire.Packet;
import muslin.wire.PacketCodec;
import muslin.wire.Route;
import muslin.wire.roce.RoceCodec;

/** One thing that a program does. Its bytes are an action, a subject and a body, and any bytes make some step. */
@SuppressWarnings("ArrayRecordComponent") // Steps are never compared.
record Step(Action action, int subject, byte[] body) {
    /** Unless said otherwise, the subject is a descriptor. */
    enum Action {
        WRITE,
        /** As many bytes as the body's first two say. */
        READ,
        /** The body's first four bytes are the request. */
        IOCTL,
        /** Stores the rest of the body where its first four bytes say, in the memory of the rings. */
        STORE,
        /** The subject is a host, which sends the other the body, from a BTH to before an ICRC. */
        PACKET,
        /** For 2^subject ps. */
        WAIT,
        CLOSE,
        /** The subject is a host and a device. */
        OPEN
    }

    /** Lengths would not survive the fuzzer's insertions. */
    static final String SEPARATOR = "\n--\n";

    private static final List<String> DEVICES = List.of("uverbs0", "umad0", "issm0", "rdma_cm");

    /** For 34 µs, in which any answer comes. */
    static final Step PAUSE = new Step(Action.WAIT, 25, new byte[0]);

    static Step of(Action action, int subject, byte[]... parts) {
        var body = new ByteArrayOutputStream();
        Stream.of(parts).forEach(body::writeBytes);
        return new Step(action, subject, body.toByteArray());
    }

    static Step open(int host, String device) {
        return of(Action.OPEN, 2 * DEVICES.indexOf(device) + host);
    }

    static byte[] word(long value) {
        return ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.nativeOrder())
                .putInt((int) value)
                .array();
    }

    static Step parse(String text) {
        byte[] bytes = Arrays.copyOf(text.getBytes(ISO_8859_1), Math.max(2, text.length()));
        return new Step(
                Action.values()[Math.floorMod(bytes[0], Action.values().length)],
                Byte.toUnsignedInt(bytes[1]),
                Arrays.copyOfRange(bytes, 2, bytes.length));
    }

    String text() {
        return "" + (char) action.ordinal() + (char) subject + new String(body, ISO_8859_1);
    }

    void perform(Program program) throws KernelException {
        ByteBuffer in = ByteBuffer.wrap(Arrays.copyOf(body, Math.max(Integer.BYTES, body.length)))
                .order(ByteOrder.nativeOrder());
        switch (action) {
            case WRITE -> {
                program.copyOut(Program.COMMAND_AT, body, body.length);
                file(program).write(program, Program.COMMAND_AT, body.length);
            }
            case READ -> file(program).read(program, Program.REPLY_AT, in.getChar());
            case IOCTL -> {
                program.copyOut(Program.COMMAND_AT, in.array(), in.capacity());
                file(program).ioctl(program, in.getInt(), Program.COMMAND_AT + Integer.BYTES);
            }
            case STORE -> {
                int at = Math.floorMod(in.getInt(), Program.MAPPED_BYTES);
                if (file(program).backing() instanceof Machine.Area area) {
                    area.memory().asSlice(at).copyFrom(MemorySegment.ofBuffer(in));
                }
            }
            case PACKET -> send(program, subject % 2);
            case WAIT -> program.pass(1L << (subject % 48));
            case CLOSE -> program.close(program.files.indexOf(file(program)));
            case OPEN -> program.open(subject % 2, DEVICES.get(subject / 2 % DEVICES.size()));
        }
    }

    private OpenFile file(Program program) throws KernelException {
        OpenFile file = program.file(subject);
        if (file == null) {
            throw new KernelException(Errno.EBADF, "no such descriptor");
        }
        return file;
    }

    private void send(Program program, int host) throws KernelException {
        AdapterPort port = program.port(host);
        try {
            Framing.MalformedException.require(
                    body.length >= Bth.BYTES
                            && body.length % 4 == 0
                            && body.length + Packet.ICRC_BYTES <= RoceCodec.MAX_DATAGRAM_BYTES,
                    "not the length of a packet");
            Route route = port.address().addressing().resolve(program.routeFrom(host), port.address());
            Packet packet = PacketCodec.unpack(body, 0, body.length, route.global() != null, program.cluster.packets());
            port.address().address(packet, route);
            port.sendAtOnce(packet);
        } catch (Framing.MalformedException | Addressing.NoRouteException refusal) {
            throw new KernelException(Errno.EINVAL, refusal.getMessage());
        }
    }
}
