package muslin.mgmt.opa;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.mgmt.MarkerViews;
import muslin.mgmt.ib.PortView;
import muslin.wire.Mad;
import muslin.wire.ib.ClassPortInfo;
import muslin.wire.opa.OpaPma;

/** What the performance management agent answers. */
final class PerformanceAttributes {
    /** The size of a port's record, and what each lane adds to it. */
    private record Size(int port, int lane) {
        static final Size STATUS = new Size(216, 112);
        static final Size DATA = new Size(136, 104);
        static final Size ERRORS = new Size(96, 8);

        int with(int lanes) {
            return port + Integer.bitCount(lanes) * lane;
        }
    }

    private static final int BEST_QUALITY = 5;
    private static final int INTEGRITY_SHIFT = 8;
    private static final int RECOVERY_SHIFT = 2;

    private PerformanceAttributes() {}

    static int answer(Exchange exchange) {
        if (exchange.attribute == OpaPma.ERROR_INFO) {
            return forPorts(
                    exchange,
                    ErrorRecords.BYTES,
                    (port, record) -> ErrorRecords.answer(port, exchange.set ? selection(exchange) : 0, record));
        }
        if (exchange.set) {
            return exchange.attribute == OpaPma.CLEAR_PORT_STATUS ? clear(exchange) : Mad.UNSUPPORTED_ATTRIBUTE;
        }
        return switch (exchange.attribute) {
            case ClassPortInfo.ID -> classPortInfo(exchange);
            case OpaPma.PORT_STATUS -> portStatus(exchange);
            case OpaPma.DATA_COUNTERS ->
                forLanes(exchange, Size.DATA, (port, record) -> putData(exchange, port, record));
            case OpaPma.ERROR_COUNTERS ->
                forLanes(exchange, Size.ERRORS, (port, record) -> putErrors(exchange, port, record));
            default -> Mad.UNSUPPORTED_ATTRIBUTE;
        };
    }

    private static int classPortInfo(Exchange exchange) {
        ClassPortInfo.BASE_VERSION.set(exchange.reply, 0, Mad.OMNI_PATH_VERSION);
        ClassPortInfo.CLASS_VERSION.set(exchange.reply, 0, Mad.OMNI_PATH_VERSION);
        ClassPortInfo.RESPONSE_TIME.set(exchange.reply, 0, PortView.TIMEOUT_CODE);
        return Exchange.status(exchange.modifier == 0 && exchange.answersWith(OpaPma.CLASS_PORT_INFO_BYTES));
    }

    private static int selection(Exchange exchange) {
        return OpaPma.SELECTION.get(exchange.asked, 0);
    }

    private static List<Integer> lanes(int mask) {
        return OpaPortView.LANES.stream().filter(vl -> (mask >> vl & 1) != 0).toList();
    }

    private static int quality(Port port) {
        return port.state() == PortState.DOWN ? 0 : BEST_QUALITY;
    }

    private static int portStatus(Exchange exchange) {
        int mask = OpaPma.STATUS_LANES.get(exchange.asked, 0);
        int number = OpaPma.STATUS_PORT.get(exchange.asked, 0);
        if (Size.STATUS.with(mask) > exchange.room) {
            return OpaPma.TOO_LARGE;
        }
        Port port = exchange.port(number);
        if (port == null
                || (number != 0 && number != port.number())
                || exchange.count() != 1
                || (mask & ~OpaPma.LEGAL_LANES) != 0) {
            return Mad.INVALID_VALUE;
        }
        OpaPma.STATUS_PORT.set(exchange.reply, 0, port.number());
        OpaPma.STATUS_LANES.set(exchange.reply, 0, mask);
        ByteBuffer record = ByteBuffer.wrap(exchange.reply).position(OpaPma.STATUS_REQUEST.bytes());
        OpaCounter.ALL.forEach(counter -> counter.put(port, record));
        record.put((byte) quality(port)).position(Size.STATUS.port);
        for (int vl : lanes(mask)) {
            OpaCounter.LANE_DATA.forEach(counter -> counter.putLane(port, vl, record));
            OpaCounter.XMIT_DISCARDS.putLane(port, vl, record);
        }
        return Exchange.status(exchange.answersWith(Size.STATUS.with(mask)));
    }

