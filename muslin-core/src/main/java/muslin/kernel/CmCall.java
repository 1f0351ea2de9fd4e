package muslin.kernel;

import static muslin.kernel.KernelException.require;

import java.util.Arrays;
import muslin.abi.Errno;
import muslin.abi.Slot;
import muslin.abi.Struct;
import muslin.abi.StructValue;
import muslin.abi.Ucma;

/** One command written to rdma_cm: its bytes, and the place for its reply. */
final class CmCall {
    private static final int LONGEST_COMMAND = 512;

    final Caller caller;
    final int command;
    final int replyBytes;
    private final byte[] body;

    CmCall(Caller caller, long address, long length) throws KernelException {
        int bodyAt = Ucma.HEADER.bytes();
        require(length >= bodyAt, Errno.EINVAL, "not the length of a command");
        this.caller = caller;
        byte[] bytes = caller.copyIn(address, (int) Math.min(length, LONGEST_COMMAND));
        StructValue header = Ucma.HEADER.from(bytes, 0);
        require(bodyAt + header.get("in") <= length, Errno.EINVAL, "the header gives a greater length");
        command = header.getInt("cmd");
        replyBytes = header.getInt("out");
        body = Arrays.copyOfRange(bytes, bodyAt, Math.min(bytes.length, bodyAt + header.getInt("in")));
    }

    StructValue body(Struct struct) throws KernelException {
        Slot extension = struct.slots().get("ece");
        require(
                body.length >= (extension == null ? struct.bytes() : extension.offset()),
                Errno.EINVAL,
                "the command is cut short");
        return struct.from(body, 0);
    }

    /** The body of a command that needs this much room for its reply. */
    StructValue body(Struct struct, int shortestReply) throws KernelException {
        require(replyBytes >= shortestReply, Errno.ENOSPC, "no room for the reply");
        return body(struct);
    }

    void reply(StructValue request, StructValue reply) throws KernelException {
        caller.copyOut(request.get("response"), reply.bytes(), Math.min(replyBytes, reply.bytes().length));
    }
}
