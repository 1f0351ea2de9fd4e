package muslin.mgmt.ib;

import java.util.Arrays;
import muslin.adapter.AdapterPort;
import muslin.adapter.Throttle;
import muslin.engine.Engine;
import muslin.fabric.EndPort;
import muslin.fabric.ManagementKey;
import muslin.fabric.Node;
import muslin.fabric.Switch;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.ib.ClassPortInfo;
import muslin.wire.ib.Congestion;
import org.jspecify.annotations.Nullable;

/** The congestion management agent of one end port. Its CC_Key works as an M_Key does. */
final class CongestionAgent extends Agent {
    private static final int KEY_HIDES_ALL = 2;

    private final Engine engine;
    private final EndPort port;
    private @Nullable ManagementKey key;

    CongestionAgent(Engine engine, Node node, EndPort port, MadPort mads) {
        super(node, mads);
        this.engine = engine;
        this.port = port;
    }

    @Override
    boolean serves(Mad request) {
        return request.get(Mad.CLASS) == Congestion.CLASS;
    }

    @Override
    int classVersion() {
        return Congestion.CLASS_VERSION;
    }

    @Override
    boolean admits(Mad request) {
        return key == null
                || key.admits(Congestion.OFFERED_KEY.get(request.bytes(), 0), !isSet(request), engine.elapsedNs());
    }

    @Override
    int answer(Mad request) {
        byte[] bytes = request.bytes();
        byte[] asked = isSet(request) ? bytes.clone() : null;
        int id = request.get(Mad.ATTRIBUTE);
        int block = request.get(Mad.MODIFIER);
        Arrays.fill(bytes, Congestion.LOG_AT, Mad.BYTES, (byte) 0);
        if (asked != null
                && (id == ClassPortInfo.ID
                        || id == Congestion.INFO_ID
                        || id == Congestion.LOG_ID
                        || id == Congestion.TIME_STAMP_ID)) {
            return Mad.UNSUPPORTED_ATTRIBUTE;
        }
        switch (id) {
            case ClassPortInfo.ID -> {
                ClassPortInfo.BASE_VERSION.set(bytes, AT, 1);
                ClassPortInfo.CLASS_VERSION.set(bytes, AT, Congestion.CLASS_VERSION);
                ClassPortInfo.RESPONSE_TIME.set(bytes, AT, PortView.TIMEOUT_CODE);
            }
            case Congestion.INFO_ID ->
                Congestion.TABLE_BLOCKS.set(bytes, AT, node instanceof Switch ? 0 : Throttle.BLOCKS);
            case Congestion.KEY_INFO_ID -> keyInfo(bytes, asked);
            case Congestion.TIME_STAMP_ID -> Congestion.TIME.set(bytes, AT, Throttle.ticks(engine.nowPs()));
            default -> {
                return node instanceof Switch relay
                        ? SwitchCongestion.answer(relay, id, block, bytes, asked, engine.nowPs())
                        : AdapterCongestion.answer((AdapterPort) port, id, block, bytes, asked, engine.nowPs());
            }
        }
        return Mad.OK;
    }

    private void keyInfo(byte[] bytes, byte @Nullable [] asked) {
        key = key != null ? key : new ManagementKey();
        if (asked != null) {
            key.set(
                    Congestion.KEY.get(asked, AT),
                    Congestion.KEY_PROTECTS.isSet(asked, AT) ? KEY_HIDES_ALL : 0,
                    Congestion.KEY_LEASE.get(asked, AT));
            if (!Congestion.KEY_VIOLATIONS.isSet(asked, AT)) {
                key.clearViolations();
            }
        }
        Congestion.KEY.set(bytes, AT, key.key());
        Congestion.KEY_PROTECTS.set(bytes, AT, key.protection() != 0);
        Congestion.KEY_LEASE.set(bytes, AT, key.leaseSeconds());
        Congestion.KEY_VIOLATIONS.set(bytes, AT, key.violations());
    }
}
