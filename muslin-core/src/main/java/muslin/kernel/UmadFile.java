package muslin.kernel;

import static muslin.kernel.KernelException.require;

import java.nio.ByteBuffer;
import java.util.Arrays;
import muslin.abi.Errno;
import muslin.abi.StructValue;
import muslin.abi.Umad;
import muslin.mad.Messenger;
import muslin.wire.Mad;
import muslin.wire.ib.Rmpp;
import org.jspecify.annotations.Nullable;

/** {@code /dev/infiniband/umadN}: a program's agents at one port, and the messages that wait for it. */
final class UmadFile extends OpenFile {
    private static final int MAX_AGENTS = 32;

    private final UmadPort port;
    private final Machine.Chute signal;
    private final UmadInbox inbox;
    private final @Nullable UmadAgent[] agents = new UmadAgent[MAX_AGENTS];
    private int headerBytes = UmadHeader.OLD_BYTES;
    private boolean used;

    UmadFile(Machine machine, UmadPort port) throws KernelException {
        this.port = port;
        signal = machine.newChute();
        inbox = new UmadInbox(signal, () -> headerBytes, port.longestMad);
    }

    @Override
    public Machine.Backing backing() {
        return signal;
    }

    @Override
    public void describe(StructValue traits) {
        traits.set("device", device(HostKernel.MAJOR, port.minor))
                .set("record_bytes", UmadHeader.BYTES + port.longestMad);
    }

    @Override
    public long ioctl(Caller caller, int request, long argument) throws KernelException {
        switch (request) {
            case Umad.ENABLE_PKEY -> {
                require(!used, Errno.EINVAL, "an agent has been registered already");
                headerBytes = UmadHeader.BYTES;
            }
            case Umad.REGISTER_AGENT -> register(caller, argument);
            case Umad.REGISTER_AGENT2 -> registerWithFlags(caller, argument);
            case Umad.UNREGISTER_AGENT -> {
                long id = Umad.HEADER
                        .from(caller.copyIn(argument, Integer.BYTES), 0)
                        .get("id");
                agent(id, Errno.EINVAL).close();
                agents[(int) id] = null;
            }
            default -> super.ioctl(caller, request, argument);
        }
        return 0;
    }

    private void register(Caller caller, long argument) throws KernelException {
        StructValue request = Umad.REGISTRATION.from(caller.copyIn(argument, Umad.REGISTRATION.bytes()), 0);
        ByteBuffer oui = request.array("oui");
        add(
                caller,
                argument,
                request,
                UmadClaim.of(request, oui.getChar() << 8 | Byte.toUnsignedInt(oui.get()), false));
    }

    private void registerWithFlags(Caller caller, long argument) throws KernelException {
        StructValue request = Umad.REGISTRATION_2.from(caller.copyIn(argument, Umad.REGISTRATION_2.bytes()), 0);
        if (request.get("flags") > Umad.USER_RMPP) {
            caller.copyOut(argument, request.set("flags", Umad.USER_RMPP).bytes(), Umad.REGISTRATION_2.bytes());
            throw new KernelException(Errno.EINVAL, "no such flag");
        }
        int grown = used ? headerBytes : UmadHeader.BYTES;
        add(caller, argument, request, UmadClaim.of(request, request.getInt("oui"), request.isSet("flags")));
        headerBytes = grown;
    }

    private void add(Caller caller, long argument, StructValue request, UmadClaim claim) throws KernelException {
        int id = Arrays.asList(agents).indexOf(null);
        require(id >= 0, Errno.ENOMEM, "the descriptor has no room for another agent");
        caller.copyOut(argument, request.set("id", id).bytes(), Integer.BYTES);
        agents[id] = new UmadAgent(port, claim, message -> inbox.post(UmadHeader.render(id, message, headerBytes)));
        used = true;
    }

    private UmadAgent agent(long id, int errno) throws KernelException {
        UmadAgent agent = id < MAX_AGENTS ? agents[(int) id] : null;
        if (agent == null) {
            throw new KernelException(errno, "no such agent");
        }
        return agent;
    }

    @Override
    public long write(Caller caller, long address, long length) throws KernelException {
        require(length >= headerBytes + Rmpp.HEADER.bytes(), Errno.EINVAL, "too short for a MAD");
        require(length <= headerBytes + Messenger.MAX_MESSAGE_BYTES, Errno.ENOMEM, "the message is too long");
        byte[] written = caller.copyIn(address, (int) length);
        UmadAgent agent = agent(UmadHeader.ID.get(written, 0), Errno.EIO);
        Mad message = UmadHeader.parse(written, headerBytes, port.number);
        byte[] header = Arrays.copyOf(written, headerBytes);
        agent.send(
                message,
                UmadHeader.TIMEOUT_MS.get(header, 0),
                UmadHeader.RETRIES.get(header, 0),
                () -> timedOut(header, message));
        return length;
    }

    /** The program gets its own header back, and the common header of the MAD. */
    private void timedOut(byte[] header, Mad message) {
        byte[] record = Arrays.copyOf(header, header.length + Mad.HEADER.bytes());
        UmadHeader.STATUS.set(record, 0, Errno.ETIMEDOUT);
        System.arraycopy(message.bytes(), 0, record, header.length, Mad.HEADER.bytes());
        inbox.post(record);
    }

    @Override
    public long read(Caller caller, long address, long length) throws KernelException {
        return inbox.read(caller, address, length);
    }

    @Override
    public void close() {
        for (UmadAgent agent : agents) {
            if (agent != null) {
                agent.close();
            }
        }
        super.close();
    }
}
