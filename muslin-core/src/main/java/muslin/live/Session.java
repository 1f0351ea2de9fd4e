package muslin.live;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static muslin.kernel.KernelException.require;

import java.util.LinkedHashMap;
import java.util.Map;
import muslin.abi.Errno;
import muslin.abi.ShimProtocol;
import muslin.abi.StructValue;
import muslin.kernel.Caller;
import muslin.kernel.KernelException;
import muslin.kernel.OpenFile;
import muslin.transport.HostMemory;
import muslin.transport.QueuePair;
import org.jspecify.annotations.Nullable;

/** One attached process: its descriptors, its memory and its calls. */
final class Session implements Caller {
    private static final int MAX_PATH_BYTES = 512;

    private static final int MAX_DESCRIPTORS = 65_536;

    final int socket;
    final SharedMemory shared;
    final Mailbox mailbox;
    private final LiveHost host;
    private final ProcessMemory memory;

    private final RegisteredMemory registered;
    private final PageMoves pages;
    private final OpenFiles openFiles;
    private final Map<Integer, OpenFiles.Held> descriptors = new LinkedHashMap<>();

    /** A file whose descriptor has been sent, and whose number the process has not told us yet. */
    private OpenFiles.@Nullable Held inTransit;

    private boolean closed;

    Session(int socket, SharedMemory shared, LiveHost host, ProcessMemory memory, OpenFiles openFiles) {
        this.socket = socket;
        this.shared = shared;
        this.host = host;
        this.memory = memory;

        this.openFiles = openFiles;
        mailbox = new Mailbox(shared.memory());
        registered = new RegisteredMemory(memory);
        pages = new PageMoves(registered, memory.map, mailbox, socket, openFiles.pageDescriptors, memory.pid());
    }

    void serve() {
        mailbox.ringDoorbells();
        if (mailbox.takeCall()) {
            long result;
            try {
                memory.guardWith(mailbox.guard());
                result = execute(mailbox.fd(), mailbox.address(), mailbox.length());
            } catch (KernelException failure) {
                result = -failure.errno();
            }
            if (inTransit == null) {
                pages.orderNext();
            }
            mailbox.answer(result);
        }
    }

    private long execute(int fd, long address, long length) throws KernelException {
        return switch (mailbox.operation()) {
            case ShimProtocol.OP_READ -> heldFile(fd).read(this, address, length);
            case ShimProtocol.OP_WRITE -> heldFile(fd).write(this, address, length);
            case ShimProtocol.OP_IOCTL -> heldFile(fd).ioctl(this, mailbox.flags(), address);
            case ShimProtocol.OP_PATH -> {
                host.refresh(text(address, length));
                yield 0;
            }
            case ShimProtocol.OP_OPEN -> {
                give(host.kernel.open(text(address, length)), 0);
                yield 0;
            }
            case ShimProtocol.OP_ADOPT -> {
                adopt(fd, mailbox.flags());
                yield 0;
            }
            case ShimProtocol.OP_CLOSE -> {
                openFiles.release(descriptors.remove(fd));
                yield 0;
            }
            case ShimProtocol.OP_MOVED -> {
                pages.moved(mailbox.flags() != 0);
                yield 0;
            }
            case ShimProtocol.OP_UNMAPPED -> {
                pages.unmapped(address, length);
                yield 0;
            }
            default -> throw new KernelException(Errno.EPROTO, "unknown operation");
        };
    }

    private OpenFile heldFile(int fd) throws KernelException {
        OpenFile file = file(fd);
        if (file == null) {
            throw new KernelException(Errno.EIO, "the file is gone");
        }
        return file;
    }

    private String text(long address, long length) throws KernelException {
        require(length >= 0 && length <= MAX_PATH_BYTES, Errno.ENAMETOOLONG, "the path is too long");
        return new String(copyIn(address, (int) length), ISO_8859_1);
    }

    private void adopt(int fd, int id) {
        OpenFiles.Held held = fd < 0 || fd >= MAX_DESCRIPTORS ? null : openFiles.retain(id);
        if (held != null) {
            openFiles.release(descriptors.put(fd, held));
        }
        openFiles.release(inTransit);
        inTransit = null;
    }

    @Override
    public int pid() {
        return memory.pid();
    }

    @Override
    public HostMemory memory() {
        return registered;
    }

    @Override
    public byte[] copyIn(long address, int length) throws KernelException {
        byte[] bytes = new byte[length];
        require(
                mailbox.takeParcel(address, bytes) || memory.read(address, bytes, 0, length),
                Errno.EFAULT,
                "the argument cannot be read");
        return bytes;
    }

    @Override
    public void copyOut(long address, byte[] bytes, int length) throws KernelException {
        require(memory.writeReply(address, bytes, length), Errno.EFAULT, "the reply cannot be written");
    }

    @Override
    public Runnable expectCopies(long address, long length, boolean onDemand) {
        return pages.add(address, length, onDemand);
    }

    @Override
    public @Nullable OpenFile file(int fd) {
        OpenFiles.Held held = descriptors.get(fd);
        return held == null ? null : held.file;
    }

    @Override
    public void give(OpenFile file, long storeAt) throws KernelException {
        openFiles.release(inTransit);
        inTransit = null;
        inTransit = openFiles.add(file, pid());
        int fd = file.backing().handOver();
        boolean sent = fd >= 0 && UnixSocket.send(socket, 0, fd);
        Libc.close(fd);
        require(sent, Errno.EMFILE, "the descriptor cannot be passed");
        StructValue traits = ShimProtocol.FILE.blank().set("id", inTransit.id);
        file.describe(traits);
        mailbox.announce(traits, storeAt);
    }

    @Override
    public boolean lower(OpenFile file) {
        if (file.equals(file(mailbox.fd()))) {
            return mailbox.addDrain(mailbox.fd());
        }
        for (Map.Entry<Integer, OpenFiles.Held> descriptor : descriptors.entrySet()) {
            if (descriptor.getValue().file.equals(file)) {
                return mailbox.addDrain(descriptor.getKey());
            }
        }
        return false;
    }

    @Override
    public @Nullable Runnable openGate(int key, QueuePair qp) {
        return mailbox.openGate(key, qp) ? () -> closeGate(key) : null;
    }

    private void closeGate(int key) {
        // By now another process's mailbox may be mapped in this one's place.
        if (!closed) {
            mailbox.closeGate(key);
        }
    }

    void close() {
        closed = true;
        memory.close();
        pages.close();

        openFiles.release(inTransit);
        descriptors.values().forEach(openFiles::release);
        descriptors.clear();
        Libc.close(socket);
    }
}
