package muslin.mgmt.opa;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import muslin.adapter.Throttle;
import muslin.fabric.Marker;
import muslin.fabric.Switch;
import muslin.mgmt.MarkerViews;
import muslin.mgmt.ThrottleSetting;
import muslin.wire.Mad;
import muslin.wire.ib.Congestion;
import muslin.wire.opa.OpaCongestion;

/** The congestion attributes, as views of a host's {@link Throttle} and a switch's {@link Marker}. */
final class CongestionViews {
    private static final int EVENTS_BYTES = OpaCongestion.LOG_EVENTS * OpaCongestion.HOST_EVENT.bytes();
    static final int HOST_LOG_BYTES = OpaCongestion.LOG.bytes() + Integer.BYTES + EVENTS_BYTES;
    static final int SWITCH_LOG_BYTES = OpaCongestion.LOG.bytes() + Congestion.MASK_BYTES + EVENTS_BYTES;

    private static final int LOG_OF_SWITCH = 1;
    private static final int LOG_OF_HOST = 2;

    private static final ThrottleSetting SETTING = new ThrottleSetting(
            OpaCongestion.HOST_SETTING,
            OpaCongestion.LEVEL_MAP,
            OpaCongestion.BY_LEVEL,
            OpaCongestion.LEVEL,
            OpaCongestion.TIMER,
            OpaCongestion.INCREASE,
            OpaCongestion.LOG_THRESHOLD,
            OpaCongestion.MINIMUM);

    private CongestionViews() {}

    static void info(Exchange exchange) {
        boolean inSwitch = exchange.node instanceof Switch;
        OpaCongestion.TABLE_BLOCKS.set(exchange.reply, 0, inSwitch ? 0 : Throttle.BLOCKS);
        OpaCongestion.LOG_LENGTH.set(exchange.reply, 0, inSwitch ? Marker.LOGGED_EVENTS : Throttle.LOGGED_EVENTS);
    }

    private static void startLog(byte[] reply, int type, long count, long nowPs) {
        OpaCongestion.LOG_TYPE.set(reply, 0, type);
        OpaCongestion.LOG_COUNT.write(reply, 0, OpaCongestion.LOG_COUNT.saturate(count));
        OpaCongestion.LOG_TIME.set(reply, 0, Throttle.ticks(nowPs));
    }

    static void log(byte[] reply, Marker.Log log, long nowPs) {
        startLog(reply, LOG_OF_SWITCH, log.count(), nowPs);
        MarkerViews.putMask(log.ports(), reply, OpaCongestion.LOG.bytes());
        int at = SWITCH_LOG_BYTES - EVENTS_BYTES;
        for (Marker.Event event : log.events()) {
            OpaCongestion.MARKED_SLID.set(reply, at, event.slid());
            OpaCongestion.MARKED_DLID.set(reply, at, event.dlid());
            OpaCongestion.MARKED_SC.set(reply, at, event.channel());
            OpaCongestion.MARKED_TIME.set(reply, at, Throttle.ticks(event.timePs()));
            at += OpaCongestion.SWITCH_EVENT.bytes();
        }
    }

    /** SL 0 is the lowest bit of the map's first byte. */
    static void log(byte[] reply, Throttle.Log log, long nowPs) {
        startLog(reply, LOG_OF_HOST, log.count(), nowPs);
        ByteBuffer.wrap(reply).order(ByteOrder.LITTLE_ENDIAN).putInt(OpaCongestion.LOG.bytes(), log.levels());
        int at = HOST_LOG_BYTES - EVENTS_BYTES;
        for (Throttle.Event event : log.events()) {
            OpaCongestion.EVENT_QPN.set(reply, at, event.qpn());
            OpaCongestion.EVENT_PEER_QPN_HIGH.set(reply, at, event.peerQpn() >> Short.SIZE);
            OpaCongestion.EVENT_PEER_QPN_LOW.set(reply, at, event.peerQpn());
            OpaCongestion.EVENT_SL.set(reply, at, event.sl());
            OpaCongestion.EVENT_SERVICE.set(reply, at, event.service().code());
            OpaCongestion.EVENT_PEER_LID.set(reply, at, event.peerLid());
            OpaCongestion.EVENT_TIME.set(reply, at, Throttle.ticks(event.timePs()));
            at += OpaCongestion.HOST_EVENT.bytes();
        }
    }

    static int portSettings(Exchange exchange, Switch relay) {
        int first = exchange.modifier & 0xFF;
        int bytes = Congestion.PORT_SETTING.bytes();
        if (exchange.count() == 0
                || exchange.port(first + exchange.count() - 1) == null
                || !exchange.holds(exchange.count() * bytes)) {
            return Mad.INVALID_VALUE;
        }
        boolean valid = true;
        for (int i = 0; i < exchange.count(); i++) {
            valid &= MarkerViews.portSetting(relay.marker(), first + i, exchange.reply, exchange.changes(), i * bytes);
        }
        return Exchange.status(valid);
    }

    static int setting(Exchange exchange, Throttle throttle) {
        if (!exchange.holds(SETTING.bytes())) {
            return Mad.INVALID_VALUE;
        }
        SETTING.answer(throttle, exchange.reply, exchange.changes(), 0);
        return Mad.OK;
    }

    /** The highest index in use comes first, and then the blocks. */
    static int table(Exchange exchange, Throttle throttle) {
        int block = exchange.modifier & 0xFF;
        int entries = exchange.count() * Throttle.BLOCK_ENTRIES;
        if (entries == 0
                || block + exchange.count() > Throttle.BLOCKS
                || !exchange.holds((1 + entries) * Character.BYTES)) {
            return Mad.INVALID_VALUE;
        }
        int first = block * Throttle.BLOCK_ENTRIES;
        CharBuffer asked = ByteBuffer.wrap(exchange.asked).asCharBuffer();
        boolean valid = !exchange.set
                || throttle.setTable(first, asked.slice(1, entries).chars().toArray(), asked.get(0));
        ByteBuffer reply = ByteBuffer.wrap(exchange.reply).putChar((char) throttle.limit());
        for (int i = 0; i < entries; i++) {
            reply.putChar((char) throttle.entry(first + i));
        }
        return Exchange.status(valid);
    }
}
