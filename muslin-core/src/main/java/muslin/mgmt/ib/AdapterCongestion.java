package muslin.mgmt.ib;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import muslin.adapter.AdapterPort;
import muslin.adapter.Throttle;
import muslin.mgmt.ThrottleSetting;
import muslin.wire.Mad;
import muslin.wire.ib.Congestion;
import org.jspecify.annotations.Nullable;

/** An adapter port's congestion attributes, as views of its {@link Throttle}. */
final class AdapterCongestion {
    private static final int AT = Agent.AT;
    private static final int LOG_OF_ADAPTER = 2;

    private static final ThrottleSetting SETTING = new ThrottleSetting(
            Congestion.ADAPTER_SETTING,
            Congestion.LEVEL_MAP,
            Congestion.BY_LEVEL,
            Congestion.LEVEL,
            Congestion.TIMER,
            Congestion.INCREASE,
            Congestion.LOG_THRESHOLD,
            Congestion.MINIMUM);

    private AdapterCongestion() {}

    /** Applies what is asked, if anything, fills in the blank reply and returns its status. */
    static int answer(AdapterPort port, int id, int block, byte[] reply, byte @Nullable [] asked, long nowPs) {
        return switch (id) {
            case Congestion.LOG_ID -> log(port, reply, nowPs);
            case Congestion.ADAPTER_SETTING_ID -> setting(port.throttle(), reply, asked);
            case Congestion.TABLE_ID -> table(port.throttle(), block, reply, asked);
            default -> Mad.UNSUPPORTED_ATTRIBUTE;
        };
    }

    private static int log(AdapterPort port, byte[] reply, long nowPs) {
        Throttle.Log log = port.throttle().readLog();
        int at = Congestion.LOG_AT;
        Congestion.LOG_TYPE.set(reply, at, LOG_OF_ADAPTER);
        Congestion.LOG_COUNT.write(reply, at, Congestion.LOG_COUNT.saturate(log.count()));
        Congestion.LOG_LEVELS.set(reply, at, log.levels());
        Congestion.ADAPTER_LOG_TIME.set(reply, at, Throttle.ticks(nowPs));
        at += Congestion.ADAPTER_LOG.bytes();
        List<Throttle.Event> events = log.events();
        for (Throttle.Event event :
                events.subList(Math.max(0, events.size() - Congestion.ADAPTER_EVENTS), events.size())) {
            Congestion.EVENT_QPN.set(reply, at, event.qpn());
            Congestion.EVENT_SL.set(reply, at, event.sl());
            Congestion.EVENT_SERVICE.set(reply, at, event.service().code());
            Congestion.EVENT_PEER_QPN.set(reply, at, event.peerQpn());
            Congestion.EVENT_LID.set(reply, at, port.address().lid());
            Congestion.EVENT_PEER_LID.set(reply, at, event.peerLid());
            Congestion.EVENT_TIME.set(reply, at, Throttle.ticks(event.timePs()));
            at += Congestion.ADAPTER_EVENT.bytes();
        }
        return Mad.OK;
    }

    private static int setting(Throttle throttle, byte[] reply, byte @Nullable [] asked) {
        SETTING.answer(throttle, reply, asked, AT);
        return Mad.OK;
    }

    private static int table(Throttle throttle, int block, byte[] reply, byte @Nullable [] asked) {
        if (block < 0 || block >= Throttle.BLOCKS) {
            return Mad.INVALID_VALUE;
        }
        int first = block * Throttle.BLOCK_ENTRIES;
        int at = AT + Congestion.TABLE.bytes();
        boolean valid = asked == null
                || throttle.setTable(
                        first,
                        IntStream.range(0, Throttle.BLOCK_ENTRIES)
                                .map(i -> ByteBuffer.wrap(asked).getChar(at + 2 * i))
                                .toArray(),
                        Congestion.LIMIT.get(asked, AT));
        Congestion.LIMIT.set(reply, AT, throttle.limit());
        for (int i = 0; i < Throttle.BLOCK_ENTRIES; i++) {
            ByteBuffer.wrap(reply).putChar(at + 2 * i, (char) throttle.entry(first + i));
        }
        return Agent.status(valid);
    }
}
