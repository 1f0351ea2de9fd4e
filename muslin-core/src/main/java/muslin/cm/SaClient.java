package muslin.cm;

import java.util.HashMap;
import java.util.Map;
import muslin.abi.Errno;
import muslin.engine.Engine;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Pkey;
import muslin.wire.PortAddress;
import muslin.wire.Route;
import muslin.wire.ib.Gid;
import muslin.wire.ib.PathRecord;
import muslin.wire.ib.Sa;

/** Puts one port's questions to the subnet administrator. */
public final class SaClient implements MadPort.Listener {
    /** Hears how a query ended, unless it was cancelled. */
    public interface Answer<T> {
        void received(T value);

        void failed(int errno);
    }

    /** A query that may still await its answer. */
    public interface Query {
        void cancel();
    }

    private record Pending(Retransmitter sender, Answer<byte[]> answer) {}

    private static final int RETRIES = 3;

    /** However little patience the asker has, the query gets time to cross a busy fabric. */
    private static final long SHORTEST_TRY_PS = 10 * Engine.MILLISECOND;

    final PortAddress address;
    private final Engine engine;
    private final MadPort mads;
    private final Map<Long, Pending> pending = new HashMap<>();

    /** The upper half of a transaction id stays zero, which no umad agent's does. */
    private int lastTransaction;

    public SaClient(Engine engine, MadPort mads, PortAddress address) {
        this.engine = engine;
        this.mads = mads;
        this.address = address;
        mads.listen(this);
    }

    /** The time-out is for all tries together. */
    public Query findPath(Gid destination, long serviceId, int qosClass, long timeoutPs, Answer<Path> answer) {
        byte[] bytes = request(
                Mad.GET,
                PathRecord.ID,
                PathRecord.WITH_SERVICE_ID
                        | PathRecord.WITH_DGID
                        | PathRecord.WITH_SGID
                        | PathRecord.WITH_REVERSIBLE
                        | PathRecord.WITH_PATHS
                        | PathRecord.WITH_PKEY
                        | PathRecord.WITH_QOS_CLASS);
        PathRecord.SERVICE_ID.set(bytes, Sa.AT, serviceId);
        PathRecord.DGID.set(bytes, Sa.AT, destination);
        PathRecord.SGID.set(bytes, Sa.AT, Gid.of(address));
        PathRecord.REVERSIBLE.set(bytes, Sa.AT, true);
        PathRecord.PATHS.set(bytes, Sa.AT, 1);
        PathRecord.PKEY.set(bytes, Sa.AT, address.pkey(0));
        PathRecord.QOS_CLASS.set(bytes, Sa.AT, qosClass);
        return ask(bytes, timeoutPs, new Answer<>() {
            @Override
            public void received(byte[] reply) {
                answer.received(Path.ofPathRecord(reply, Sa.AT));
            }

            @Override
            public void failed(int errno) {
                answer.failed(errno);
            }
        });
    }

    byte[] request(int method, int attribute, long components) {
        byte[] bytes = Mad.request(Sa.CLASS, Sa.VERSION, method, attribute, Integer.toUnsignedLong(++lastTransaction));
        Sa.COMPONENTS.set(bytes, 0, components);
        return bytes;
    }

    Query ask(byte[] request, long timeoutPs, Answer<byte[]> answer) {
        long transaction = Mad.TRANSACTION.get(request, 0);
        Route route = Route.local(address.port(), address.smLid(), address.smSl());
        // The SA is in the default partition, wherever the manager has put its key.
        Mad mad = Mad.general(request, route, Math.max(0, address.pkeyIndexOf(Pkey.DEFAULT)));
        long tryPs = Math.max(SHORTEST_TRY_PS, timeoutPs / (RETRIES + 1));
        var sender = new Retransmitter(engine, mads, mad, tryPs, RETRIES, () -> {
            pending.remove(transaction);
            answer.failed(Errno.ETIMEDOUT);
        });
        pending.put(transaction, new Pending(sender, answer));
        sender.start();
        return () -> {
            pending.remove(transaction);
            sender.stop();
        };
    }

    @Override
    public boolean take(Mad mad) {
        Pending query = mad.get(Mad.CLASS) == Sa.CLASS && mad.isResponse() && !mad.isOmniPath()
                ? pending.remove(Mad.TRANSACTION.get(mad.bytes(), 0))
                : null;
        if (query == null) {
            return false;
        }
        query.sender.stop();
        if (mad.get(Mad.STATUS) == Mad.OK) {
            query.answer.received(mad.bytes());
        } else {
            query.answer.failed(Errno.EINVAL);
        }
        return true;
    }
}
