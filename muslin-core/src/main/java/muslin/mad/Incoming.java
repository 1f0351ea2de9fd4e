package muslin.mad;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.wire.Mad;
import muslin.wire.ib.Rmpp;
import org.jspecify.annotations.Nullable;

/** Puts a message together from its segments. When it is whole, this stays a while to repeat a lost last ACK. */
final class Incoming {
    /** The window and both times are Linux's. */
    private static final int WINDOW = 64;

    private static final long LONGEST_TRANSFER_PS = 40 * Engine.SECOND;
    private static final long LINGER_PS = 10 * Engine.SECOND;

    private final Messenger messenger;
    private final Messenger.Key key;
    private final Mad first;
    private final int dataAt;
    private final Timer timer;
    private final Map<Integer, Mad> early = new HashMap<>();

    /** Null once the message is whole. */
    private @Nullable ByteArrayOutputStream message = new ByteArrayOutputStream(Mad.BYTES);

    private int received;
    private int acknowledged;
    private int window = 1;

    Incoming(Messenger messenger, Messenger.Key key, Mad first) {
        this.messenger = messenger;
        this.key = key;
        this.first = first;
        dataAt = Rmpp.dataAt(first.get(Mad.CLASS));
        timer = new Timer(messenger.engine, this::expire);
        timer.start(LONGEST_TRANSFER_PS);
    }

    void take(Mad segment) {
        long number = Rmpp.SEGMENT.read(segment.bytes(), 0);
        if (number > window) {
            return;
        }
        if (number <= acknowledged || message == null) {
            acknowledge(segment);
        } else if (number > received) {
            early.put((int) number, segment);
            collect(message);
        }
    }

    private void collect(ByteArrayOutputStream whole) {
        for (Mad next = early.remove(received + 1); next != null; next = early.remove(received + 1)) {
            boolean last = next.get(Rmpp.LAST) != 0;
            long counted = Rmpp.LENGTH_OR_WINDOW.read(next.bytes(), 0);
            int end =
                    last && counted <= Rmpp.payloadBytes(next) ? Rmpp.HEADER.bytes() + (int) counted : next.capacity();
            int from = received++ == 0 ? 0 : dataAt;
            whole.write(Arrays.copyOf(next.bytes(), next.capacity()), from, Math.max(end, dataAt) - from);
            if (whole.size() > Messenger.MAX_MESSAGE_BYTES) {
                end();
                messenger.reply(next, Rmpp.STOP, Rmpp.RESOURCES_EXHAUSTED, 0, 0);
                return;
            } else if (last) {
                message = null;
                early.clear();
                timer.start(LINGER_PS);
                acknowledge(next);
                messenger.deliver(first.with(whole.toByteArray()));
            } else if (received == window) {
                window += WINDOW;
                acknowledge(next);
            }
        }
    }

    private void acknowledge(Mad segment) {
        acknowledged = received;
        messenger.reply(segment, Rmpp.ACK, 0, received, window);
    }

    private void expire() {
        end();
        if (message != null) {
            messenger.reply(first, Rmpp.ABORT, Rmpp.TOOK_TOO_LONG, 0, 0);
        }
    }

    void end() {
        timer.cancel();
        messenger.arrivals.remove(key);
    }
}
