package muslin.cli.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muslin.cluster.ClusterOptions;
import muslin.cluster.Topology;
import muslin.cluster.files.Draft;
import muslin.cluster.files.DraftNode;
import muslin.fabric.LinkRate;
import muslin.fabric.Node;
import muslin.fabric.Switch;
import muslin.text.Nearest;
import muslin.text.Numbers;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;

/** Muslin's own topology format. */
public final class TopologyYaml {
    private static final Pattern WITH_PORT = Pattern.compile("(?s)(.+):\\s*(\\d{1,9})");
    private static final String NAME = "name";
    private static final String DESCRIPTION = "description";
    private static final String PORTS = "ports";
    private static final String GUID = "guid";
    private static final String SYSTEM_GUID = "system-guid";
    private static final String VENDOR = "vendor-id";
    private static final String DEVICE = "device-id";
    private static final String PORT_GUID = "port-guid";
    private static final String LID = "lid";
    private static final String LMC = "lmc";
    private static final String SAME_HOST = "same-host-as";

    private record End(DraftNode node, String name, int port) {}

    private final Draft draft;

    private TopologyYaml(Draft draft) {
        this.draft = draft;
    }

    private static String section(Topology.Kind kind) {
        return Nearest.label(kind) + (kind == Topology.Kind.SWITCH ? "es" : "s");
    }

    public static Topology read(Yaml file, Consumer<String> warnings) {
        var reader = new TopologyYaml(new Draft(warnings));
        Yaml.Mapping sections = file.mapping("adapters", "routers", "switches", "links");
        for (Topology.Kind kind : Topology.Kind.values()) {
            sections.list(section(kind)).forEach(entry -> reader.readNode(kind, entry));
        }
        sections.list("links").forEach(reader::readLink);
        return reader.draft.finish(file.line().file());
    }

    private void readNode(Topology.Kind kind, Yaml entry) {
        if (!entry.isMapping()) {
            draft.add(entry.line(), kind, entry.text(), Draft.AS_MANY_AS_USED).description = entry.text();
            return;
        }
        Yaml.Mapping keys = entry.mapping(
                NAME, DESCRIPTION, PORTS, GUID, SYSTEM_GUID, VENDOR, DEVICE, PORT_GUID, LID, LMC, SAME_HOST);
        String name = keys.require(NAME).text();
        DraftNode node =
                draft.add(entry.line(), kind, name, number(keys, PORTS, 1, Switch.MAX_PORTS, Draft.AS_MANY_AS_USED));
        node.description = keys.get(DESCRIPTION, text -> text, name);
        node.vendorId = number(keys, VENDOR, 0, 0xFF_FFFF, node.vendorId);
        node.deviceId = number(keys, DEVICE, 0, 0xFFFF, node.deviceId);
        keys.ifPresent(GUID, value -> node.guid = draft.guid(value.line(), value.text()));
        keys.ifPresent(
                SYSTEM_GUID,
                value ->
                        node.systemGuid = draft.guid(value.line(), value.text()).value());
        keys.ifPresent(SAME_HOST, value -> node.joinHostOf(value.line(), draft.node(value.line(), value.text())));
        forEachAddress(
                kind,
                node,
                keys.list(PORT_GUID),
                (address, value) -> address.guid = draft.guid(value.line(), value.text()));
        forEachAddress(
                kind, node, keys.list(LID), (address, value) -> address.lid = draft.lid(value.line(), value.text()));
        forEachAddress(
                kind, node, keys.list(LMC), (address, value) -> address.lmc = draft.lmc(value.line(), value.text()));
    }

    private static int number(Yaml.Mapping keys, String key, int lowest, int highest, int absent) {
        return keys.get(key, text -> (int) Numbers.whole(key, text, lowest, highest), absent);
    }

    private static void forEachAddress(
            Topology.Kind kind, DraftNode node, List<Yaml> values, BiConsumer<DraftNode.Socket, Yaml> action) {
        if (kind == Topology.Kind.SWITCH && values.size() > 1) {
            throw values.get(1).mistake("a switch has only one address");
        }
        for (int i = 0; i < values.size(); i++) {
            action.accept(node.address(values.get(i).line(), i + 1), values.get(i));
        }
    }

