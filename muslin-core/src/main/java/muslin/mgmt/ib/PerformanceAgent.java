package muslin.mgmt.ib;

import java.util.Arrays;
import java.util.List;
import muslin.bits.Field;
import muslin.bits.Member;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.fabric.Switch;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.ib.ClassPortInfo;
import muslin.wire.ib.PortCounters;
import muslin.wire.ib.PortCountersExtended;

/** The performance management agent. The basic and the extended attribute show, and clear, the same counters. */
public final class PerformanceAgent extends Agent {
    private static final int HAS_ALL_PORT_SELECT = 1 << 8;
    private static final int HAS_EXTENDED_WIDTH = 1 << 9;
    private static final int ALL_PORTS = 0xFF;

    public PerformanceAgent(Node node, MadPort mads) {
        super(node, mads);
    }

    @Override
    boolean serves(Mad request) {
        return request.get(Mad.CLASS) == Mad.CLASS_PERFORMANCE;
    }

    @Override
    int answer(Mad request) {
        boolean get = request.get(Mad.METHOD) == Mad.GET;
        return switch (request.get(Mad.ATTRIBUTE)) {
            case ClassPortInfo.ID -> get ? classPortInfo(request.bytes()) : Mad.UNSUPPORTED_ATTRIBUTE;
            case PortCounters.ID -> counters(request, PortCounters.COUNTERS, get);
            case PortCountersExtended.ID -> counters(request, PortCountersExtended.COUNTERS, get);
            default -> Mad.UNSUPPORTED_ATTRIBUTE;
        };
    }

    private static int classPortInfo(byte[] bytes) {
        Arrays.fill(bytes, AT, Mad.BYTES, (byte) 0);
        ClassPortInfo.BASE_VERSION.set(bytes, AT, 1);
        ClassPortInfo.CLASS_VERSION.set(bytes, AT, 1);
        ClassPortInfo.CAPABILITIES.set(bytes, AT, HAS_ALL_PORT_SELECT | HAS_EXTENDED_WIDTH);
        ClassPortInfo.RESPONSE_TIME.set(bytes, AT, PortView.TIMEOUT_CODE);
        return Mad.OK;
    }

    private int counters(Mad request, List<Member> fields, boolean get) {
        byte[] bytes = request.bytes();
        int selected = PortCounters.PORT_SELECT.get(bytes, AT);
        int number =
                selected == 0 && !(node instanceof Switch) ? request.route().port() : selected;
        if (number != ALL_PORTS && !node.hasPort(number)) {
            return Mad.INVALID_VALUE;
        }
        List<Port> ports = number == ALL_PORTS ? node.ports() : List.of(node.port(number));
        int toClear = get ? 0 : PortCounters.COUNTER_SELECT.get(bytes, AT);
        Arrays.fill(bytes, AT + Integer.BYTES, Mad.BYTES, (byte) 0);
        for (int index = 0; index < fields.size(); index++) {
            Member field = fields.get(index);
            PortCounter counter = PortCounter.inAttribute(field.name());
            long sum = 0;
            for (Port port : ports) {
                if ((toClear >> index & 1) != 0) {
                    port.counters().clear(counter);
                }
                sum += port.counters().get(counter);
            }
            field.write(bytes, AT, field instanceof Field narrow ? narrow.saturate(sum) : sum);
        }
        return Mad.OK;
    }
}