    /** Its modifier counts one request, for however many ports. */
    private static int clear(Exchange exchange) {
        List<Port> ports = selectedPorts(exchange);
        if (ports.isEmpty() || exchange.count() != 1) {
            return Mad.INVALID_VALUE;
        }
        for (OpaCounter counter : OpaCounter.ALL) {
            if (counter.isIn(selection(exchange))) {
                ports.forEach(counter::clear);
            }
        }
        return Exchange.status(echoes(exchange, 0));
    }

    private static void putData(Exchange exchange, Port port, ByteBuffer record) {
        record.putInt(Integer.BYTES, quality(port));
        OpaCounter.DATA.forEach(counter -> counter.put(port, record));
        record.putLong(errorSummary(exchange, port));
        for (int vl : lanes(selection(exchange))) {
            OpaCounter.LANE_DATA.forEach(counter -> counter.putLane(port, vl, record));
        }
    }

    private static long errorSummary(Exchange exchange, Port port) {
        long sum = 0;
        for (OpaCounter counter : OpaCounter.ERRORS) {
            long count = counter.read(port);
            long part = switch (counter) {
                case RELAY_ERRORS -> 0;
                case INTEGRITY_ERRORS ->
                    coarse(count, OpaPma.INTEGRITY_RESOLUTION.get(exchange.asked, 0), INTEGRITY_SHIFT);
                case RECOVERIES -> coarse(count, OpaPma.RECOVERY_RESOLUTION.get(exchange.asked, 0), RECOVERY_SHIFT);
                default -> count;
            };
            sum = Long.compareUnsigned(sum + part, sum) < 0 ? -1 : sum + part;
        }
        return sum;
    }

    private static long coarse(long count, int resolution, int shift) {
        return resolution == 0 ? count : count >>> (resolution + shift);
    }

    private static void putErrors(Exchange exchange, Port port, ByteBuffer record) {
        OpaCounter.ERRORS.forEach(counter -> counter.put(port, record));
        record.position(Size.ERRORS.port);
        lanes(selection(exchange)).forEach(vl -> OpaCounter.XMIT_DISCARDS.putLane(port, vl, record));
    }

    private static int forLanes(Exchange exchange, Size size, BiConsumer<Port, ByteBuffer> writer) {
        int mask = selection(exchange);
        return (mask & ~OpaPma.LEGAL_LANES) != 0 ? Mad.INVALID_VALUE : forPorts(exchange, size.with(mask), writer);
    }

    /** Each record starts with eight bytes, of which the first is the port's number. The writer goes on from there. */
    private static int forPorts(Exchange exchange, int bytes, BiConsumer<Port, ByteBuffer> writer) {
        List<Port> ports = selectedPorts(exchange);
        if (ports.isEmpty() || ports.size() != exchange.count() || !echoes(exchange, ports.size() * bytes)) {
            return Mad.INVALID_VALUE;
        }
        int at = OpaPma.REQUEST.bytes();
        for (Port port : ports) {
            writer.accept(
                    port,
                    ByteBuffer.wrap(exchange.reply)
                            .slice(at, bytes)
                            .put((byte) port.number())
                            .position(Long.BYTES));
            at += bytes;
        }
        return Mad.OK;
    }

    private static boolean echoes(Exchange exchange, int recordBytes) {
        System.arraycopy(exchange.asked, 0, exchange.reply, 0, OpaPma.REQUEST.bytes());
        return exchange.answersWith(OpaPma.REQUEST.bytes() + recordBytes);
    }

    /** None if the mask has a port that this agent does not answer for. */
    private static List<Port> selectedPorts(Exchange exchange) {
        var ports = new ArrayList<Port>();
        for (int number : MarkerViews.mask(exchange.asked, 0).stream().toArray()) {
            Port port = exchange.port(number);
            if (port == null || port.number() != number) {
                return List.of();
            }
            ports.add(port);
        }
        return ports;
    }
}
