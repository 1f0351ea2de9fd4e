package muslin.cluster.files;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muslin.cluster.Topology;
import muslin.fabric.Node;
import muslin.text.Numbers;
import org.jspecify.annotations.Nullable;

/** The {@code name=value} lines of a net file, which apply to the nodes that follow them. */
final class NetSettings {
    static final Pattern LINE = Pattern.compile(
            "(vendid|devid|sysimgguid|(?:switch|h?ca|rt)guids?|width|speed|extspeed|module|pdebug)\\s*([=+])([^#(]*+)(?:\\(([^)]*)\\))?.*",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern ID_WITH_GUID = Pattern.compile("[SHRshr]-(\\p{XDigit}{16})");

    /** ibsim counts GUIDs up from a base. Files that give none get the same ones here, so that their users' lists hold. */
    private static final class Guids {
        long base;
        long next;

        Guids(long base) {
            this.base = base;
            next = base;
        }
    }

    /** What the names of the nodes that follow start with. */
    String module = "";

    Rates.Masks masks = Rates.Masks.NONE;

    private final Draft draft;
    private final Map<Topology.Kind, Guids> guids = Map.of(
            Topology.Kind.ADAPTER,
            new Guids(0x10_0000),
            Topology.Kind.SWITCH,
            new Guids(0x20_0000),
            Topology.Kind.ROUTER,
            new Guids(0x30_0000));
    private int deviceId = Node.DEVICE_ID;

    // These are for the next node alone.
    private int vendorId = Node.VENDOR_ID;
    private long systemGuid;
    private final Map<Topology.Kind, DraftNode.Claim> given = new EnumMap<>(Topology.Kind.class);
    private DraftNode.@Nullable Claim portZeroGuid;

    NetSettings(Draft draft) {
        this.draft = draft;
    }

    /** Takes a match of {@link #LINE}. */
    void set(Line line, Matcher setting) {
        String name = setting.group(1).toLowerCase(Locale.ROOT);
        String value = setting.group(3).strip();
        switch (name) {
            case "vendid" -> vendorId = (int) Numbers.whole(name, value, 0, 0xFF_FFFF);
            case "devid" -> deviceId = (int) Numbers.whole(name, value, 0, 0xFFFF);
            case "sysimgguid" ->
                systemGuid = value.replace("0", "").equalsIgnoreCase("x")
                        ? 0
                        : draft.guid(line, value).value();
            case "width", "speed", "extspeed" -> masks = masks.with(name, value);
            case "module" -> module = value.replace("\"", "");
            case "pdebug" -> {}
            default ->
                setGuid(
                        line,
                        name.startsWith("switch")
                                ? Topology.Kind.SWITCH
                                : name.startsWith("rt") ? Topology.Kind.ROUTER : Topology.Kind.ADAPTER,
                        setting);
        }
    }

    private void setGuid(Line line, Topology.Kind kind, Matcher setting) {
        Guids ofKind = requireNonNull(guids.get(kind));
        if (setting.group(2).equals("+")) {
            ofKind.next = ofKind.base + Numbers.whole("an offset", setting.group(3), 0, Long.MAX_VALUE);
            given.put(kind, new DraftNode.Claim(ofKind.next, line));
            return;
        }
        DraftNode.Claim claim = draft.guid(line, setting.group(3).strip());
        given.put(kind, claim);
        if (claim.value() != 0) {
            ofKind.base = claim.value();
            ofKind.next = claim.value();
        }
        if (kind == Topology.Kind.SWITCH && setting.group(4) != null) {
            portZeroGuid = draft.guid(line, setting.group(4));
        }
    }

    /** The node's id is given without its module. */
    void applyTo(DraftNode node, String id) {
        Guids ofKind = requireNonNull(guids.get(node.kind));
        DraftNode.Claim stated = given.remove(node.kind);
        Matcher withGuid = ID_WITH_GUID.matcher(id);
        // The copies of a module cannot all have the GUID in the id.
        long named = withGuid.matches() && module.isEmpty() ? Long.parseUnsignedLong(withGuid.group(1), 16) : 0;
        // Within a chassis, ibdiagnet states the GUID of the chassis.
        boolean statesChassis = stated != null
                && (stated.value() == systemGuid || (portZeroGuid != null && portZeroGuid.value() == named));
        if (named != 0 && named != -1 && (stated == null || stated.value() == 0 || statesChassis)) {
            node.guid = new DraftNode.Claim(named, node.line);
        } else {
            node.guid = stated != null ? stated : new DraftNode.Claim(ofKind.next, node.line);
        }
        ofKind.next += node.isSwitch() ? 1 : node.ports() + 1;
        if (node.isSwitch()) {
            node.address(node.line, 0).guid = portZeroGuid;
            portZeroGuid = null;
        }
        node.systemGuid = systemGuid;
        node.vendorId = vendorId;
        node.deviceId = deviceId;
        systemGuid = 0;
        vendorId = Node.VENDOR_ID;
    }
}
