package muslin.mad;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import muslin.engine.Engine;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.ib.Rmpp;
import org.jspecify.annotations.Nullable;

/**
 * One agent's transactions, as Linux's MAD layer conducts them. A message is a {@link Mad} of any length: one set of
 * headers, and then all the data.
 */
public final class Messenger {
    public static final int MAX_MESSAGE_BYTES = 128 << 20;

    /** Counts sends and half-received messages together. */
    private static final int MAX_TRANSFERS = 1 << 16;

    /** Requests are told apart by their ids alone, since a directed route's answer may come from any LID. */
    record Key(long transaction, int managementClass, boolean response, int peerLid) {
        static Key of(Mad mad, boolean response, int peerLid) {
            return new Key(Mad.TRANSACTION.get(mad.bytes(), 0), mad.get(Mad.CLASS), response, peerLid);
        }

        static Key ofSend(Mad mad, boolean response) {
            return of(mad, response, response ? mad.route().dlid() : 0);
        }

        // The generated methods are slow until they are compiled, and a tool's whole run may be over by then.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key
                    && transaction == key.transaction
                    && managementClass == key.managementClass
                    && response == key.response
                    && peerLid == key.peerLid;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(transaction) + 8191 * peerLid;
        }
    }

    final Engine engine;
    final MadPort mads;
    final Map<Key, Outgoing> sends = new LinkedHashMap<>();
    final Map<Key, Incoming> arrivals = new LinkedHashMap<>();
    private final boolean runsRmpp;
    private final Consumer<Mad> receiver;

    /** The receiver gets whole requests, and the answers that were waited for. Without RMPP it gets the segments. */
    public Messenger(Engine engine, MadPort mads, boolean runsRmpp, Consumer<Mad> receiver) {
        this.engine = engine;
        this.mads = mads;
        this.runsRmpp = runsRmpp;
        this.receiver = receiver;
    }

    /** Whether the message would go in segments, and so may have any length. */
    public boolean segments(Mad message) {
        return runsRmpp && Rmpp.isActive(message);
    }

    /** Whether a send with this transaction id is under way. A program that runs RMPP itself may repeat an id. */
    public boolean isSending(Mad message) {
        return (runsRmpp || !Rmpp.isActive(message)) && sends.containsKey(Key.ofSend(message, message.isResponse()));
    }

    /** Whether the response to this request is on its way. */
    public boolean isAnswering(Mad request) {
        return sends.containsKey(Key.ofSend(request, true));
    }

    public long bytesUnderWay() {
        return sends.values().stream().mapToLong(Outgoing::bytes).sum();
    }

    public boolean isFull() {
        return sends.size() + arrivals.size() >= MAX_TRANSFERS;
    }

    /** Takes over the message. With a time-out of zero no answer is expected, though segments still await their ACKs. */
    public void send(Mad message, long timeoutPs, long retries, Runnable onTimeout) {
        boolean segmented = segments(message);
        if (!segmented && timeoutPs == 0) {
            mads.send(message);
            return;
        }
        var send = new Outgoing(this, message, segmented, timeoutPs, retries, onTimeout);
        Outgoing superseded = sends.get(send.key);
        if (superseded != null) {
            superseded.end();
        }
        sends.put(send.key, send);
        send.transmit();
    }

    /** False if nobody was waiting for the MAD. */
    public boolean take(Mad mad) {
        if (!segments(mad)) {
            return deliver(mad);
        }
        int type = mad.get(Rmpp.TYPE);
        int status = mad.get(Rmpp.STATUS);
        Outgoing send = type == Rmpp.DATA ? null : sends.get(Key.ofSend(mad, !mad.isResponse()));
        int fault = mad.get(Rmpp.VERSION) != Rmpp.ONLY_VERSION
                ? Rmpp.UNSUPPORTED_VERSION
                : switch (type) {
                    case Rmpp.DATA -> status != 0 ? Rmpp.BAD_STATUS : takeSegment(mad);
                    case Rmpp.ACK -> status != 0 ? Rmpp.BAD_STATUS : send == null ? 0 : send.takeAck(mad);
                    case Rmpp.STOP -> status == Rmpp.RESOURCES_EXHAUSTED ? 0 : Rmpp.BAD_STATUS;
                    case Rmpp.ABORT -> status >= Rmpp.TOOK_TOO_LONG && status <= Rmpp.UNSPECIFIED ? 0 : Rmpp.BAD_STATUS;
                    default -> Rmpp.BAD_TYPE;
                };
        if (send != null && (fault != 0 || type != Rmpp.ACK)) {
            send.abort();
        }
        if (fault != 0) {
            reply(mad, Rmpp.ABORT, fault, 0, 0);
        }
        return true;
    }

    /** Returns the status to abort with, or 0. */
    private int takeSegment(Mad segment) {
        boolean first = segment.get(Rmpp.SEGMENT) == 1;
        if (first != (segment.get(Rmpp.FIRST) != 0)) {
            return Rmpp.BAD_SEGMENT;
        }
        Key key = Key.of(segment, segment.isResponse(), segment.route().dlid());
        if (first && !isFull()) {
            arrivals.computeIfAbsent(key, _ -> new Incoming(this, key, segment));
        }
        Incoming arrival = arrivals.get(key);
        if (arrival != null) {
            arrival.take(segment);
        }
        return 0;
    }

    boolean deliver(Mad message) {
        if (message.isResponse()) {
            Outgoing request = sends.get(Key.ofSend(message, false));
            if (request != null) {
                request.end();
            } else if (runsRmpp || !Rmpp.isActive(message)) {
                return false;
            }
        }
        receiver.accept(message);
        return true;
    }

    /** Sends an ACK, STOP or ABORT, which goes against the direction of what it answers. */
    void reply(Mad to, int type, int status, int segment, int window) {
        byte[] bytes = new byte[Mad.BYTES];
        System.arraycopy(to.bytes(), 0, bytes, 0, Rmpp.dataAt(to.get(Mad.CLASS)));
        Mad.RESPONSE.set(bytes, 0, to.get(Mad.RESPONSE) == 0);
        Rmpp.VERSION.set(bytes, 0, Rmpp.ONLY_VERSION);
        Rmpp.TYPE.set(bytes, 0, type);
        Rmpp.FIRST.set(bytes, 0, false);
        Rmpp.LAST.set(bytes, 0, false);
        Rmpp.STATUS.set(bytes, 0, status);
        Rmpp.SEGMENT.set(bytes, 0, segment);
        Rmpp.LENGTH_OR_WINDOW.set(bytes, 0, window);
        mads.send(to.with(bytes));
    }

    /** Drops everything that is under way, and tells nobody. */
    public void close() {
        List.copyOf(sends.values()).forEach(Outgoing::end);
        List.copyOf(arrivals.values()).forEach(Incoming::end);
    }
}
