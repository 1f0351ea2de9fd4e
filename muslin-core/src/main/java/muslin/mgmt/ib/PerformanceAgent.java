package muslin.mgmt.ib;

import java.util.Arrays;
import java.util.List;
import muslin.engine.Engine;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.ib.ClassPortInfo;
import muslin.wire.ib.PortCounters;
import muslin.wire.ib.PortSamples;
import org.jspecify.annotations.Nullable;

/** The performance management agent. The basic and the extended attribute show, and clear, the same counters. */
public final class PerformanceAgent extends Agent {
    private static final int HAS_ALL_PORT_SELECT = 1 << 8;
    private static final int HAS_EXTENDED_WIDTH = 1 << 9;
    private static final int HAS_XMIT_WAIT = 1 << 12;
    private static final int HAS_EXTENDED_ERRORS = 1 << 1;
    private static final int ALL_PORTS = 0xFF;

    private final Engine engine;
    private @Nullable Sampler sampler;

    public PerformanceAgent(Engine engine, Node node, MadPort mads) {
        super(node, mads);
        this.engine = engine;
    }

    @Override
    boolean serves(Mad request) {
        return request.get(Mad.CLASS) == Mad.CLASS_PERFORMANCE;
    }

    @Override
    int answer(Mad request) {
        byte[] bytes = request.bytes();
        boolean set = isSet(request);
        int selected = PortCounters.PORT_SELECT.get(bytes, AT);
        Port port = port(selected, request.route().port());
        return switch (request.get(Mad.ATTRIBUTE)) {
            case ClassPortInfo.ID -> set ? Mad.UNSUPPORTED_ATTRIBUTE : classPortInfo(bytes);
            case PortSamples.CONTROL_ID ->
                port == null ? Mad.INVALID_VALUE : sampler().control(bytes, port, set);
            case PortSamples.RESULT_ID ->
                set ? Mad.UNSUPPORTED_ATTRIBUTE : sampler().result(bytes);
            default -> {
                CounterAttribute attribute = CounterAttribute.withId(request.get(Mad.ATTRIBUTE));
                if (attribute == null) {
                    yield Mad.UNSUPPORTED_ATTRIBUTE;
                }
                if (port == null && selected != ALL_PORTS) {
                    yield Mad.INVALID_VALUE;
                }
                attribute.answer(bytes, port == null ? node.ports() : List.of(port), set);
                yield Mad.OK;
            }
        };
    }

    private Sampler sampler() {
        if (sampler == null) {
            sampler = new Sampler(engine);
        }
        return sampler;
    }

    private static int classPortInfo(byte[] bytes) {
        Arrays.fill(bytes, AT, Mad.BYTES, (byte) 0);
        ClassPortInfo.BASE_VERSION.set(bytes, AT, 1);
        ClassPortInfo.CLASS_VERSION.set(bytes, AT, 1);
        ClassPortInfo.CAPABILITIES.set(bytes, AT, HAS_ALL_PORT_SELECT | HAS_EXTENDED_WIDTH | HAS_XMIT_WAIT);
        ClassPortInfo.CAPABILITIES_2.set(bytes, AT, HAS_EXTENDED_ERRORS);
        ClassPortInfo.RESPONSE_TIME.set(bytes, AT, PortView.TIMEOUT_CODE);
        return Mad.OK;
    }
}
