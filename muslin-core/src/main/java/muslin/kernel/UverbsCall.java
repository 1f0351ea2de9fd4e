package muslin.kernel;

import static muslin.kernel.KernelException.require;

import java.nio.ByteBuffer;
import muslin.abi.Errno;
import muslin.abi.Struct;
import muslin.abi.StructValue;
import muslin.abi.Uverbs;
import muslin.transport.VerbsException;
import org.jspecify.annotations.Nullable;

/** One written command: its bytes, and the place for its reply. */
final class UverbsCall {
    private static final int MAX_BYTES = 4096;

    final Caller caller;

    /** The command's number, with {@link Uverbs#EXTENDED} for the extended form. */
    final int command;

    private final byte[] bytes;
    private final int bodyAt;
    private final int bodyBytes;
    private final int replyBytes;
    private final int providerReplyBytes;
    private long replyAddress;

    UverbsCall(Caller caller, long address, long length) throws KernelException {
        require(length >= Uverbs.HEADER.bytes() && length <= MAX_BYTES, Errno.EINVAL, "not the length of a command");
        this.caller = caller;
        bytes = caller.copyIn(address, (int) length);
        StructValue header = Uverbs.HEADER.from(bytes, 0);
        command = header.getInt("command");
        require((command & ~(Uverbs.EXTENDED | 0xFF)) == 0, Errno.EINVAL, "unknown command flags");
        if (isExtended()) {
            StructValue extension = Uverbs.EX_HEADER.from(bytes, Uverbs.HEADER.bytes());
            bodyAt = Uverbs.HEADER.bytes() + Uverbs.EX_HEADER.bytes();
            bodyBytes = header.getInt("in_words") * 8;
            replyBytes = header.getInt("out_words") * 8;
            providerReplyBytes = extension.getInt("provider_out_words") * 8;
            replyAddress = extension.get("response");
            boolean fits = bodyAt + bodyBytes + extension.get("provider_in_words") * 8 == length;
            require(fits && !extension.isSet("cmd_hdr_reserved"), Errno.EINVAL, "the header gives another length");
        } else {
            bodyAt = Uverbs.HEADER.bytes();
            bodyBytes = bytes.length - bodyAt;
            replyBytes = header.getInt("out_words") * 4;
            providerReplyBytes = 0;
            require(header.get("in_words") * 4 == length, Errno.EINVAL, "the header gives another length");
        }
    }

    boolean isExtended() {
        return (command & Uverbs.EXTENDED) != 0;
    }

    StructValue body(Struct struct) throws KernelException {
        require(bodyBytes >= struct.bytes(), Errno.ENOSPC, "the command is cut short");
        StructValue body = struct.from(bytes, bodyAt);
        if (!isExtended() && struct.slots().containsKey("response")) {
            replyAddress = body.get("response");
        }
        return body;
    }

    /** What the provider added after the core part of a plain command. */
    StructValue providerBody(Struct core, Struct own) throws KernelException {
        require(bodyBytes >= core.bytes() + own.bytes(), Errno.EINVAL, "the provider's part is missing");
        return own.from(bytes, bodyAt + core.bytes());
    }

    long replyAddress() {
        return replyAddress;
    }

    /** How much of an extended reply the program has room for. */
    int replyBytes() {
        return replyBytes;
    }

    void reply(StructValue core) throws KernelException {
        byte[] reply = core.bytes();
        require(isExtended() || replyBytes >= reply.length, Errno.ENOSPC, "no room for the reply");
        caller.copyOut(replyAddress, reply, Math.min(reply.length, replyBytes));
    }

    /** The reply to a command that makes an object. If the program cannot have it, the object goes again. */
    void replyCreated(VerbsObject object, StructValue core, @Nullable StructValue provider)
            throws KernelException, VerbsException {
        try {
            reply(core, provider);
        } catch (KernelException unwritable) {
            object.context.destroy(object, caller);
            throw unwritable;
        }
    }

    void reply(StructValue core, @Nullable StructValue provider) throws KernelException {
        byte[] own = provider == null ? new byte[0] : provider.bytes();
        int coreBytes = core.bytes().length;
        int trailerBytes = isExtended() ? Uverbs.EX_TRAILER.bytes() : 0;
        int providerAt = isExtended() ? replyBytes : coreBytes;
        require(
                providerAt >= coreBytes + trailerBytes && providerAt + own.length <= replyBytes + providerReplyBytes,
                Errno.ENOSPC,
                "no room for the reply");
        ByteBuffer reply = ByteBuffer.allocate(providerAt + own.length).put(core.bytes());
        if (isExtended()) {
            reply.put(Uverbs.EX_TRAILER
                    .blank()
                    .set("response_length", coreBytes + trailerBytes)
                    .bytes());
        }
        caller.copyOut(replyAddress, reply.put(providerAt, own).array(), reply.capacity());
    }
}