    private void readLink(Yaml entry) {
        Yaml.Mapping keys = entry.mapping("from", "to", "speed");
        End from = end(keys.require("from"));
        End to = end(keys.require("to"));
        Yaml speed = keys.get("speed");
        LinkRate rate = speed == null ? null : speed.as(LinkRate::parse);
        from.node.cable(from.port, new DraftNode.Peer(entry.line(), to.name, to.port, rate));
        to.node.cable(to.port, new DraftNode.Peer(entry.line(), from.name, from.port, rate));
    }

    private End end(Yaml place) {
        Matcher withPort = WITH_PORT.matcher(place.text());
        boolean hasPort = withPort.matches();
        String name = hasPort ? withPort.group(1) : place.text();
        return new End(draft.node(place.line(), name), name, hasPort ? Integer.parseInt(withPort.group(2)) : 1);
    }

    /** Leaves out what the reader would assume. */
    public static String write(Topology topology) {
        List<Topology.Label> labels = topology.labels(ClusterOptions.DEFAULT_DEVICE_NAME);
        var names = new ArrayList<String>();
        var firstOfHost = new HashMap<Integer, String>();
        var sections = new LinkedHashMap<String, List<Map<String, Object>>>();
        for (Topology.NodePlan node : topology.nodes()) {
            Topology.Label label = labels.get(names.size());
            String name = Objects.requireNonNullElse(node.id(), label.name());
            names.add(name);
            Map<String, Object> entry = entry(node, name, label.description());
            String first = node.host() == 0 ? null : firstOfHost.putIfAbsent(node.host(), name);
            if (first != null) {
                entry.put(SAME_HOST, first);
            }
            sections.computeIfAbsent(section(node.kind()), _ -> new ArrayList<>())
                    .add(entry);
        }
        for (Topology.Cable cable : topology.cables()) {
            var entry = new LinkedHashMap<String, Object>();
            entry.put("from", names.get(cable.one().node()) + ":" + cable.one().port());
            entry.put(
                    "to", names.get(cable.other().node()) + ":" + cable.other().port());
            if (cable.rate() != null) {
                entry.put("speed", cable.rate().spelling());
            }
            sections.computeIfAbsent("links", _ -> new ArrayList<>()).add(entry);
        }
        return new Dump(DumpSettings.builder().setWidth(Integer.MAX_VALUE).build()).dumpToString(sections);
    }

    private static Map<String, Object> entry(Topology.NodePlan node, String name, String description) {
        Topology.Identity identity = node.identity();
        var entry = new LinkedHashMap<String, Object>();
        entry.put(NAME, name);
        putUnless(entry, DESCRIPTION, description, name);
        entry.put(PORTS, node.ports());
        entry.put(GUID, hex(identity.guid()));
        putUnless(entry, SYSTEM_GUID, hex(identity.systemGuid()), hex(identity.guid()));
        putUnless(entry, VENDOR, hex(identity.vendorId()), hex(Node.VENDOR_ID));
        putUnless(entry, DEVICE, hex(identity.deviceId()), hex(Node.DEVICE_ID));
        putUnless(
                entry,
                PORT_GUID,
                perAddress(node, address -> hex(address.guid())),
                node.isSwitch() ? hex(identity.guid()) : "");
        putUnless(entry, LID, perAddress(node, Topology.Address::lid), perAddress(node, _ -> 0));
        putUnless(entry, LMC, perAddress(node, Topology.Address::lmc), perAddress(node, _ -> 0));
        return entry;
    }

    private static Object perAddress(Topology.NodePlan node, Function<Topology.Address, Object> field) {
        List<Object> values = node.addresses().stream().map(field).toList();
        return values.size() == 1 ? values.getFirst() : values;
    }

    private static void putUnless(Map<String, Object> entry, String key, Object value, Object assumed) {
        if (!value.equals(assumed)) {
            entry.put(key, value);
        }
    }

    private static String hex(long value) {
        return "0x" + Long.toHexString(value);
    }
}
