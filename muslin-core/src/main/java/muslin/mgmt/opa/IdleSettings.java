package muslin.mgmt.opa;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import muslin.bits.Field;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.mgmt.ib.PortView;
import muslin.wire.opa.OpaPortInfo;

/** The settings that a manager expects to read back, though nothing in the model depends on them. They start at 0. */
final class IdleSettings {
    private final Map<Field, int[]> byPortNumber = new HashMap<>(0);

    int get(Port port, Field setting) {
        int[] values = byPortNumber.get(setting);
        return values == null ? 0 : values[port.number()];
    }

    void put(Port port, Field setting, int value) {
        if (value != get(port, setting)) {
            byPortNumber
                    .computeIfAbsent(setting, _ -> new int[port.node().ports().size() + 1])[port.number()] = value;
        }
    }

    /** Those of a port's PortInfo. A switch's port is told the LIDs of the host that it faces. */
    static List<Field> inPortInfo(Port port) {
        var fields = new ArrayList<>(
                List.of(OpaPortInfo.FLOW_CONTROL_MASK, OpaPortInfo.OTHER_ERROR_ACTIONS, OpaPortInfo.VL15_CREDIT_RATE));
        if (port.node() instanceof Switch) {
            fields.add(OpaPortInfo.BOUNCES_ON_OVERRUN);
        }
        if (!PortView.isEndPort(port)) {
            fields.addAll(List.of(OpaPortInfo.LID, OpaPortInfo.LMC));
        }
        return fields;
    }
}
