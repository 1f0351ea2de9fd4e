package muslin.kernel;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import muslin.abi.Errno;
import muslin.abi.StructValue;
import muslin.cm.Retransmitter;
import muslin.engine.Engine;
import muslin.wire.Mad;

/** One registration: the requests that it serves, and those of its own that await an answer. */
final class UmadAgent {
    /** What an agent asks to receive unsolicited. */
    record Claim(int qpn, int managementClass, int classVersion, BitSet methods) {}

    private static final int MAX_PENDING = 1 << 16;

    private record Transaction(long id, int managementClass) {
        static Transaction of(Mad mad) {
            return new Transaction(Mad.TRANSACTION.get(mad.bytes(), 0), mad.get(Mad.CLASS));
        }
    }

    private final UmadFile file;
    private final UmadPort port;
    private final int id;
    private final Claim claim;
    private final int tag;
    private final Map<Transaction, Retransmitter> pending = new LinkedHashMap<>();

    UmadAgent(UmadFile file, UmadPort port, int id, Claim claim) throws KernelException {
        this.file = file;
        this.port = port;
        this.id = id;
        this.claim = claim;
        tag = port.register(this);
    }

    boolean overlaps(UmadAgent other) {
        return claim.managementClass == other.claim.managementClass
                && claim.classVersion == other.claim.classVersion
                && claim.methods.intersects(other.claim.methods);
    }

    void send(Mad mad, StructValue header) throws KernelException {
        KernelException.require(
                mad.isSubnetManagement() == (claim.qpn == Mad.SUBNET_QPN),
                Errno.EINVAL,
                "the class needs the other QP");
        if (!mad.isResponse()) {
            Mad.TRANSACTION.set(
                    mad.bytes(), 0, (long) tag << 32 | (Mad.TRANSACTION.get(mad.bytes(), 0) & 0xFFFF_FFFFL));
        }
        if (!header.isSet("timeout_ms")) {
            port.mads.send(mad);
            return;
        }
        KernelException.require(pending.size() < MAX_PENDING, Errno.ENOMEM, "too many requests await an answer");
        var waiting = new Retransmitter(
                port.engine,
                port.mads,
                mad,
                header.get("timeout_ms") * Engine.MILLISECOND,
                header.get("retries"),
                () -> {
                    pending.remove(Transaction.of(mad));
                    file.deliver(header.set("status", Errno.ETIMEDOUT), mad.bytes(), Mad.HEADER.bytes());
                });
        KernelException.require(
                pending.putIfAbsent(Transaction.of(mad), waiting) == null, Errno.EINVAL, "the transaction is pending");
        waiting.start();
    }

    boolean takeResponse(Mad mad) {
        Retransmitter answered = pending.remove(Transaction.of(mad));
        if (answered != null) {
            answered.stop();
            file.deliver(id, mad);
        }
        return answered != null;
    }

    boolean takeRequest(Mad mad) {
        boolean claimed = mad.get(Mad.CLASS) == claim.managementClass
                && mad.get(Mad.CLASS_VERSION) == claim.classVersion
                && claim.methods.get(mad.get(Mad.METHOD));
        if (claimed) {
            file.deliver(id, mad);
        }
        return claimed;
    }

    void close() {
        pending.values().forEach(Retransmitter::stop);
        port.unregister(tag);
    }
}
