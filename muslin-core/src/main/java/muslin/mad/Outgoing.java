package muslin.mad;

import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.wire.Mad;
import muslin.wire.ib.Rmpp;

/** A message that waits for its ACKs, or for its answer, and is sent again when they do not come. */
final class Outgoing {
    private static final long LONGEST_ACK_WAIT_PS = 2 * Engine.SECOND;

    final Messenger.Key key;
    private final Messenger messenger;
    private final Mad message;
    private final long timeoutPs;
    private final long retries;
    private final Runnable onTimeout;
    private final Timer timer;
    private final int dataAt;

    /** Zero for a plain MAD. */
    private final int segments;

    private long retriesLeft;
    private int sent;
    private int acknowledged;
    private int window = 1;

    Outgoing(Messenger messenger, Mad message, boolean segmented, long timeoutPs, long retries, Runnable onTimeout) {
        this.messenger = messenger;
        this.message = message;
        this.timeoutPs = timeoutPs;
        this.retries = retries;
        this.onTimeout = onTimeout;
        retriesLeft = retries;
        key = Messenger.Key.ofSend(message, message.isResponse());
        timer = new Timer(messenger.engine, this::expire);
        dataAt = Rmpp.dataAt(message.get(Mad.CLASS));
        segments =
                segmented ? Math.max(1, Math.ceilDiv(message.bytes().length - dataAt, message.capacity() - dataAt)) : 0;
    }

    int bytes() {
        return message.bytes().length;
    }

    /** Sends what the window allows, and starts to wait. */
    void transmit() {
        boolean awaitsAck = acknowledged < segments;
        timer.start(awaitsAck && (timeoutPs == 0 || timeoutPs > LONGEST_ACK_WAIT_PS) ? LONGEST_ACK_WAIT_PS : timeoutPs);
        if (segments == 0) {
            messenger.mads.send(message.with(message.bytes().clone()));
        }
        while (sent < Math.min(window, segments)) {
            messenger.mads.send(segment(++sent));
        }
    }

    private Mad segment(int number) {
        byte[] whole = message.bytes();
        int room = message.capacity() - dataAt;
        int from = dataAt + (number - 1) * room;
        int padding = dataAt + segments * room - whole.length;
        byte[] bytes = new byte[message.capacity()];
        System.arraycopy(whole, 0, bytes, 0, dataAt);
        System.arraycopy(whole, from, bytes, dataAt, Math.min(room, whole.length - from));
        Rmpp.VERSION.set(bytes, 0, Rmpp.ONLY_VERSION);
        Rmpp.TYPE.set(bytes, 0, Rmpp.DATA);
        Rmpp.RESPONSE_TIME.set(bytes, 0, 0);
        Rmpp.STATUS.set(bytes, 0, 0);
        Rmpp.FIRST.set(bytes, 0, number == 1);
        Rmpp.LAST.set(bytes, 0, number == segments);
        Rmpp.SEGMENT.set(bytes, 0, number);
        int counted = number == 1 ? segments : 1;
        Rmpp.LENGTH_OR_WINDOW.set(
                bytes, 0, number == 1 || number == segments ? counted * Rmpp.payloadBytes(message) - padding : 0);
        return message.with(bytes);
    }

    /** Returns the status to abort with, or 0. */
    int takeAck(Mad ack) {
        long segment = Rmpp.SEGMENT.read(ack.bytes(), 0);
        long newWindow = Rmpp.LENGTH_OR_WINDOW.read(ack.bytes(), 0);
        if (newWindow < segment) {
            return Rmpp.WINDOW_TOO_SMALL;
        } else if (segments == 0) {
            return 0;
        } else if (segment > Math.min(segments, window)) {
            return Rmpp.SEGMENT_TOO_BIG;
        } else if (newWindow < window || segment < acknowledged) {
            return 0;
        }
        boolean progress = segment > acknowledged;
        retriesLeft = progress ? retries : retriesLeft;
        acknowledged = (int) segment;
        sent = Math.max(sent, acknowledged);
        window = (int) Math.min(newWindow, segments);
        if (acknowledged == segments && timeoutPs == 0) {
            end();
            return 0;
        }
        if (acknowledged == segments) {
            // The transfer turns round: this opens the window of the answer.
            messenger.reply(ack, Rmpp.ACK, 0, 0, 1);
        }
        if (progress || sent < window) {
            transmit();
        }
        return 0;
    }

    private void expire() {
        if (retriesLeft-- > 0) {
            sent = acknowledged;
            transmit();
        } else {
            end();
            onTimeout.run();
        }
    }

    /** The peer wants no more. Once it has everything, only the wait for its answer is left, and that goes on. */
    void abort() {
        if (acknowledged < segments) {
            end();
        }
    }

    void end() {
        timer.cancel();
        messenger.sends.remove(key);
    }
}
